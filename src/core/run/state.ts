import type { Contract } from '../contract';
import type { Preview } from '../contract/preview';
import type { Claim, ClaimCheck, Dismissal, Finding, ReproductionResult } from '../findings/finding';
import type { Brief, Review, SeatCall } from '../findings/review';
import type { Explanation } from '../gate/changed-tests';
import type { CheckRun, Measure, Probe } from '../gate/check-run';
import type { Mends } from '../gate/mends';
import type { FileLines, Mutation, NewTests, StaticResult } from '../gate/line-record';
import type { CopyProof, Trace } from '../gate/trace';
import type { Reason, Status } from '../reasons';
import type { Base, Snapshot, TreeId } from '../snapshot';
import type { EventOf, Phase, Wait, WrittenFile } from './events';

/** One snapshot under judgement. A candidate is judged in the scratch copy, and again once it is applied. */
export interface Round {
  cycle: number;
  snapshot: TreeId;
  place: 'workspace' | 'scratch';
  origin: 'user' | 'written' | 'applied' | 'recheck';
  /** The snapshot that a write started from. */
  from: TreeId | null;
  summary: string;
  /** Files that someone else had changed by the end of an apply. */
  others_changed: string[];
}

export interface StepRecord {
  key: string;
  phase: Phase;
  label: string;
  /** Why the step stands still, while it does. */
  waiting?: string | null;
  seat: string | null;
  cycle: number;
  started_at: string;
  finished_at: string | null;
  /** Cut off by a stop or a crash. */
  interrupted: boolean;
}

export type ReviewRecord = Review & Pick<EventOf<'review_finished'>, 'rewritten' | 'lines'>;

export type Keyed<Value> = Partial<Record<string, Value>>;

/** The fold of a run's events. Evidence is keyed by the snapshot that it is about. */
export interface RunState {
  id: string;
  root: string;
  folder: string;
  host: string;
  started_at: string;
  updated_at: string;
  fresh: boolean;
  tier?: string;
  request: unknown;
  notes: string[];
  /** Undefined where it was not recorded. */
  branch?: string | null;
  files: string[];
  /** Open findings of earlier runs. With `to_fix`, they are this run's task. */
  carried: { findings: Finding[]; to_fix: boolean };
  /** What the contract allows beyond the one that was approved before it, in words. */
  widened: string[];
  contract: Contract;
  contract_hash: string;
  base: Base;
  start: Snapshot;
  /** What the workspace's snapshot left out, at the start or at the last new check. */
  uncovered: Snapshot['uncovered'];

  consented: boolean;
  plan_claims: Claim[] | null;
  brief: Brief | null;
  /** Stays true when an edit clears the preview. */
  drafted: boolean;
  preview: Preview | null;
  /** Who approved the contract before it was drafted. */
  advance_approval: string | null;
  approval: EventOf<'contract_approved'> | null;
  mends: Mends;
  copy_proof: CopyProof | null;

  rounds: Round[];
  /** A repair command that began and whose write has not ended. */
  repair_command: string | null;
  write_failure: Reason | null;
  measures: Keyed<Measure>;
  /** By `checkKey`. */
  checks: Keyed<CheckRun>;
  /** Snapshots whose checks have run in the workspace since the run last rested. */
  just_checked: TreeId[];
  /** By snapshot, then place. */
  traces: Keyed<Keyed<Trace>>;
  /** By the key of the step that asked. */
  explanations: Keyed<Explanation>;
  static_checks: Keyed<StaticResult[]>;
  new_tests: Keyed<NewTests | null>;
  marked_lines: Keyed<FileLines[]>;
  probes: Keyed<Probe[]>;
  mutations: Keyed<Mutation>;
  /** By subject, then reviewer. */
  reviews: Keyed<Keyed<ReviewRecord>>;
  /** By snapshot, then finding. */
  claim_checks: Keyed<Keyed<ClaimCheck>>;
  reproductions: Keyed<Keyed<ReproductionResult>>;
  /** Files that differed from a snapshot at the last look. */
  observed: Keyed<string[]>;

  dismissals: Dismissal[];
  dismissed_hints: string[];
  accepted: {
    test_digests: string[];
    test_keys: string[];
    flaky_tests: string[];
    baseline_failures: string[];
    /** The keys of the gaps that the user waived. */
    gaps: string[];
    /** A waiver of version 0.1, which named no cause. */
    weak_evidence: boolean;
  };
  requested: { reproductions: string[]; probe: boolean };
  /** The user's notes, each with the cycle that is to answer it. */
  sent_back: { candidate: TreeId; note: string; cycle: number }[];

  /** An approved apply that has not finished. */
  apply_request: { candidate: TreeId; kept: TreeId } | null;
  /** An apply that began and has not finished: the disk may hold any part of it. */
  applying: EventOf<'apply_started'> | null;
  apply_failure: Reason | null;
  /** Finished applies, oldest first. */
  applied: WrittenFile[][];
  undone: EventOf<'apply_undone'> | null;
  delivery: EventOf<'branch_committed' | 'branch_failed'> | null;

  calls: SeatCall[];
  /** The calls of steps that have not finished, by the step's key. Another attempt need not pay for them again. */
  open_calls: Keyed<SeatCall[]>;
  steps: StepRecord[];
  spent_ms: number;
  aborted: string | null;
  /** How the driver last left the run; null while it works, or after it died. */
  rest:
    | { type: 'waiting'; on: Wait }
    | { type: 'stopped' }
    | { type: 'finished'; status: Status; at: string; reasons: Reason[] }
    | null;
}
