import * as vscode from 'vscode';
import type { FileChange } from '../../core/snapshot';
import type { ProposedFile } from '../../views/sidebar-rows';
import { snapshotUri } from '../runs/documents';
import type { Run, Runs } from '../runs/runs';
import type { Panel } from '../surfaces/panel';
import type { Proposal } from './proposal';

const titles = {
  candidate: 'Proposed Change',
  tests: 'Changed Tests',
  change: 'Change under Review',
  wanted: 'Not Allowed Yet',
};
type DiffKind = keyof typeof titles;

/** The diff editors of the shown run, and the marks on what the user has rejected in them. */
export class Diffs implements vscode.Disposable {
  private readonly rejected = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    opacity: '0.6',
    textDecoration: 'line-through',
  });
  private readonly rejectedLabel = vscode.window.createTextEditorDecorationType({
    after: {
      contentText: 'Rejected',
      margin: '0 0 0 2em',
      color: new vscode.ThemeColor('editorWarning.foreground'),
    },
  });
  private readonly disposable: vscode.Disposable;

  constructor(
    private readonly runs: Runs,
    private readonly proposal: Proposal,
    private readonly panel: Panel,
  ) {
    this.disposable = vscode.Disposable.from(
      this.rejected,
      this.rejectedLabel,
      vscode.window.tabGroups.onDidChangeTabs(() => this.tellActive()),
      vscode.window.tabGroups.onDidChangeTabGroups(() => this.tellActive()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.decorate()),
      runs.onDidChange(() => {
        this.tellActive();
        this.closeOutdated();
      }),
      proposal.onDidChange(() => this.decorate()),
    );
  }

  /** The candidate if there is one, else the change that the run judged. */
  async showAll(run: Run): Promise<void> {
    const { candidate, base, snapshot } = run.view;
    if (candidate) await this.open(run, 'candidate', candidate.from, candidate.tree, candidate.files);
    else
      await this.open(
        run,
        'change',
        base.tree,
        snapshot,
        await run.project.panda.trees.changes(base.tree, snapshot),
      );
  }

  async showWanted(run: Run): Promise<void> {
    const { wanted } = run.view;
    await (wanted ? this.open(run, 'wanted', wanted.from, wanted.tree, wanted.files) : this.showAll(run));
  }

  async showTests(run: Run): Promise<void> {
    const { base, snapshot, changes, test_changes } = run.view;
    const files = changes.filter(({ path }) => test_changes?.paths.includes(path));
    await this.open(run, 'tests', base.tree, snapshot, files);
  }

  async showFile({ project, view }: Run, file: string, line = 1): Promise<void> {
    const { from, tree, files } = view.candidate ?? {
      from: view.base.tree,
      tree: view.snapshot,
      files: view.changes,
    };
    const status = files.find(({ path }) => path === file)?.status;
    const [before, after] = [snapshotUri(project, from, file), snapshotUri(project, tree, file)];
    const options = {
      viewColumn: vscode.ViewColumn.One,
      selection: new vscode.Range(line - 1, 0, line - 1, 0),
    };
    const title = `${file.split('/').at(-1) ?? file} (${titleOf(view.candidate ? 'candidate' : 'change', tree)})`;
    if (status === 'modified')
      await vscode.commands.executeCommand('vscode.diff', before, after, title, options);
    else
      await vscode.commands.executeCommand(
        'vscode.open',
        status === 'deleted' ? before : after,
        options,
        title,
      );
  }

  /** The candidate's file that an editor shows on the new side. */
  fileIn({ document }: vscode.TextEditor): ProposedFile | undefined {
    const [project, tree] = [this.runs.current?.project, this.proposal.candidate?.tree];
    const file = document.uri.path.slice(1);
    if (!project || !tree || snapshotUri(project, tree, file).toString() !== document.uri.toString())
      return undefined;
    return this.proposal.files.find(({ path }) => path === file);
  }

  dispose(): void {
    this.disposable.dispose();
  }

  private async open(
    { project }: Run,
    kind: DiffKind,
    from: string,
    to: string,
    files: FileChange[],
  ): Promise<void> {
    const title = titleOf(kind, to);
    const resources = files.map(({ path, status }) => [
      project.uriOf(path),
      status === 'added' ? undefined : snapshotUri(project, from, path),
      status === 'deleted' ? undefined : snapshotUri(project, to, path),
    ]);
    await vscode.window.tabGroups.close(allTabs().filter(({ label }) => label.startsWith(title)));
    // The command has no column of its own, and must not cover the evidence beside it.
    await vscode.commands.executeCommand('workbench.action.focusFirstEditorGroup');
    await this.panel.staysBeside(() => vscode.commands.executeCommand('vscode.changes', title, resources));
    // After a click in the page, its focus can be reported late and take the diff to the page's column.
    const { viewColumn, activeTab } = vscode.window.tabGroups.activeTabGroup;
    if (viewColumn !== vscode.ViewColumn.One && activeTab?.label.startsWith(title))
      await vscode.commands.executeCommand('workbench.action.moveEditorToFirstGroup');
  }

  /** Accept is offered only above the very diff that it would apply. */
  private tellActive(): void {
    const view = this.runs.current?.view;
    const labels = vscode.window.tabGroups.activeTabGroup.activeTab?.label ?? '';
    const candidate = view?.candidate && labels.includes(titleOf('candidate', view.candidate.tree));
    const tests = view?.test_changes && labels.includes(titleOf('tests', view.snapshot));
    void vscode.commands.executeCommand(
      'setContext',
      'panda.activeDiff',
      candidate ? 'candidate' : tests && 'tests',
    );
  }

  private closeOutdated(): void {
    const view = this.runs.current?.view;
    // A run at work offers no candidate, and may well come back with the same one.
    if (view?.status === 'running') return;
    const trees = {
      candidate: view?.candidate?.tree,
      wanted: view?.wanted?.tree,
      tests: view?.test_changes ? view.snapshot : undefined,
    };
    const outdated = allTabs().filter(({ label }) =>
      (['candidate', 'wanted', 'tests'] as const).some((kind) => {
        const shown = new RegExp(`${titles[kind]} ([0-9a-f]{7})\\b`).exec(label)?.[1];
        return shown !== undefined && !trees[kind]?.startsWith(shown);
      }),
    );
    if (outdated.length > 0) void vscode.window.tabGroups.close(outdated, true);
  }

  private decorate(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const file = this.fileIn(editor);
      const whole = file && !file.kept && file.hunks.length === 0;
      const spans = whole
        ? [{ start: 0, lines: editor.document.lineCount }]
        : (file?.hunks ?? [])
            .filter(({ kept }) => !kept)
            .map((hunk) => ({ start: hunk.newStart, lines: hunk.added.length }));
      const endOf = (line: number): vscode.Position =>
        editor.document.validatePosition(new vscode.Position(line, 1e6));
      editor.setDecorations(
        this.rejected,
        spans
          .filter(({ lines }) => lines > 0)
          .map(({ start, lines }) => new vscode.Range(start, 0, start + lines - 1, 1e6)),
      );
      editor.setDecorations(
        this.rejectedLabel,
        spans.map(({ start }) => new vscode.Range(endOf(start), endOf(start))),
      );
    }
  }
}

function titleOf(kind: DiffKind, tree: string): string {
  return `${titles[kind]} ${tree.slice(0, 7)}`;
}

function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}
