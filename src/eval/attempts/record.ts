// Stored in attempts.jsonl: a field keeps its meaning, and a new one needs a default.
import { z } from 'zod';
import { InputError } from '../../core/errors';
import { severitySchema } from '../../core/findings/finding';
import { parseLine, readLines } from '../json-lines';
import { auditSchema } from '../tasks/audit';
import { armNames } from './arms';
import { setupSchema } from './setup';

export const attemptsFile = 'attempts.jsonl';

const findingSchema = z.object({
  id: z.string(),
  severity: severitySchema,
  title: z.string(),
  detail: z.string(),
  path: z.string(),
  line: z.number(),
  quote: z.string(),
  /** It was already raised on an earlier candidate. */
  repeated: z.boolean(),
});

/** One written change, with what the hidden tests made of it. */
const candidateSchema = z.object({
  run_id: z.string(),
  cycle: z.number(),
  snapshot: z.string(),
  diff: z.string(),
  solved: z.boolean(),
  missed: z.array(z.string()),
  /** Null for a first draft. */
  repair: z.object({ of_solved: z.boolean(), regressed: z.boolean() }).nullable(),
  /** Null when no reviewer gave an answer on it. */
  review: z.object({ blocked: z.boolean(), findings: z.array(findingSchema) }).nullable(),
});
export type Candidate = z.infer<typeof candidateSchema>;

const usageSchema = z.object({
  seat_calls: z.number(),
  /** Null unless every call reported its own. */
  input_tokens: z.number().nullable(),
  output_tokens: z.number().nullable(),
  cost_usd: z.number().nullable(),
  tool_calls: z.number().nullable(),
  /** Runs of the visible checks. Grading is not counted, here or in the time. */
  test_calls: z.number(),
  wall_ms: z.number(),
});
export type Usage = z.infer<typeof usageSchema>;

const resultSchema = z.object({
  claimed_ready: z.boolean(),
  visible_passed: z.boolean(),
  solved: z.boolean(),
  stalled: z.boolean(),
  /** The change that the arm ended with. */
  snapshot: z.string().nullable(),
  candidates: z.array(candidateSchema),
});
export type Result = z.infer<typeof resultSchema>;

const attemptSchema = z.object({
  schema_version: z.literal(1),
  attempt_id: z.string(),
  /** The task, repeat, arm and set-up. If a trial has two results, the first counts. */
  trial_id: z.string(),
  /** The task and repeat. */
  pair_id: z.string(),
  /** The failed attempt at the same trial that this one replaces. */
  parent_id: z.string().nullable(),
  task: z.string(),
  arm: z.enum(armNames),
  repeat: z.number(),
  shard: z.string(),
  started_at: z.string(),
  task_hash: z.string(),
  prompt: z.string(),
  prompt_hash: z.string(),
  setup: setupSchema,
  setup_hash: z.string(),
  base_commit: z.string().nullable(),
  audit: auditSchema.nullable(),
  /** The task's `prior_exposures`, plus the earlier attempts in this file that showed it to a seat. */
  exposure_count: z.number(),
  runs: z.array(
    z.object({
      run_id: z.string(),
      parent_id: z.string().nullable(),
      contract_hash: z.string(),
      status: z.string(),
      reasons: z.array(z.string()),
    }),
  ),
  usage: usageSchema,
  /** Exactly one of these two is null. */
  result: resultSchema.nullable(),
  infrastructure_failure: z.string().nullable(),
});
export type Attempt = z.infer<typeof attemptSchema>;

export interface Ledger {
  attempts: Attempt[];
  /** Where lines were torn or damaged. Their trials count as not run. */
  unreadable: string[];
}

export async function readLedger(file: string): Promise<Ledger> {
  const ledger: Ledger = { attempts: [], unreadable: [] };
  for (const { text, place } of (await readLines(file)) ?? []) {
    const value = parseLine(text);
    if (z.object({ schema_version: z.number().gt(1) }).safeParse(value).success)
      throw new InputError('bad_file', `${place} was written by a newer Panda. Update Panda.`);
    const read = attemptSchema.safeParse(value);
    if (read.success) ledger.attempts.push(read.data);
    else ledger.unreadable.push(place);
  }
  return ledger;
}
