import * as vscode from 'vscode';
import type { ContractEdit } from '../../core/contract/preview';
import { isPass } from '../../core/run/status-rules';
import { listed } from '../../core/wording';
import type { RunView } from '../../views/run-view';
import { coalesce } from '../coalesce';
import type { Log } from '../log';
import { unsavedDocuments } from './projects';
import type { Run, Runs } from './runs';

/** Keeps the shown run true to the workspace: a verdict turns stale, and an open contract moves along. */
export class Freshness implements vscode.Disposable {
  unsaved: string[] = [];
  edits = 0;
  private voidedRun: { id: string; why: string } | null = null;
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly filesChanged = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  readonly onDidChangeFile = this.filesChanged.event;
  private readonly disposable: vscode.Disposable;

  constructor(
    private readonly runs: Runs,
    log: Log,
  ) {
    const look = coalesce(500, () => this.look(), log.failure);
    const watcher = vscode.workspace.createFileSystemWatcher('**');
    const touched = (uri: vscode.Uri): void => {
      if (uri.scheme !== 'file' || /\/\.git(\/|$)/.test(uri.path)) return;
      this.filesChanged.fire(uri);
      if (runs.current?.project.pathOf(uri)) look.request();
    };
    this.disposable = vscode.Disposable.from(
      this.changed,
      this.filesChanged,
      look,
      watcher,
      watcher.onDidChange(touched),
      watcher.onDidCreate(touched),
      watcher.onDidDelete(touched),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => touched(uri)),
      vscode.workspace.onDidChangeTextDocument(() => this.countUnsaved()),
      vscode.workspace.onDidCloseTextDocument(() => this.countUnsaved()),
      // The file watcher sees only the window's folders, and a repository may be larger.
      vscode.window.onDidChangeWindowState(({ focused }) => focused && look.request()),
      runs.onDidRest(() => look.request()),
      runs.onDidChange(() => {
        this.countUnsaved();
        if (runs.current && isOutdated(runs.current.view) && !runs.working) look.request();
      }),
    );
  }

  /** Why the open contract is not the one that the user began to read. */
  get voided(): string | null {
    const view = this.runs.current?.view;
    return view && !view.approval.approved && view.id === this.voidedRun?.id ? this.voidedRun.why : null;
  }

  /** Call once for each edit of the contract, also a refused one. */
  async editContract(run: Run, edit: ContractEdit): Promise<void> {
    try {
      const { id, approval } = await this.runs.act(run, { type: 'edit_contract', edit });
      if (approval.hash !== run.view.approval.hash) this.voidedRun = { id, why: 'Saved.' };
    } finally {
      this.edits++;
      this.changed.fire();
    }
  }

  dispose(): void {
    this.disposable.dispose();
  }

  private async look(): Promise<void> {
    const before = this.runs.current?.view;
    if (
      !before ||
      !(isPass(before.status) || before.status === 'stale' || before.next.includes('edit_contract'))
    )
      return;
    await this.runs.reload({ fresh: true });
    const run = this.runs.current;
    if (!run || !isOutdated(run.view) || this.runs.drives(run.view.id)) return;
    const files = listed(run.view.approval.outdated);
    const why = `${files} changed, so the contract now starts from there. Read it again before you approve.`;
    this.voidedRun = { id: run.view.id, why };
    await this.runs.act(run, { type: 'refresh_contract' });
  }

  private countUnsaved(): void {
    const project = this.runs.current?.project;
    const unsaved = project ? unsavedDocuments(project).map(({ path }) => path) : [];
    if (unsaved.join('\0') === this.unsaved.join('\0')) return;
    this.unsaved = unsaved;
    this.changed.fire();
  }
}

function isOutdated(view: RunView): boolean {
  return view.approval.outdated.length > 0;
}
