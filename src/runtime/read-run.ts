import type { Contract } from '../core/contract';
import { isApproved } from '../core/decide';
import { hasWritten } from '../core/decide/candidate';
import { InputError } from '../core/errors';
import { pathMatcher } from '../core/paths';
import { fold } from '../core/run/fold';
import type { RunState } from '../core/run/state';
import { isPass } from '../core/run/status-rules';
import type { TreeId } from '../core/snapshot';
import { findRun, listRuns, readJournal } from '../journal';
import type { Surroundings } from '../views/build-view';
import { buildView } from '../views/build-view';
import { runSummary } from '../views/run-summary';
import type { RunSummary, RunView } from '../views/run-view';
import type { InspectOptions, RunRef } from './api';
import type { Site } from './site';
import { siteOf, workspaceAt } from './site';

export interface ReadRun extends Surroundings {
  state: RunState;
}

export async function readRun({ home }: Site, ref: RunRef): Promise<ReadRun> {
  return readDirectory((await findRun(home, ref)).directory);
}

export async function readDirectory(directory: string): Promise<ReadRun> {
  const { entries, damage, live } = await readJournal(directory);
  if (entries.length === 0) throw damage === null ? emptyRun(directory) : new InputError('no_run', damage);
  return { state: fold(entries), directory, damage, live };
}

export function emptyRun(directory: string): InputError {
  return new InputError(
    'no_run',
    `The run in ${directory} ended before it had recorded anything. Start it again.`,
  );
}

export async function inspect(
  site: Site,
  ref: RunRef,
  { fresh, starting, attempt }: InspectOptions = {},
): Promise<RunView> {
  const run = { ...(await readRun(site, ref)), starting, attempt };
  const view = buildView(run.state, run);
  const { contract } = run.state;
  const passed = isPass(view.status) && !contract.in_copy;
  const open =
    contract.needs_approval &&
    !isApproved(run.state) &&
    !hasWritten(run.state) &&
    (view.waiting_on === 'approval' || view.status === 'revise_required');
  if (!fresh || !(passed || open)) return view;

  // An output folder can outlive its workspace, or be read on another machine.
  const changed = await changedSince(site, run.state, view.snapshot).catch(() => null);
  if (!changed) return buildView(run.state, { ...run, unseen: true });
  return buildView(run.state, {
    ...run,
    ...(passed ? { changed } : { outdated: inScope(contract, changed) }),
  });
}

async function changedSince(site: Site, state: RunState, snapshot: TreeId): Promise<string[]> {
  const workspace = await workspaceAt(await siteOf(site, state), state.contract.by_products);
  return (await workspace.drift(snapshot)).changed;
}

/** The files whose change voids an approval that is on screen. */
export function inScope({ mutation_policy, required_files }: Contract, changed: string[]): string[] {
  return changed.filter(pathMatcher([...(mutation_policy.allowed_paths ?? ['.']), ...required_files]));
}

/** A run that cannot be read at all is left out of the list; `inspect` says why. */
export async function listSummaries({ home }: Site): Promise<RunSummary[]> {
  const summaries: RunSummary[] = [];
  for (const { directory } of await listRuns(home)) {
    const run = await readDirectory(directory).catch(() => null);
    if (run) summaries.push(runSummary(run.state, run));
  }
  return summaries;
}
