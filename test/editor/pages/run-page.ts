import axe from 'axe-core';
import type { Page } from 'playwright-core';

/** Panda's webview. */
export class RunPage {
  constructor(private readonly page: Page) {}

  get frame() {
    return this.page.frameLocator('iframe.webview[src*="panda-review"]').frameLocator('#active-frame');
  }

  get body() {
    return this.frame.locator('body');
  }

  get banner() {
    return this.body.getByRole('status');
  }

  button(name: string | RegExp) {
    return this.body.getByRole('button', { name, exact: true }).first();
  }

  async click(name: string | RegExp) {
    await this.button(name).click();
  }

  section(name: string) {
    return this.body.getByRole('region', { name, exact: true });
  }

  async text(section?: string) {
    return (await (section ? this.section(section) : this.body).innerText()).replace(/\s+/g, ' ');
  }

  field(label: string) {
    return this.body.getByLabel(label, { exact: true });
  }

  /** Opens a folded part, by the words of its heading. */
  async unfold(title: string) {
    const part = this.body
      .locator('details', { has: this.frame.locator('summary', { hasText: title }) })
      .first();
    if ((await part.getAttribute('open')) === null) await part.locator('summary').first().click();
    return part;
  }

  async edit(label: string, value: string) {
    await this.unfold('Read or edit all of it');
    await this.field(label).fill(value);
    await this.field(label).press('Tab');
  }

  /** Presses Tab until the control with this text has the focus. */
  async tabTo(text: string) {
    for (let presses = 0; presses < 10; presses++) {
      await this.page.keyboard.press('Tab');
      if ((await this.body.locator(':focus').innerText()) === text) return;
    }
    throw new Error(`Tab does not reach ${text}.`);
  }

  approval(part: 'hash' | 'snapshot') {
    return this.body.locator(`[data-name="${part}"]`).textContent();
  }

  /** Row by row: old code, then new code. */
  grid() {
    return this.body.locator('.grid tbody td strong').allTextContents();
  }

  /** What axe-core rates serious or critical. */
  async violations() {
    const frame = await (await this.body.elementHandle())!.ownerFrame();
    await frame!.evaluate(axe.source);
    const { violations } = (await frame!.evaluate('axe.run(document.body)')) as axe.AxeResults;
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
      );
  }
}
