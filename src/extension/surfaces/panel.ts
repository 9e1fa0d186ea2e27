import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';
import type { FromPanel, PanelRequest, RunPage, ToPanel } from '../../views/messages';
import { panelType } from '../names';
import { notify } from '../notices';

const loadPatienceMs = 15_000;

/** The one webview, which shows the current run. Nothing depends on it: every decision also has a command. */
export class Panel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private ready = false;
  private sent = '';
  private alone = false;
  private readonly watching = vscode.window.tabGroups.onDidChangeTabs(() => this.stepAside());
  private readonly watchingGroups = vscode.window.tabGroups.onDidChangeTabGroups(() => this.stepAside());
  private readonly received = new vscode.EventEmitter<PanelRequest>();
  readonly onDidReceive = this.received.event;

  constructor(
    private readonly extension: vscode.Uri,
    private readonly page: () => RunPage | null,
  ) {}

  get visible(): boolean {
    return this.panel?.visible === true;
  }

  /** The page has loaded, and is in sight. */
  get showing(): boolean {
    return this.visible && this.ready;
  }

  show({ preserveFocus = false } = {}): void {
    if (this.panel) {
      this.panel.reveal(undefined, preserveFocus);
      return;
    }
    const viewColumn = vscode.ViewColumn.Two;
    this.adopt(
      vscode.window.createWebviewPanel(
        panelType,
        'Panda',
        { viewColumn, preserveFocus },
        { enableFindWidget: true },
      ),
    );
  }

  adopt(panel: vscode.WebviewPanel): void {
    this.panel?.dispose();
    [this.panel, this.ready] = [panel, false];
    const dist = vscode.Uri.joinPath(this.extension, 'dist');
    const watchdog = setTimeout(() => {
      if (this.ready || !panel.visible) return;
      const message =
        'Panda’s page has not loaded. The sidebar and the Panda commands do everything that it does.';
      notify('warning', message, ['Open Sidebar', 'workbench.view.extension.panda']);
    }, loadPatienceMs);
    panel.iconPath = vscode.Uri.joinPath(this.extension, 'media', 'icons', 'panda.svg');
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
    panel.webview.onDidReceiveMessage((message: FromPanel) => {
      if (message.type !== 'ready') {
        this.received.fire(message);
        return;
      }
      [this.ready, this.sent] = [true, ''];
      this.draw();
    });
    panel.onDidChangeViewState(() => this.draw());
    panel.onDidDispose(() => {
      clearTimeout(watchdog);
      if (this.panel === panel) this.panel = undefined;
    });
    panel.webview.html = pageHtml(panel.webview, dist);
  }

  /** Keeps the page in sight while something opens in the first column. */
  async staysBeside(open: () => Thenable<unknown>): Promise<void> {
    const inTheWay = this.visible && this.panel?.viewColumn === vscode.ViewColumn.One && this.panel;
    await open();
    if (inTheWay === this.panel) this.reopenBeside();
  }

  draw(): void {
    if (!this.panel?.visible || !this.ready) return;
    const message: ToPanel = { page: this.page() };
    const text = JSON.stringify(message);
    if (text !== this.sent) void this.panel.webview.postMessage(message);
    this.sent = text;
  }

  dispose(): void {
    vscode.Disposable.from(this.received, this.watching, this.watchingGroups).dispose();
  }

  /** In an otherwise empty window the page has the first column. It makes way for the first file or diff. */
  private stepAside(): void {
    const groups = vscode.window.tabGroups.all;
    const tabs = groups.flatMap((group) => group.tabs).length;
    const covered = this.alone && groups.length === 1 && tabs > 1;
    this.alone = this.panel !== undefined && tabs === 1;
    if (covered) this.reopenBeside();
  }

  /** Moving it would make it a preview tab, which the next file replaces. */
  private reopenBeside(): void {
    if (!this.panel) return;
    this.alone = false;
    this.panel.dispose();
    this.show({ preserveFocus: true });
  }
}

function pageHtml(webview: vscode.Webview, dist: vscode.Uri): string {
  const nonce = randomBytes(16).toString('hex');
  const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; font-src ${webview.cspSource}; script-src 'nonce-${nonce}'; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Panda</title>
    <link rel="stylesheet" href="${asset('webview.css')}">
  </head>
  <body><main id="page"></main><script nonce="${nonce}" src="${asset('webview.js')}"></script></body>
</html>`;
}
