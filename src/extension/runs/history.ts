import { watch, type FSWatcher } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { RunSummary } from '../../views/run-view';
import { coalesce } from '../coalesce';
import type { Log } from '../log';
import { lastRunKey } from '../names';
import { notify } from '../notices';
import { hostName, type Project, type Projects } from './projects';
import { refOf, type Runs } from './runs';

export interface PastRun {
  project: Project;
  summary: RunSummary;
}

interface LastRun {
  folder: string;
  directory: string;
}

/** The runs of every folder in the window, whichever host started them. */
export class History implements vscode.Disposable {
  all: PastRun[] = [];
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly watchers = new Map<string, FSWatcher>();
  private readonly disposables: { dispose(): unknown }[];
  private known: Set<string> | null = null;
  /** The restored run, until it is known whether the reload cut it off. */
  private restored: string | null = null;

  constructor(
    private readonly projects: Projects,
    private readonly runs: Runs,
    private readonly state: vscode.Memento,
    private readonly log: Log,
  ) {
    // A journal grows without a word to the runs folder, and a process that dies says nothing at all.
    const follow = coalesce(500, () => runs.reload({ fresh: false }), log.failure);
    this.disposables = [
      this.changed,
      follow,
      this.listing,
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.listing.request()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.listing.request()),
      runs.onDidChange(() => {
        const view = runs.current?.view;
        if (view?.status === 'running' && !runs.drives(view.id)) follow.request();
        // A folder that could not be opened before, say for want of git, has no watcher yet.
        if (runs.current && !this.watchers.has(runs.current.project.panda.runsDirectory))
          this.listing.request();
        this.remember();
      }),
    ];
  }

  private readonly listing = coalesce(
    200,
    () => this.list(),
    (error) => this.log.failure(error),
  );

  /** Brings back the run that this window last showed. */
  async restore(): Promise<void> {
    const last = this.state.get<LastRun>(lastRunKey);
    const folder = vscode.workspace.workspaceFolders?.find(({ uri }) => uri.toString() === last?.folder);
    this.listing.request();
    if (!last || !folder || !vscode.workspace.isTrusted) return;
    const project = await this.projects.open(folder);
    const view = await project.panda.inspect(refOf(last), { fresh: true });
    this.restored = view.id;
    if (!this.runs.current) this.runs.show({ project, view });
  }

  async open({ project, summary }: PastRun): Promise<void> {
    this.runs.show({ project, view: await project.panda.inspect(refOf(summary), { fresh: true }) });
  }

  async list(): Promise<void> {
    if (!vscode.workspace.isTrusted) return;
    const found = new Map<string, PastRun>();
    for (const folder of vscode.workspace.workspaceFolders ?? []) {
      const project = await this.projects.open(folder).catch(this.log.failure);
      if (!project) continue;
      await this.watch(project.panda.runsDirectory);
      for (const summary of await project.panda.runs()) {
        if (!found.has(summary.id)) found.set(summary.id, { project, summary });
      }
    }
    this.all = [...found.values()].sort((a, b) => b.summary.started_at.localeCompare(a.summary.started_at));
    this.changed.fire();
    await this.notice();
    this.known = new Set(found.keys());
  }

  dispose(): void {
    for (const watcher of this.watchers.values()) watcher.close();
    vscode.Disposable.from(...this.disposables).dispose();
  }

  private async watch(directory: string): Promise<void> {
    if (this.watchers.has(directory)) return;
    await mkdir(directory, { recursive: true, mode: 0o700 });
    if (this.watchers.has(directory)) return;
    this.watchers.set(
      directory,
      watch(directory, () => this.listing.request()).on('error', this.log.failure),
    );
  }

  /** Shows what another host has begun, unless the user is in the middle of something here. */
  private async notice(): Promise<void> {
    const current = this.runs.current?.view;
    const live = ({ status }: RunSummary): boolean => status === 'running' || status === 'awaiting_approval';
    const arrived = this.all.find(({ summary }) => {
      const isNew = this.known ? !this.known.has(summary.id) : live(summary);
      return isNew && summary.host !== hostName && summary.id !== current?.id;
    });
    if (arrived && !this.runs.working && !(current && live(current))) return this.open(arrived);
    // An agent's hook starts a run in every turn, which is no reason to interrupt.
    if (arrived && arrived.summary.host !== 'hook') {
      const message = `A run began in the ${arrived.summary.host}: ${arrived.summary.about}`;
      notify('info', message, ['Show Run', 'panda.openRun', arrived.summary.id]);
    }
    const listed = this.all.find(({ summary }) => summary.id === current?.id)?.summary;
    if (listed && listed.updated_at !== current?.updated_at) await this.runs.reload({ fresh: true });
  }

  private remember(): void {
    const run = this.runs.current;
    const last = run
      ? { folder: run.project.folder.uri.toString(), directory: run.view.directory }
      : undefined;
    if (this.state.get<LastRun>(lastRunKey)?.directory !== last?.directory)
      void this.state.update(lastRunKey, last);
    if (run?.view.id !== this.restored || run.view.status === 'running') return;
    this.restored = null;
    if (run.view.status !== 'stopped' || run.view.unasked) return;
    notify(
      'info',
      `Panda’s run was cut short: ${run.view.about}`,
      ['Resume', 'panda.resume'],
      ['Show Run', 'panda.showRun'],
    );
  }
}
