import { watch, type FSWatcher } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { findingsOfRunAlone, keptFinding, type ListedFinding } from '../../views/listed-findings';
import { coalesce } from '../coalesce';
import type { Log } from '../log';
import { hasFindingsKey } from '../names';
import type { Project, Projects } from '../runs/projects';
import type { Runs } from '../runs/runs';

export interface Found extends ListedFinding {
  project: Project;
}

/** The findings of each folder's branch, whichever run or host raised them, and those of the shown run alone. */
export class Findings implements vscode.Disposable {
  kept: Found[] = [];
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly watchers = new Map<string, FSWatcher[]>();
  private readonly disposable: vscode.Disposable;

  constructor(
    private readonly projects: Projects,
    private readonly runs: Runs,
    private readonly state: vscode.Memento,
    private readonly log: Log,
  ) {
    this.disposable = vscode.Disposable.from(
      this.changed,
      this.reading,
      runs.onDidRest(() => this.reading.request()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.reading.request()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.reading.request()),
    );
    this.reading.request();
  }

  private readonly reading = coalesce(
    50,
    () => this.read(),
    (error) => this.log.failure(error),
  );

  get all(): Found[] {
    const run = this.runs.current;
    if (!run) return this.kept;
    const own = findingsOfRunAlone(run.view).map((listed) => ({ ...listed, project: run.project }));
    const known = new Set(this.kept.map(({ finding }) => finding.id));
    return [...own.filter(({ finding }) => !known.has(finding.id)), ...this.kept];
  }

  async read(): Promise<void> {
    const found: Found[] = [];
    for (const folder of vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : []) {
      const project = await this.projects.open(folder).catch(this.log.failure);
      // Two folders of one repository have the same findings.
      if (!project || found.some((each) => each.project.panda.root === project.panda.root)) continue;
      await this.watch(project);
      for (const tracked of await project.panda.findings()) found.push({ ...keptFinding(tracked), project });
    }
    this.kept = found;
    this.changed.fire();
    await this.state.update(hasFindingsKey, found.some(({ open }) => open) || undefined);
  }

  dispose(): void {
    for (const watcher of [...this.watchers.values()].flat()) watcher.close();
    this.disposable.dispose();
  }

  /** These files are replaced and not rewritten, so their folders are watched. */
  private async watch({ panda }: Project): Promise<void> {
    if (this.watchers.has(panda.root)) return;
    const files = await panda.findingSources();
    if (this.watchers.has(panda.root)) return;
    const watchers = files.map((file) =>
      watch(path.dirname(file), (_, name) => name === path.basename(file) && this.reading.request()).on(
        'error',
        this.log.failure,
      ),
    );
    this.watchers.set(panda.root, watchers);
  }
}
