import { setTimeout as sleep } from 'node:timers/promises';
import { decide } from '../core/decide';
import { InputError } from '../core/errors';
import type { RunState } from '../core/state';
import { drive } from '../engine/driver';
import { undo as undoWrites } from '../engine/undo';
import { lockWorkspace, requestStop } from '../journal';
import { buildView } from '../views/build-view';
import type { RunView } from '../views/run-view';
import { diskWriter } from '../workspace/disk-writer';
import type { AdvanceOptions, RunRef } from './api';
import type { HeldRun } from './hold-run';
import { holdRun } from './hold-run';
import { prune } from './prune';
import { readDirectory, readRun } from './read-run';
import { writeReports } from './reports';
import type { Site } from './site';
import { portsFor, workspaceAt } from './site';

const stopWaitMs = 30_000;

export async function advance(
  site: Site,
  ref: RunRef,
  { signal, onChange, onSteps }: AdvanceOptions = {},
): Promise<RunView> {
  const show = (state: RunState, directory: string): void => {
    onChange?.(() => buildView(state, { directory, live: true }));
    onSteps?.(state.steps.filter(({ finished_at }) => finished_at === null).map(({ label }) => label));
  };
  const view = await holdRun(site, ref, (run) => asOnlyWriter(run, () => driveRun(run, signal)), show);
  await prune(site);
  return view;
}

/** Loops of one workspace run one at a time. A consultation only reads, so it need not wait. */
async function asOnlyWriter<Result>(
  { site, recorder: { state } }: HeldRun,
  work: () => Promise<Result>,
): Promise<Result> {
  const release = state.contract.goal === 'verdict' ? await lockWorkspace(site.home, state.id) : null;
  try {
    return await work();
  } finally {
    await release?.();
  }
}

async function driveRun(
  { site, directory, journal, recorder }: HeldRun,
  signal?: AbortSignal,
): Promise<RunView> {
  const stopping = new AbortController();
  journal.stopRequests(() => stopping.abort());
  const stop = signal ? AbortSignal.any([signal, stopping.signal]) : stopping.signal;
  // Opening the workspace runs git, so a stop that has already come must not keep the run from recording it.
  const ports = await portsFor(site, recorder.state, journal, stop).catch(async (error: unknown) => {
    if (!stop.aborted) throw error;
    return { ...(await portsFor(site, recorder.state, journal, new AbortController().signal)), signal: stop };
  });
  // A look at the workspace that was recorded before a stop or a crash is no look at it now.
  if (Object.keys(recorder.state.observed).length > 0) await recorder.record({ type: 'run_resumed' });

  const state = await drive(ports, recorder);
  const view = buildView(state, { directory, live: false });
  if (!stop.aborted) await writeReports(state, view, (text) => ports.redact(text));
  else
    await writeReports(
      state,
      view,
      (await portsFor(site, state, journal, new AbortController().signal)).redact,
    );
  return view;
}

export async function stop(site: Site, ref: RunRef): Promise<RunView> {
  let run = await readRun(site, ref);
  const deadline = Date.now() + stopWaitMs;
  while (await requestStop(run.directory)) {
    if (Date.now() > deadline)
      throw new InputError(
        'busy',
        `Run ${run.state.id} has not answered the request to stop. End its process, then try again.`,
      );
    await sleep(100);
  }
  run = await readDirectory(run.directory);
  return buildView(run.state, run);
}

export async function abort(site: Site, ref: RunRef, reason: string): Promise<RunView> {
  const { id, directory, status, applied } = await stop(site, ref);
  if (['ready', 'checks_passed', 'advised', 'approvable'].includes(status)) {
    const remedy = applied.length > 0 ? ` To take its change back, run "panda undo ${id}".` : '';
    throw new InputError('already_ended', `Run ${id} has already ended as ${status}.${remedy}`);
  }
  return holdRun(site, { directory }, async (run) => {
    if (run.recorder.state.aborted === null) await run.recorder.record({ type: 'run_aborted', reason });
    return driveRun(run);
  });
}

export function undo(site: Site, ref: RunRef): Promise<{ restored: string[]; left: string[] }> {
  return holdRun(site, ref, (run) =>
    asOnlyWriter(run, async () => {
      const { recorder, journal } = run;
      const { state } = recorder;
      if (state.applied.length === 0 && !state.applying) {
        const why = state.undone ? 'has already been undone' : 'wrote nothing to the workspace';
        throw new InputError('nothing_to_undo', `Run ${state.id} ${why}. "panda runs" lists the others.`);
      }
      const workspace = await workspaceAt(run.site, state.contract.by_products);
      const undone = await undoWrites(state, { workspace, writer: site.host.writer ?? diskWriter, journal });
      await recorder.record(undone);
      if (decide(recorder.state).type === 'finish') await driveRun(run);
      return { restored: undone.restored, left: undone.left };
    }),
  );
}
