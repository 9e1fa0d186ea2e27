import { access, constants, mkdir } from 'node:fs/promises';
import path from 'node:path';
import { version } from '../../../package.json';
import type { SeatIdentity } from '../../core/contract';
import { InputError, messageOf } from '../../core/errors';
import type { CheckRun } from '../../core/gate/check-run';
import { count, listed } from '../../core/wording';
import { readySeats, type SeatInJob } from '../../runtime/evaluation';
import type { Context } from '../context';
import { appendLine } from '../json-lines';
import { standingOf } from '../tasks/audit';
import { runReference } from '../tasks/grade';
import type { Task } from '../tasks/task';
import { arms, type ArmName } from './arms';
import { attempt } from './attempt';
import { attemptsFile, readLedger, type Attempt } from './record';
import { schedule, shortDigest, type Shard, type Trial } from './schedule';
import type { Setup } from './setup';

interface EvaluationRequest extends Pick<Setup, 'max_writes' | 'policy' | 'threshold'> {
  tasks: Task[];
  arms: ArmName[];
  repeats: number;
  shard: Shard;
  research: boolean;
  outputDir: string;
  /** Resolves to agree and rejects to refuse. */
  askConsent: (seats: SeatIdentity[]) => Promise<void>;
}

interface Progress {
  trials: number;
  /** Finished before this command, by it, and not yet. */
  resumed: number;
  finished: number;
  remaining: number;
  infrastructure_failures: number;
}

/** After this many attempts in a row that reached a seat and gave no result, more would only cost money. */
const patience = 3;

/** Performs the shard's trials that have no result yet, one at a time. */
export async function evaluate(request: EvaluationRequest, context: Context): Promise<Progress> {
  const { outputDir, shard } = request;
  const file = path.join(outputDir, attemptsFile);
  const tasks = await withAudits(request);
  const seats = await readySeats(context.host);
  requireSeats(request.arms, seats);
  const setup = setupOf(request, seats);
  const { attempts: earlier, unreadable } = await readLedger(file);
  requireSameSetup(earlier, setup, outputDir);
  for (const place of unreadable) context.say(`${place} is torn or damaged, and counts as not run.`);

  const trials = schedule(tasks, { ...request, setup });
  const done = new Set(earlier.filter(({ result }) => result).map(({ trial_id }) => trial_id));
  const due = trials.filter(({ trial_id }) => !done.has(trial_id));
  if (due.length > 0) await request.askConsent(seatsUsed(request.arms, seats));
  await requireWritable(outputDir);

  const references = new Map<Task, Promise<CheckRun>>();
  const reference = (task: Task): Promise<CheckRun> => {
    const run = references.get(task) ?? runReference(task, context);
    references.set(task, run);
    return run;
  };
  const circumstances = { setup, shard: `${shard.index}/${shard.total}`, outputDir, earlier, reference };
  let [finished, failures, outages] = [0, 0, 0];
  for (const [index, trial] of due.entries()) {
    if (context.signal.aborted || outages >= patience) break;
    const label = `${index + 1}/${due.length} ${trial.task.name}, ${trial.arm}, repeat ${trial.repeat}`;
    context.host.onProgress?.(label);
    const { record, refusal } = await attempt(trial, circumstances, context);
    await appendLine(file, record);
    if (refusal) throw refusal;
    earlier.push(record);
    context.say(`${label}: ${outcomeText(record)}`);
    if (record.result) finished += 1;
    else failures += 1;
    outages = record.result ? 0 : outages + Number(record.usage.seat_calls > 0);
  }
  if (outages >= patience) context.say(`Stopped after ${patience} failures in a row. Try "panda doctor".`);
  return {
    trials: trials.length,
    resumed: trials.length - due.length,
    finished,
    remaining: due.length - finished,
    infrastructure_failures: failures,
  };
}

async function withAudits({ tasks, research }: EvaluationRequest): Promise<Pick<Trial, 'task' | 'audit'>[]> {
  const standings = await Promise.all(tasks.map(async (task) => ({ task, ...(await standingOf(task)) })));
  const lacking = standings.flatMap(({ task, why }) => (why === null ? [] : `${task.name} (${why})`));
  if (research || lacking.length === 0) return standings.map(({ task, audit }) => ({ task, audit }));
  throw new InputError(
    'unaudited',
    `Not audited: ${listed(lacking)}. Run "panda eval audit", or add --research to run such tasks outside the headline figures.`,
  );
}

function requireSeats(chosen: ArmName[], seats: SeatInJob[]): void {
  if (!seats.some(({ job }) => job === 'implementer'))
    throw new InputError('no_seat', 'An evaluation needs an implementer. Choose one with "panda setup".');
  const reviewers = seats.filter(({ job }) => job === 'reviewer').length;
  const short = chosen.find((name) => arms[name].reviewersNeeded > reviewers);
  if (!short) return;
  throw new InputError(
    'no_seat',
    `The arm ${short} needs ${count(arms[short].reviewersNeeded, 'reviewer')}, and the profile has ${reviewers}. Add to it with "panda setup", or choose other arms with --arm.`,
  );
}

function seatsUsed(chosen: ArmName[], seats: SeatInJob[]): SeatIdentity[] {
  const reviewed = chosen.some((name) => arms[name].reviewersNeeded > 0);
  const used = seats.filter(({ job }) => reviewed || job === 'implementer' || job === 'researcher');
  return [...new Map(used.map((seat) => [seat.name, seat])).values()];
}

/** Addresses, paths and timeouts are left out: they may differ between shards, or be mended before a resume. */
function setupOf({ max_writes, policy, threshold }: EvaluationRequest, seats: SeatInJob[]): Setup {
  return {
    panda_version: version,
    seats: seats.map(({ job, name, backend, model, effort, scripted }) => ({
      job,
      name,
      backend,
      model,
      effort,
      scripted,
    })),
    max_writes,
    policy,
    threshold,
  };
}

function requireSameSetup(earlier: Attempt[], setup: Setup, outputDir: string): void {
  if (!earlier.some(({ result, setup_hash }) => result && setup_hash !== shortDigest(setup))) return;
  throw new InputError(
    'other_setup',
    `${outputDir} holds results from other seats, limits or another version of Panda. Name a new --output-dir; "panda eval report" compares several.`,
  );
}

async function requireWritable(folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
  } catch (error) {
    throw new InputError(
      'bad_file',
      `${folder} cannot be written (${messageOf(error)}). Name another --output-dir.`,
    );
  }
}

function outcomeText({ result, infrastructure_failure }: Attempt): string {
  if (!result) return `no result. ${infrastructure_failure ?? ''}`;
  if (result.claimed_ready) return result.solved ? 'ready and solved' : 'FALSE READY';
  return result.solved ? 'solved, but not called ready' : 'not solved, and not called ready';
}
