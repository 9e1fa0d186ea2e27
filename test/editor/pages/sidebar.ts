import type { Page } from 'playwright-core';

type View = 'Run' | 'Proposed Change' | 'Findings' | 'Research' | 'History';

export class Sidebar {
  constructor(private readonly page: Page) {}

  async open() {
    const icon = this.page.locator('.activitybar .action-item', {
      has: this.page.locator('[aria-label^="Panda"]'),
    });
    if ((await icon.getAttribute('aria-selected')) !== 'true') await icon.click();
    await this.view('Run').waitFor();
  }

  view(name: View) {
    return this.page.locator('.sidebar .pane', {
      has: this.page.locator(`.pane-header h3:text-is("${name}")`),
    });
  }

  row(view: View, text: string | RegExp) {
    return this.view(view).locator('.monaco-list-row', { hasText: text }).first();
  }

  /** As a screen reader has them. Only the rows in sight exist. */
  rows(view: View) {
    return this.view(view)
      .locator('.monaco-list-row')
      .evaluateAll((rows) =>
        rows
          .sort((a, b) => Number(a.getAttribute('data-index')) - Number(b.getAttribute('data-index')))
          .map((row) => row.getAttribute('aria-label') ?? ''),
      );
  }

  async rowAction(view: View, text: string, action: string) {
    await this.row(view, text).hover();
    await this.row(view, text).getByRole('button', { name: action }).click();
  }

  async untick(text: string | RegExp) {
    await this.row('Proposed Change', text).locator('.monaco-checkbox, .monaco-custom-toggle').click();
  }

  welcomeButton(name: string) {
    return this.view('Run').locator('.welcome-view').getByRole('button', { name });
  }
}
