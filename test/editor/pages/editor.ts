import { mkdirSync } from 'node:fs';
import path from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { expect } from 'vitest';
import { RunPage } from './run-page';
import { Sidebar } from './sidebar';

/** The editor writes no-break spaces and zero-width marks where people see plain text. */
const plain = (text: string) =>
  text
    .replace(/\u200c/g, '')
    .replace(/\s+/g, ' ')
    .trim();
export const textsOf = async (locator: Locator) => (await locator.allInnerTexts()).map(plain);

/** One window of VS Code, as a user works it. */
export class Editor {
  readonly run: RunPage;
  readonly sidebar: Sidebar;

  constructor(
    readonly page: Page,
    readonly close: () => Promise<void>,
  ) {
    page.setDefaultTimeout(Number(process.env.PANDA_TEST_PATIENCE ?? 120_000));
    this.run = new RunPage(page);
    this.sidebar = new Sidebar(page);
  }

  async loaded() {
    await this.page.locator('.activitybar [aria-label^="Panda"]').first().waitFor();
    // This comes with the last phase of start-up, as do the welcome views.
    await this.page.locator('[id="status.problems"]').waitFor();
    // Without a GPU, one spinner costs more than the run that it stands for.
    await this.page.addStyleTag({ content: '* { animation: none !important; }' });
    return this;
  }

  /** `meanwhile` happens when the old window has gone and the new one has not started its extensions. */
  async reload(meanwhile?: () => void) {
    await Promise.all([
      this.page.waitForEvent('framenavigated', (frame) => frame === this.page.mainFrame()),
      this.command('Developer: Reload Window'),
    ]);
    meanwhile?.();
    await this.loaded();
  }

  private get quickInput() {
    return this.page.locator('.quick-input-widget');
  }

  /** The palette lists a command only once it applies, and does not refresh while it is open. */
  async command(title: string) {
    await this.quickOpen(`>${title}`, this.choice(new RegExp(`^${title.replace(/[.()]/g, '\\$&')}$`)));
  }

  async openFile(file: string) {
    await this.command('View: Focus First Editor Group');
    await this.quickOpen(file, this.choice(path.basename(file)));
    await expect.poll(() => this.activeTab()).toContain(path.basename(file));
  }

  private async quickOpen(text: string, row: Locator) {
    const opened = async () => {
      // Keys pressed inside a webview reach the workbench late, so the focus leaves it first.
      await this.page.evaluate(
        'document.activeElement?.tagName === "IFRAME" && document.activeElement.blur()',
      );
      await this.page.keyboard.press('F1');
      await this.quickInput.locator('.quick-input-box input').fill(text, { timeout: 5000 });
      await row.click({ timeout: 5000, noWaitAfter: true });
      return true;
    };
    await expect.poll(opened).toBe(true);
  }

  choice(label: string | RegExp) {
    const name = this.page.locator('.label-name', { hasText: label });
    return this.quickInput.locator('.monaco-list-row').filter({ has: name, visible: true }).first();
  }

  async pick(label: string | RegExp) {
    await this.choice(label).click();
  }

  /** Picks from a long list, known by its placeholder. */
  async search(placeholder: string, label: string) {
    await this.quickInput.getByPlaceholder(placeholder).fill(label);
    await this.pick(label);
  }

  async confirmPicks() {
    await this.quickInput.getByRole('button', { name: 'OK' }).click();
  }

  /** Answers the input box that shows this text. Null keeps what it holds. */
  async answer(prompt: string, text: string | null) {
    await this.quickInput.filter({ hasText: prompt, visible: true }).waitFor();
    if (text !== null) await this.quickInput.locator('.quick-input-box input').fill(text);
    await this.page.keyboard.press('Enter');
  }

  /** Works the open context menu by keyboard, down through its submenus. */
  async menu(...labels: string[]) {
    for (const label of labels) {
      const item = this.page.locator('.monaco-menu .action-item', {
        has: this.page.locator(`> a > .action-label[aria-label="${label}"]`),
      });
      await item.hover();
      await item.and(this.page.locator('.focused')).waitFor();
      await this.page.keyboard.press('Enter');
    }
  }

  get dialog() {
    return this.page.locator('.monaco-dialog-box');
  }

  /** Answers the modal dialog, and returns what it said. */
  async decide(button: string) {
    const target = this.dialog.getByRole('button', { name: button, exact: true });
    await target.waitFor();
    const text = plain(await this.dialog.innerText());
    await target.click();
    return text;
  }

  notification(text: string | RegExp) {
    return this.page.locator('.notifications-toasts .notification-list-item', { hasText: text }).first();
  }

  notifications() {
    return textsOf(this.page.locator('.notifications-toasts .notification-list-item-message'));
  }

  /** Loading the code and calling `activate`, as the editor itself timed them. */
  async activationMs() {
    await this.command('Developer: Show Running Extensions');
    const row = this.group.locator('.monaco-list-row', { hasText: 'Panda' });
    return Number(/(\d+)ms/.exec(await row.locator('.activation-time', { hasText: /\dms/ }).innerText())![1]);
  }

  get statusItem() {
    return this.page.locator('[id="panda-review.panda-review.status"]');
  }

  async status() {
    return (await textsOf(this.statusItem)).join('').replace('Panda: ', '');
  }

  async reaches(status: string | RegExp) {
    await expect
      .poll(() => this.status())
      .toMatch(typeof status === 'string' ? new RegExp(`^${status}$`) : status);
  }

  async stopFromStatusBar() {
    await this.page.locator('[id="panda-review.panda-review.stop"]').click();
  }

  /** The column that files and diffs open in. */
  get group() {
    return this.page.locator('.editor-group-container').first();
  }

  async activeTab() {
    return (await textsOf(this.group.locator('.tab.active'))).join('');
  }

  titleAction(name: string) {
    return this.group.locator('.editor-actions').getByRole('button', { name });
  }

  async shownText() {
    return (await textsOf(this.group.locator('.view-lines'))).join(' ');
  }

  line(text: string) {
    const words = text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&').replaceAll(' ', '\\s');
    return this.group.locator('.view-line', { hasText: new RegExp(words) }).last();
  }

  async cursorLine() {
    const [position = ''] = await textsOf(this.page.locator('[id="status.editor.selection"]'));
    return Number(/Ln (\d+)/.exec(position)?.[1]);
  }

  async goToLine(line: number) {
    await this.quickOpen(`:${line}`, this.choice(/line/));
    await expect.poll(() => this.cursorLine()).toBe(line);
  }

  /** Types at the start of a line, without saving. */
  async insert(line: number, text: string) {
    await this.goToLine(line);
    await this.page.keyboard.insertText(text);
    await this.group.locator('.tab.active.dirty').waitFor();
  }

  async revert() {
    await this.command('View: Focus First Editor Group');
    await this.command('File: Revert File');
    await this.group.locator('.tab.active:not(.dirty)').waitFor();
  }

  async save() {
    await this.command('File: Save');
    await this.group.locator('.tab.active:not(.dirty)').waitFor();
  }

  /** The line numbers that have one of Panda's icons beside them. */
  gutterLines() {
    return this.group.evaluate((group) => {
      const top = (element: Element) => element.getBoundingClientRect().top;
      const numbers = [...group.querySelectorAll('.line-numbers')];
      return [...group.querySelectorAll('.glyph-margin-widgets > *')]
        .filter((icon) => getComputedStyle(icon).backgroundImage.includes('data:image/svg'))
        .map((icon) =>
          Number(numbers.findLast((number) => Math.abs(top(number) - top(icon)) < 3)?.textContent),
        )
        .sort((a, b) => a - b);
    });
  }

  get hover() {
    return this.page.locator('.monaco-hover').filter({ visible: true }).first();
  }

  get thread() {
    return this.group.locator('.review-widget').filter({ visible: true }).first();
  }

  /** Saved where PANDA_TEST_SHOTS says, and not at all without it. */
  async screenshot(name: string) {
    const folder = process.env.PANDA_TEST_SHOTS;
    if (!folder) return;
    mkdirSync(folder, { recursive: true });
    await this.page.screenshot({ path: path.join(folder, `${name.replace(/\W+/g, '-').slice(0, 80)}.png`) });
  }
}
