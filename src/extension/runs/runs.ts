import * as vscode from 'vscode';
import type { SeatIdentity } from '../../core/contract';
import { InputError } from '../../core/errors';
import type { InspectOptions, UserAction } from '../../runtime/api';
import type { RunRequest } from '../../runtime/request';
import type { RunView } from '../../views/run-view';
import { coalesce } from '../coalesce';
import type { Log } from '../log';
import type { Project } from './projects';

export interface Run {
  project: Project;
  view: RunView;
}

interface Start {
  /** Rejects to refuse. */
  askConsent: (seats: SeatIdentity[]) => Promise<void>;
  /** The run works without taking the place of the one on screen. */
  unseen: boolean;
  onCreated: (view: RunView) => void;
  /** Stops this run alone. */
  signal?: AbortSignal;
}

interface Work {
  stop: AbortController;
  done: Promise<unknown>;
  /** Null while the run is being created. */
  id: string | null;
}

/** The run that the editor shows, and the runs that this window drives. */
export class Runs implements vscode.Disposable {
  current: Run | null = null;
  /** Slow work that no step's label tells of. */
  progress: string | null = null;
  private readonly works = new Set<Work>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly rested = new vscode.EventEmitter<Run>();
  private revision = 0;
  readonly onDidChange = this.changed.event;
  /** A run that this window drove now waits, has finished or was stopped. */
  readonly onDidRest = this.rested.event;

  constructor(private readonly log: Log) {}

  get starting(): boolean {
    return [...this.works].some((work) => work.id === null);
  }

  get working(): boolean {
    return this.works.size > 0;
  }

  drives(id: string): boolean {
    return [...this.works].some((work) => work.id === id);
  }

  require(): Run {
    if (this.current) return this.current;
    throw new InputError('no_run', 'There is no run yet. Check your changes or review a plan to start one.');
  }

  show(run: Run | null): void {
    this.current = run;
    this.revision++;
    if (run) this.log.progress(run.view);
    this.changed.fire();
  }

  report(progress: string | null): void {
    this.progress = progress;
    this.changed.fire();
  }

  /** Reads the shown run again. An answer that something newer has overtaken is dropped. */
  async reload({ fresh, attempt }: Pick<InspectOptions, 'fresh' | 'attempt'>): Promise<void> {
    const { current, revision } = this;
    if (!current || this.drives(current.view.id)) return;
    const view = await current.project.panda.inspect(refOf(current.view), {
      fresh,
      attempt: attempt ?? chosenAttempt(current.view),
    });
    if (revision === this.revision && !this.drives(view.id)) this.show({ ...current, view });
  }

  start(
    project: Project,
    request: RunRequest,
    { askConsent, unseen, onCreated, signal }: Start,
  ): Promise<RunView> {
    return this.work(null, async (work) => {
      const view = await project.panda.create(request, askConsent);
      work.id = view.id;
      if (!unseen) this.show({ project, view });
      onCreated(view);
      return this.drive({ project, view }, AbortSignal.any([work.stop.signal, signal ?? []].flat()), unseen);
    });
  }

  async act(run: Run, action: UserAction): Promise<RunView> {
    const { project, view } = run;
    // Edits come faster than the contract is drafted again, and each must wait its turn.
    while (!view.approval.approved && this.drives(view.id) && action.type === 'edit_contract') {
      await Promise.allSettled([...this.works].filter(({ id }) => id === view.id).map(({ done }) => done));
    }
    if (this.drives(view.id)) {
      throw new InputError('busy', 'The run is still working. Wait for it, or stop it first.');
    }
    return this.work(view.id, async (work) => {
      await project.panda.act(refOf(view), { attempt: chosenAttempt(view), ...action });
      return this.drive(run, work.stop.signal, this.current?.view.id !== view.id);
    });
  }

  /** False if nothing was running. */
  async stop(): Promise<boolean> {
    const { current } = this;
    if (current?.view.status === 'running' && !this.drives(current.view.id) && !this.starting) {
      this.update({ ...current, view: await current.project.panda.stop(refOf(current.view)) });
      return true;
    }
    const shown = [...this.works].filter(({ id }) => id === null || id === current?.view.id);
    return this.stopWorks(shown.length > 0 ? shown : [...this.works]);
  }

  async stopAll(): Promise<void> {
    await this.stopWorks([...this.works]);
  }

  async abort(run: Run, reason: string): Promise<void> {
    await this.stopWorks([...this.works].filter(({ id }) => id === run.view.id));
    this.update({ ...run, view: await run.project.panda.abort(refOf(run.view), reason) });
  }

  dispose(): void {
    this.changed.dispose();
    this.rested.dispose();
  }

  private async stopWorks(works: Work[]): Promise<boolean> {
    for (const work of works) work.stop.abort();
    await Promise.allSettled(works.map((work) => work.done));
    return works.length > 0;
  }

  private update(run: Run): void {
    if (this.current?.view.id === run.view.id) this.show(run);
    else this.log.progress(run.view);
  }

  private async work(
    id: string | null,
    task: (work: Work) => Promise<Run & { unseen: boolean }>,
  ): Promise<RunView> {
    const work: Work = { id, stop: new AbortController(), done: Promise.resolve() };
    this.works.add(work);
    const done = task(work).finally(() => {
      this.works.delete(work);
      this.report(null);
    });
    work.done = done;
    this.changed.fire();
    try {
      const { unseen, ...run } = await done;
      if (!unseen) this.rested.fire(run);
      return run.view;
    } catch (error) {
      await this.reload({ fresh: true }).catch(this.log.failure);
      throw error;
    }
  }

  private async drive(run: Run, signal: AbortSignal, unseen: boolean): Promise<Run & { unseen: boolean }> {
    const { project } = run;
    let latest = (): RunView => run.view;
    // A view costs a fold of the journal, so a burst of events makes only one.
    const draw = coalesce(100, () => this.update({ project, view: latest() }), this.log.failure);
    try {
      const view = await project.panda.advance(refOf(run.view), {
        signal,
        onChange: (build) => {
          [latest, this.progress] = [build, null];
          draw.request();
        },
      });
      this.update({ project, view });
      return { project, view, unseen };
    } finally {
      draw.dispose();
    }
  }
}

/** Undefined while the best is shown, which may then give way to a better one. */
function chosenAttempt({ attempts }: RunView): number | undefined {
  return attempts.find(({ shown, best }) => shown && !best)?.number;
}

/** By its folder, since a run from the terminal may keep its journal anywhere. */
export function refOf({ directory }: Pick<RunView, 'directory'>): { directory: string } {
  return { directory };
}
