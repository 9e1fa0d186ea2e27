import type { Contract, SeatIdentity } from '../core/contract';
import type { Preview } from '../core/contract/preview';
import type { Ownership } from '../core/decide/ownership';
import type { Finding } from '../core/findings/finding';
import type { Brief, Review, SeatCall } from '../core/findings/review';
import type { JudgedTest } from '../core/gate/acceptance';
import type { CommandResult, Hint, Probe, TestCase } from '../core/gate/check-run';
import type { NewTests } from '../core/gate/line-record';
import type { TestedLines } from '../core/gate/tested-lines';
import type { Reason } from '../core/reasons';
import type { Phase, Wait } from '../core/run/events';
import type { StepRecord } from '../core/run/state';
import type { RunStatus } from '../core/run/status-rules';
import type { Base, FileChange, TreeId } from '../core/snapshot';

export interface RunSummary {
  id: string;
  goal: Contract['goal'];
  title: string;
  /** Tells it from other runs: the task, the question, or the files of the change. */
  about: string;
  /** How it came out, in a word or two. */
  result: string;
  status: RunStatus;
  host: string;
  started_at: string;
  updated_at: string;
  /** Holds `loop_summary.md`, the JSON report and the journal, which grows as the run works. */
  directory: string;
}

export type NextAction =
  | 'consent'
  | 'approve'
  | 'edit_contract'
  | 'apply'
  | 'send_back'
  | 'widen'
  | 'keep_within'
  | 'reject'
  | 'set_key'
  | 'check_last_commit'
  | 'check_branch'
  | 'accept_tests'
  | 'accept_flaky_tests'
  | 'accept_baseline_failures'
  | 'waive_weak_evidence'
  | 'fix_findings'
  | 'draft_contract'
  | 'resume'
  | 'recheck'
  | 'undo'
  | 'stop';

export interface Usage {
  calls: number;
  input_tokens: number;
  output_tokens: number;
  /** Null when no call's cost is known. */
  cost_usd: number | null;
}

export interface SeatView extends SeatIdentity, Usage {
  /** The name, followed by "(scripted)" where that is so. Show this, never the bare name. */
  label: string;
  roles: string[];
  takes_key: boolean;
  state: 'idle' | 'working' | 'done' | 'failed';
  duration_ms: number;
  billing: SeatCall['billing'];
  answered_by: string[];
  sent_paths: string[];
}

export interface CellView {
  /** `same`: the trees are equal, so another cell's run stands for this one. */
  state: 'passed' | 'failed' | 'error' | 'pending' | 'not_needed' | 'unavailable';
  same: boolean;
  /** Whether the cell shows what it must. The red proof must fail. Null when it has not run, and for the baseline. */
  good: boolean | null;
  passed: number;
  failed: number;
  skipped: number;
  cached: boolean;
  log: string | null;
}

export interface GateView {
  state: 'complete' | 'partial' | 'unavailable';
  red_to_green: string[];
  /** The files are those of the base. */
  unchanged: boolean;
  new_tests: NewTests | null;
  /** Base code and base tests; base code and new tests; new code and base tests; new code and new tests. */
  cells: { baseline: CellView; red_proof: CellView; base_tests: CellView; current: CellView };
  /** New code, new tests. */
  commands: (Omit<CommandResult, 'tests'> & { passed: number; failed: number; skipped: number })[];
  /** The tests that reasons name, with their file, line and message. */
  tests: TestCase[];
}

export interface ChangedTestView extends Omit<JudgedTest, 'results'> {
  /** The run cannot pass until the user accepts it. */
  needs_acceptance: boolean;
  /** What happened, to follow its name. */
  summary: string;
  /** A short handle, which tests that changed in the same way share. */
  row: string;
  opinions: { reviewer: string; asked_for: boolean; why: string }[];
}

export interface ReviewView extends Omit<Review, 'claims' | 'resolved'> {
  /** The seat's label, and its axis if it has one. */
  label: string;
  findings: string[];
}

export interface RoundView {
  cycle: number;
  snapshot: TreeId;
  place: 'workspace' | 'scratch';
  summary: string;
  /** All that Panda has written up to this candidate, from the real diff. */
  written?: string[];
  reasons: Reason[];
  reviews: ReviewView[];
  /** How it was reviewed: the policy, the tier, and whether the reviewers were told to break a repair. */
  preset: string;
  consensus: RunView['consensus'];
  /** Against the base. */
  changes: Pick<FileChange, 'path' | 'added' | 'removed'>[];
  /** Null where no test was run. */
  tests: {
    commands: Pick<GateView['commands'][number], 'command' | 'exit_code' | 'passed' | 'failed' | 'skipped'>[];
    cross_check: GateView['state'];
    red_to_green: string[];
  } | null;
}

/** `message` ends in the terminal's advice, and `statement` is the same without any. */
export interface ReasonView extends Reason {
  statement: string;
}

export interface AttemptView {
  /** Its cycle. */
  number: number;
  /** "Attempt 1 of 2, the best". */
  label: string;
  /** What its own tests and reviews say, as a clause. */
  outcome: string;
  passed: boolean;
  best: boolean;
  /** The view's diff, tests, reviews and reasons are of this one. */
  shown: boolean;
}

/** An attempt that went beyond the contract. */
export interface WantedView extends Pick<CandidateView, 'attempt' | 'from' | 'tree' | 'summary' | 'files'> {
  /** The files that the contract did not allow. */
  paths: string[];
  allowable: boolean;
}

export interface CandidateView {
  attempt: number;
  from: TreeId;
  tree: TreeId;
  /** `not_ready` is an attempt that failed. */
  standing: 'passed' | 'untried' | 'not_ready';
  summary: string;
  files: (FileChange & { test: boolean })[];
}

/** Everything that a host shows about a run. Plain JSON. All text in it may come from a model. */
export interface RunView extends RunSummary {
  root: string;
  folder: string;
  /** It began by itself, and nobody waits for it. */
  unasked: boolean;
  waiting_on: Wait | null;
  /** One line: is it ready, and if not, why not? */
  headline: string;
  phase: Phase;
  cycle: number;
  /** What the user can do now, the likeliest first. */
  next: NextAction[];
  reasons: ReasonView[];
  /** Why a seat gave no answer, where that is what holds the run up. */
  trouble: (NonNullable<SeatCall['trouble']> & { seat: string }) | null;
  /** Disclosures: tolerated failures, accepted tests, waivers, files not covered, a partial panel. */
  notes: string[];

  base: Base;
  /** What the findings, hints and checks are about. */
  snapshot: TreeId;
  changes: FileChange[];
  contract: Contract;
  /** Approval names `hash` and `snapshot`. */
  approval: {
    hash: string;
    snapshot: TreeId;
    approved: boolean;
    /** Null until the contract is drafted. */
    preview: Preview | null;
    reviews: ReviewView[];
    /** Files in the contract's scope that changed since `snapshot`; known only to a fresh `inspect`. */
    outdated: string[];
    /** What it allows beyond the contract that was approved before it. */
    widened: string[];
  };

  seats: SeatView[];
  usage: Usage;
  /** About `approval.snapshot`. */
  anchors: Brief['anchors'];
  /** Open ones first, then worst first. A finding with no seats was raised by code. */
  findings: Finding[];
  /** The ids of the findings that the workspace keeps, and so knows better how they stand. */
  kept_findings: string[];
  reviews: ReviewView[];
  /** In sentences. */
  ownership: Ownership;
  /** Changed files that the reviewers were not shown, and that keep a pass from being `ready`. */
  unseen_files: string[];
  /** How many grave findings of earlier runs no reviewer has called fixed. */
  unanswered_blockers: number;
  consensus: { agree: string[]; differ: string[] };
  mean_score: number | null;
  gate: GateView | null;
  hints: Hint[];
  tested_lines: TestedLines;
  probes: Probe[];
  /** Changed tests that wait for the user's acceptance. The diff is from `base.tree` to `snapshot`. */
  test_changes: { digest: string; paths: string[] } | null;
  /** What happened to each, those that most need reading first. */
  changed_tests: ChangedTestView[];
  /** What a pass rests on besides the evidence, as a sentence. */
  granted: string | null;
  /** What can be applied now. */
  candidate: CandidateView | null;
  /** What the writer has made and the user has not applied, oldest first. */
  attempts: AttemptView[];
  wanted: WantedView | null;
  /** What the user has sent attempts back with. Every later attempt and review is told. */
  standing_notes: string[];
  undone: { restored: string[]; left: string[] } | null;
  /** The files that the run has written to the workspace and can undo. */
  applied: string[];
  rounds: RoundView[];
  timeline: StepRecord[];
}
