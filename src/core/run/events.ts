import { z } from 'zod';
import { contractSchema } from '../contract';
import { previewSchema } from '../contract/preview';
import {
  claimCheckSchema,
  claimSchema,
  dismissalSchema,
  findingSchema,
  reproductionResultSchema,
} from '../findings/finding';
import { briefSchema, reviewSchema, seatCallSchema } from '../findings/review';
import { explanationSchema } from '../gate/changed-tests';
import { checkRunSchema, measureSchema, probeSchema, splitSchema } from '../gate/check-run';
import { mendsSchema } from '../gate/mends';
import { fileLinesSchema, mutationSchema, newTestsSchema, staticResultSchema } from '../gate/line-record';
import { copyProofSchema, traceSchema } from '../gate/trace';
import { reasonSchema, statusSchema } from '../reasons';
import { baseSchema, snapshotSchema } from '../snapshot';

const texts = z.array(z.string());

const phaseSchema = z.enum(['research', 'contract', 'write', 'checks', 'review', 'apply', 'verdict']);
export type Phase = z.infer<typeof phaseSchema>;

const waitSchema = z.enum(['consent', 'approval', 'apply']);
export type Wait = z.infer<typeof waitSchema>;

/** One side of a written file: the blob of its raw bytes (a link's target), or null where there is no file. */
const fileSideSchema = z.object({ blob: z.string(), mode: z.number(), symlink: z.boolean() }).nullable();
const writtenFileSchema = z.object({ path: z.string(), before: fileSideSchema, after: fileSideSchema });
export type WrittenFile = z.infer<typeof writtenFileSchema>;

function event<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> {
  return z.object({ type: z.literal(type), ...shape });
}

/** The driver's own record. */
const driverEvents = [
  event('run_started', {
    run_id: z.string(),
    /** The repository's root, and the folder inside it where commands run ("" for the root). */
    root: z.string(),
    folder: z.string(),
    host: z.string(),
    contract: contractSchema,
    base: baseSchema,
    snapshot: snapshotSchema,
    /** Ignore cached checks and reviews. */
    fresh: z.boolean(),
    /** How hard every seat was asked to think. */
    tier: z.string().optional(),
    /** What the host asked for. Only the runtime reads it. */
    request: z.unknown().optional(),
    notes: texts,
    /** Whose findings these are; null on no branch. Left out where the run is unlikely to touch any. */
    branch: z.string().nullable().optional(),
    /** The first files of the change that a review reads, which tell it from other reviews. */
    files: texts.optional(),
  }),
  event('step_started', {
    key: z.string(),
    phase: phaseSchema,
    label: z.string(),
    seat: z.string().nullable(),
  }),
  /** What a step waits for, such as another try at a seat or a long run of the tests; with null, it goes on. */
  event('step_waiting', { why: z.string().nullable(), step: z.string().optional() }),
  event('step_finished', { key: z.string() }),
  event('time_spent', { ms: z.number() }),
  event('run_waiting', { on: waitSchema }),
  event('run_stopped', {}),
  /** Failures that were no fault of the code (a seat, a timeout) get another try after this. */
  event('run_resumed', {}),
  event('run_finished', { status: statusSchema, reasons: z.array(reasonSchema) }),
] as const;

/** What only the user can say. */
const answerEvents = [
  event('consent_given', {}),
  event('contract_edited', { contract: contractSchema }),
  /** The workspace changed before approval, and the contract now starts from there. */
  event('start_moved', { snapshot: snapshotSchema }),
  /** The user approves whatever contract is drafted, if the guardrails let it through. */
  event('approved_in_advance', { by: z.string() }),
  event('contract_approved', {
    contract_hash: z.string(),
    snapshot: z.string(),
    /** Also apply a candidate that passes, without asking again. */
    apply: z.boolean(),
    by: z.string(),
  }),
  /** `kept` is the candidate, or the part of it that the user chose. */
  event('apply_approved', { candidate: z.string(), kept: z.string() }),
  event('sent_back', { candidate: z.string(), note: z.string() }),
  event('tests_accepted', { digest: z.string() }),
  /** Single tests, by the keys of their content. */
  event('changed_tests_accepted', { keys: texts }),
  event('flaky_accepted', { tests: texts }),
  event('baseline_failures_accepted', { tests: texts }),
  /** `causes` are the keys of the gaps that the user saw. Version 0.1 named none. */
  event('weak_evidence_waived', { causes: texts.optional() }),
  event('finding_dismissed', { dismissal: dismissalSchema }),
  event('hints_dismissed', { ids: texts }),
  /** Also takes back the dismissal of a hint. */
  event('finding_reopened', { id: z.string() }),
  event('reproduction_requested', { finding: z.string() }),
  event('probe_requested', {}),
  /** Judge the workspace as it is now. */
  event('recheck_requested', { snapshot: z.string(), uncovered: snapshotSchema.shape.uncovered.optional() }),
  /** What lies outside the snapshot may have been mended since, so its checks are made again. */
  event('evidence_expired', { snapshot: z.string() }),
  event('run_aborted', { reason: z.string() }),
] as const;

const evidenceEvents = [
  /** Open findings of earlier runs, at which this one takes a fresh look. With `to_fix`, they are its task. */
  event('findings_carried', { findings: z.array(findingSchema), to_fix: z.boolean() }),
  event('seat_called', { call: seatCallSchema, step: z.string().optional() }),
  /** Files and symbols that a plan takes for granted and the snapshot lacks, found by code. */
  event('plan_checked', { claims: z.array(claimSchema) }),
  event('research_finished', { brief: briefSchema }),
  /** The contract with its open fields filled in. */
  event('contract_drafted', { contract: contractSchema, preview: previewSchema }),
  /** Replaces the earlier mends, and voids what was run in the copy under them. */
  event('copy_mended', { mends: mendsSchema }),
  event('copy_proved', copyProofSchema.shape),
  event('repair_command_started', { cycle: z.number(), command: z.string() }),
  event('write_finished', { cycle: z.number(), from: z.string(), snapshot: z.string(), summary: z.string() }),
  event('write_failed', { cycle: z.number(), reason: reasonSchema }),
  event('change_measured', { snapshot: z.string(), measure: measureSchema }),
  /** `replaces_watched`: the run before it failed only because its lines were watched, and is no evidence. */
  event('check_finished', { run: checkRunSchema, replaces_watched: z.boolean().optional() }),
  /** `split` replaces the measured one, where the runners found tests in files that were taken for code. */
  event('tests_traced', {
    snapshot: z.string(),
    place: checkRunSchema.shape.place,
    trace: traceSchema,
    split: splitSchema.optional(),
  }),
  event('tests_explained', { key: z.string(), explanation: explanationSchema }),
  event('static_checks_finished', { snapshot: z.string(), results: z.array(staticResultSchema) }),
  event('new_tests_tried', { snapshot: z.string(), result: newTestsSchema.nullable() }),
  event('lines_marked', { snapshot: z.string(), lines: z.array(fileLinesSchema) }),
  event('probe_finished', {
    snapshot: z.string(),
    probes: z.array(probeSchema),
    mutation: mutationSchema.optional(),
  }),
  /** `subject` is the snapshot, or the contract's hash in a preflight. */
  event('review_finished', {
    subject: z.string(),
    review: reviewSchema,
    /** Earlier findings that the reviewer covered and whose quoted code is no longer there. */
    rewritten: texts,
    /** Where the quoted code of earlier findings stands in this snapshot, by id. */
    lines: z.record(z.string(), z.object({ line_start: z.number(), line_end: z.number() })).optional(),
  }),
  event('claim_checked', { snapshot: z.string(), finding: z.string(), check: claimCheckSchema }),
  event('reproduction_finished', {
    snapshot: z.string(),
    finding: z.string(),
    result: reproductionResultSchema,
  }),
  /** Synced, with its blobs, before the first byte is written. */
  event('apply_started', { candidate: z.string(), files: z.array(writtenFileSchema) }),
  event('apply_finished', {
    candidate: z.string(),
    /** What Panda wrote, as a formatter saved it. */
    files: z.array(writtenFileSchema),
    /** The workspace afterwards. */
    snapshot: z.string(),
    /** Files that the user changed meanwhile, in the candidate or outside it. */
    others_changed: texts,
  }),
  event('apply_failed', { candidate: z.string(), reason: reasonSchema }),
  event('apply_undone', { restored: texts, left: texts }),
  /** The last look before a verdict: the files that differ from the judged snapshot. */
  event('workspace_observed', { snapshot: z.string(), changed: texts }),
  event('branch_committed', { branch: z.string(), commit: z.string() }),
  event('branch_failed', { message: z.string() }),
] as const;

/** Stored in journals: a released event keeps its meaning, and a new field needs a default. */
export const eventSchema = z.discriminatedUnion('type', [
  ...driverEvents,
  ...answerEvents,
  ...evidenceEvents,
]);

export type AnswerEvent = z.infer<(typeof answerEvents)[number]>;
export type EvidenceEvent = z.infer<(typeof evidenceEvents)[number]>;

const answerTypes = new Set<string>(answerEvents.map(({ shape }) => shape.type.value));

export function isAnswer(given: RunEvent): given is AnswerEvent {
  return answerTypes.has(given.type);
}

export type RunEvent = z.infer<typeof eventSchema>;
export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>;

/** An event with its time (ISO 8601), as a journal returns it. */
export interface Entry {
  at: string;
  event: RunEvent;
}
