// What an evaluation needs beyond the facade: the seats, a run's whole record, and checks outside any run.
import { lstat, readFile } from 'node:fs/promises';
import path from 'node:path';
import { createChecks } from '../checks';
import { dropPrivateCache } from '../checks/sandbox/caches';
import type { CheckRules, SeatIdentity } from '../core/contract';
import type { CheckRun } from '../core/gate/check-run';
import { checkOf } from '../core/gate/runs';
import type { RunState } from '../core/run/state';
import type { TreeId } from '../core/snapshot';
import { noCache } from '../journal';
import { createSeat } from '../seats';
import { withoutKeys } from '../seats/environment';
import { identify } from '../seats/settings';
import { widenPath } from '../system/executables';
import { createGit, gitEnvironment, type Git } from '../workspace/git/command';
import { prepare } from './create';
import type { Host } from './host';
import { keyVariables, loadProfile, seatSources, seatsOf } from './profile';
import { openSite, workspaceAt } from './site';

export { withTemporaryFolder } from '../checks/launch';
export { classify } from '../checks/split/classify';
export { splitRecords, type Git } from '../workspace/git/command';

export interface SeatInJob extends SeatIdentity {
  job: 'implementer' | 'researcher' | 'reviewer' | 'falsifier';
  effort: string | null;
}

/** Each seat of the profile, once for each of its jobs. One that lacks its key or program is an InputError. */
export async function readySeats(host: Host): Promise<SeatInJob[]> {
  const profile = await loadProfile(host.env);
  for (const seat of seatsOf(profile))
    await createSeat(seat, { ...seatSources(host, profile), cache: noCache });
  const { implementer, researcher, falsifier, agents } = profile;
  const jobs = [
    ['implementer', implementer],
    ['researcher', researcher],
    ...agents.map((seat) => ['reviewer', seat] as const),
    ['falsifier', falsifier],
  ] as const;
  return jobs.flatMap(([job, seat]) => (seat ? { ...identify(seat), job, effort: seat.effort ?? null } : []));
}

export function gitAt(cwd: string, { env }: Host, signal: AbortSignal): Git {
  return createGit({ cwd, env: gitEnvironment(widenPath(env)), signal });
}

/** The rules that `panda check` would use in this repository. */
export async function checkRulesAt(root: string, host: Host, testCommands?: string[]): Promise<CheckRules> {
  const target = { type: 'uncommitted', base: null } as const;
  const options = { noReview: true, testCommands };
  const site = await openSite(root, host);
  return (await prepare(site, { workflow: 'check', target, task: null, options })).contract.checks;
}

interface Place {
  root: string;
  host: Host;
  signal: AbortSignal;
}

/** Runs the build and test commands in a folder, without the seats' keys. Each result's `log` is empty. */
export async function runChecks(
  { root, host, signal }: Place,
  rules: CheckRules,
  how: { setUp: boolean; confined: boolean },
): Promise<CheckRun> {
  const keys = keyVariables(await loadProfile(host.env));
  const checks = createChecks({ env: withoutKeys(widenPath(host.env), keys), signal });
  const confined = how.confined && (await checks.sandbox()).available;
  const outcomes = await checks.run({
    ...{ root, folder: '', env: {}, rules, setUp: how.setUp, only: null, testsOnly: false },
    deadline: Infinity,
    confine: confined ? { ports: [] } : null,
  });
  // It may hold what was compiled from hidden tests.
  await dropPrivateCache(root);
  const results = outcomes.map((outcome) => ({ ...outcome, log: '' }));
  return { ...checkOf(''), results, moved: [], cached: false, confined };
}

export interface WrittenChange {
  /** For people. */
  diff: string;
  /** Exact. Null content is a file that is gone. */
  files: { path: string; content: Uint8Array | null; mode: number }[];
}

/** How a snapshot of a finished run differs from its start, in a form that outlives the state directory. */
export async function changeOf(state: RunState, tree: TreeId, host: Host): Promise<WrittenChange> {
  const workspace = await workspaceAt(await openSite(state.root, host));
  const diffs = await workspace.diff(state.start.tree, tree);
  const files = await workspace.exclusively(async () => {
    const { root } = await workspace.checkCopy(tree, state.contract.checks);
    await dropPrivateCache(root);
    return Promise.all(
      diffs.map(async ({ path: name }) => {
        const file = path.join(root, name);
        const found = await lstat(file).catch(() => null);
        return { path: name, content: found?.isFile() ? await readFile(file) : null, mode: found?.mode ?? 0 };
      }),
    );
  });
  return { diff: diffs.map(({ patch }) => patch ?? '').join(''), files };
}
