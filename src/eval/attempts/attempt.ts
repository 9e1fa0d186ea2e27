import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { sha256 } from '../../core/digest';
import { InputError, messageOf } from '../../core/errors';
import type { CheckRun } from '../../core/gate/check-run';
import type { TreeId } from '../../core/snapshot';
import type { Context } from '../context';
import { grade, type Grade } from '../tasks/grade';
import type { Task } from '../tasks/task';
import { arms } from './arms';
import { startClean, type Assignment, type Trail, type Written } from './clean-start';
import { endingOf, hasStalled, reasonsOf, reviewOf, statusOf, usageOf } from './reading';
import type { Attempt, Candidate, Result } from './record';
import { shortDigest, type Trial } from './schedule';
import type { Setup } from './setup';

interface Circumstances {
  setup: Setup;
  shard: string;
  outputDir: string;
  earlier: Attempt[];
  reference: (task: Task) => Promise<CheckRun>;
}

/** Performs and grades a trial. `refusal` is bad input that every further attempt would meet too. */
export async function attempt(
  trial: Trial,
  { setup, shard, outputDir, earlier, reference }: Circumstances,
  context: Context,
): Promise<{ record: Attempt; refusal: InputError | null }> {
  const { task, trial_id, pair_id, arm, repeat, audit } = trial;
  const attempt_id = randomBytes(8).toString('hex');
  const started_at = new Date().toISOString();
  const assignment = { arm: arms[arm], task, setup, journals: path.join(outputDir, 'runs', attempt_id) };
  const trail: Trail = { base_commit: null, runs: [] };

  let result: Result | null = null;
  let failure: unknown = null;
  try {
    const expected = await reference(task);
    result = await graded(await work(assignment, trail, context), assignment, expected, context);
  } catch (error) {
    failure = context.signal.aborted ? 'The evaluation was stopped.' : error;
  }

  const exposures = earlier.filter((other) => other.task === task.name && other.usage.seat_calls > 0);
  const record: Attempt = {
    ...{ schema_version: 1, attempt_id, trial_id, pair_id },
    parent_id: earlier.findLast((other) => other.trial_id === trial_id)?.attempt_id ?? null,
    ...{ task: task.name, arm, repeat, shard, started_at, task_hash: task.hash },
    ...{ prompt: task.prompt, prompt_hash: sha256(task.prompt), setup, setup_hash: shortDigest(setup) },
    base_commit: trail.base_commit,
    audit,
    exposure_count: task.prior_exposures + exposures.length,
    runs: trail.runs.map((state, index) => ({
      run_id: state.id,
      parent_id: trail.runs[index - 1]?.id ?? null,
      contract_hash: state.contract_hash,
      status: statusOf(state),
      reasons: reasonsOf(state).map(({ code }) => code),
    })),
    usage: usageOf(trail.runs),
    result,
    infrastructure_failure: result ? null : messageOf(failure),
  };
  return { record, refusal: failure instanceof InputError ? failure : null };
}

/** Whether to start again follows from the visible tests. The hidden ones have no say in it. */
async function work(assignment: Assignment, trail: Trail, context: Context): Promise<Written[]> {
  const { arm, setup } = assignment;
  const starts: Written[] = [];
  for (let left = arm.writes === 'restarts' ? setup.max_writes : 1; left > 0; left--) {
    const written = await startClean(assignment, trail, context);
    starts.push(written);
    if (endingOf(written.state, arm).green) break;
  }
  return starts;
}

async function graded(
  starts: Written[],
  { arm, task }: Assignment,
  reference: CheckRun,
  context: Context,
): Promise<Result> {
  const grades = new Map<TreeId, Grade>();
  const candidates: Candidate[] = [];
  for (const { state, changes } of starts) {
    for (const [tree, { files }] of changes)
      grades.set(tree, grades.get(tree) ?? (await grade(task, files, reference, context)));
    for (const round of state.rounds.filter(({ origin }) => origin === 'written')) {
      const { cycle, snapshot, from } = round;
      const now = grades.get(snapshot);
      if (!now) throw new Error(`The candidate of cycle ${cycle} was not graded.`);
      const before = cycle > 1 && from !== null ? grades.get(from) : undefined;
      candidates.push({
        ...{ run_id: state.id, cycle, snapshot, diff: changes.get(snapshot)?.diff ?? '' },
        solved: now.solved,
        missed: now.missed.slice(0, 50),
        repair: before
          ? { of_solved: before.solved, regressed: now.missed.some((id) => !before.missed.includes(id)) }
          : null,
        review: reviewOf(state, round),
      });
    }
  }
  const endings = starts.map(({ state }) => endingOf(state, arm));
  const snapshot = endings.findLast((ending) => ending.snapshot !== null)?.snapshot ?? null;
  return {
    claimed_ready: endings.at(-1)?.claimed ?? false,
    visible_passed: endings.at(-1)?.green ?? false,
    solved: snapshot !== null && grades.get(snapshot)?.solved === true,
    stalled: starts.some(({ state }) => hasStalled(state)),
    snapshot,
    candidates,
  };
}
