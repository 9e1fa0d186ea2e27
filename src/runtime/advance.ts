import { InputError } from '../core/errors';
import type { Status } from '../core/reasons';
import type { RunState } from '../core/run/state';
import { statusRules } from '../core/run/status-rules';
import { drive } from '../engine/driver';
import { undo as undoWrites } from '../engine/undo';
import { abortRequest, lockWorkspace, requestAbort, withdrawAbort } from '../journal';
import { buildView } from '../views/build-view';
import type { RunView } from '../views/run-view';
import { diskWriter, removeStrays } from '../workspace/disk-writer';
import type { AdvanceOptions, RunRef } from './api';
import type { HeldRun } from './hold-run';
import { holdRun, stopHolder } from './hold-run';
import { memoryWithWaivers } from './kept-waivers';
import { makeRoom } from './make-room';
import { prune } from './prune';
import { readDirectory, readRun } from './read-run';
import { writeReports } from './reports';
import type { Site } from './site';
import { portsFor, redactorFor, requestOf, workspaceAt } from './site';
import { sweep } from './sweep';
import { keepFindings } from './workspace-findings';

export async function advance(
  site: Site,
  ref: RunRef,
  { signal, onChange, onSteps }: AdvanceOptions = {},
): Promise<RunView> {
  const show = (state: RunState, directory: string): void => {
    onChange?.(() => buildView(state, { directory, live: true }));
    onSteps?.(
      state.steps
        .filter(({ finished_at }) => finished_at === null)
        .map(({ label, waiting }) => waiting ?? label),
    );
  };
  const view = await holdRun(site, ref, (run) => asOnlyWriter(run, () => driveRun(run, signal)), show);
  // Housekeeping never takes a verdict away.
  await Promise.allSettled([prune(site), sweep(site.home, site.host.env)]);
  return view;
}

/** Loops of one workspace run one at a time. A consultation only reads, so it need not wait. */
async function asOnlyWriter<Result>(
  { site, recorder: { state } }: HeldRun,
  work: () => Promise<Result>,
): Promise<Result> {
  const judges = state.contract.goal === 'verdict';
  if (judges && !requestOf(state)?.options.givesWay) await makeRoom(site);
  const release = judges ? await lockWorkspace(site.home, state.id) : null;
  try {
    for (const { path } of state.applying?.files ?? []) await removeStrays(state.root, path);
    return await work();
  } finally {
    await release?.();
  }
}

async function driveRun(run: HeldRun, signal?: AbortSignal): Promise<RunView> {
  const { journal, recorder } = run;
  const stopping = new AbortController();
  journal.stopRequests(() => stopping.abort());
  const stop = signal ? AbortSignal.any([signal, stopping.signal]) : stopping.signal;
  // A look at the workspace that was recorded before a stop or a crash is no look at it now.
  if (Object.keys(recorder.state.observed).length > 0) await recorder.record({ type: 'run_resumed' });
  const { weak_evidence, gaps } = recorder.state.accepted;
  if (weak_evidence && gaps.length === 0) {
    const { waived_gaps } = await memoryWithWaivers(run.site.home);
    await recorder.record({ type: 'weak_evidence_waived', causes: waived_gaps });
  }

  try {
    if (!(await heedAbort(run))) {
      await bringToRest(run, stop);
      await heedAbort(run);
    }
  } catch (error) {
    // The reports of an earlier verdict must not outlive it.
    await report(run).catch(() => undefined);
    throw error;
  }
  return report(run);
}

function bringToRest(
  { site, journal, recorder, redact }: HeldRun,
  signal = new AbortController().signal,
): Promise<void> {
  return drive(() => portsFor(site, recorder.state, { journal, redact, signal }), recorder, signal);
}

async function report({ site, directory, recorder: { state }, redact }: HeldRun): Promise<RunView> {
  const view = buildView(state, { directory, live: false });
  await writeReports(state, view, redact);
  await keepFindings(site, state);
  return view;
}

/** Ends the run if anyone has asked for that, unless it has ended well first. Says whether the run is aborted. */
async function heedAbort(run: HeldRun): Promise<boolean> {
  const { recorder, directory } = run;
  const location = { id: recorder.state.id, directory };
  const reason = await abortRequest(location);
  if (reason !== null && recorder.state.aborted === null && !goodEnd(recorder.state))
    await recorder.record({ type: 'run_aborted', reason });
  const aborted = recorder.state.aborted !== null;
  if (aborted && recorder.state.rest?.type !== 'finished') await bringToRest(run);
  return aborted;
}

function goodEnd({ rest }: RunState): Status | null {
  return rest?.type === 'finished' && statusRules[rest.status].exit === 0 ? rest.status : null;
}

export async function stop(site: Site, ref: RunRef): Promise<RunView> {
  const { state, directory } = await readRun(site, ref);
  await stopHolder({ id: state.id, directory });
  const run = await readDirectory(directory);
  return buildView(run.state, run);
}

/** The request is left first, so the process that works on the run ends it too, and none can take it up again. */
export async function abort(site: Site, ref: RunRef, reason: string): Promise<RunView> {
  const { state, directory } = await readRun(site, ref);
  const location = { id: state.id, directory };
  await requestAbort(location, await redactorFor(site)(reason));
  return holdRun(site, { directory }, async (run) => {
    // The request stays with an aborted run, so that a process that has just created it waits for its turn.
    if (await heedAbort(run)) return report(run);
    await withdrawAbort(location);
    const now = run.recorder.state;
    const error = new InputError(
      'already_ended',
      `Run ${now.id} has already ended as ${goodEnd(now) ?? ''}.`,
    );
    throw now.applied.length > 0 ? error.advising('undo') : error;
  });
}

export function undo(site: Site, ref: RunRef): Promise<{ restored: string[]; left: string[] }> {
  return holdRun(site, ref, (run) =>
    asOnlyWriter(run, async () => {
      const { recorder, journal } = run;
      const { state } = recorder;
      if (state.applied.length === 0 && !state.applying) {
        const why = state.undone ? 'has already been undone' : 'wrote nothing to the workspace';
        throw new InputError('nothing_to_undo', `Run ${state.id} ${why}.`).advising('list_runs');
      }
      const workspace = await workspaceAt(run.site, state.contract.by_products);
      const undone = await undoWrites(state, { workspace, writer: site.host.writer ?? diskWriter, journal });
      await recorder.record(undone);
      await bringToRest(run);
      await report(run);
      return { restored: undone.restored, left: undone.left };
    }),
  );
}
