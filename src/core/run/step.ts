import type { Reviewer } from '../contract';
import type { Finding } from '../findings/finding';
import type { ChangedTest, Objection } from '../gate/changed-tests';
import type { CheckRequest, CheckRun } from '../gate/check-run';
import type { Reason, Status } from '../reasons';
import type { TreeId } from '../snapshot';
import type { Wait } from './events';

/** Work that `decide` asks for. Each step must end by recording the event named beside it. */
export type Step =
  /** `plan_checked` */
  | { type: 'check_plan' }
  /** `research_finished` */
  | { type: 'research' }
  /** `contract_drafted` */
  | { type: 'draft' }
  /** `review_finished`, about the contract's hash */
  | { type: 'review_contract'; reviewer: Reviewer }
  /** `contract_approved` */
  | { type: 'approve'; by: string }
  /** `copy_proved` */
  | { type: 'prove_copy' }
  /** `write_finished` or `write_failed` */
  | {
      type: 'write';
      cycle: number;
      from: TreeId;
      /** Empty for a first draft. */
      reasons: Reason[];
      /** The findings to repair. A reproduced one brings its test, which the repair may not edit. */
      findings: Finding[];
      /** The runs behind the reasons, for their failures and output. */
      checks: CheckRun[];
      /** From the user, or from reviewers who asked for changes. */
      notes: string[];
    }
  /** `change_measured` */
  | { type: 'measure'; snapshot: TreeId }
  /** `check_finished`. With `again`, an earlier result of the same request is replaced. */
  | { type: 'check'; request: CheckRequest; again?: true }
  /** `tests_traced` */
  | { type: 'trace'; request: CheckRequest }
  /** `tests_explained`. `unjudged` are edited files of which the evidence says nothing. */
  | { type: 'explain_tests'; key: string; request: CheckRequest; objections: Objection[]; unjudged: string[] }
  /** `static_checks_finished` */
  | { type: 'static_checks'; snapshot: TreeId }
  /** `new_tests_tried` */
  | { type: 'try_new_tests'; snapshot: TreeId; place: CheckRequest['place'] }
  /** `lines_marked` */
  | { type: 'mark_lines'; snapshot: TreeId }
  /** `probe_finished` */
  | { type: 'probe'; snapshot: TreeId }
  /** `review_finished`, about the contract's subject at the snapshot */
  | {
      type: 'review';
      snapshot: TreeId;
      reviewer: Reviewer;
      cycle: number;
      /** Earlier findings, of each of which the reviewer must say whether it is fixed. */
      open: Finding[];
      /** The new code under the new tests; null in a consultation and for an untried candidate. */
      checks: CheckRun | null;
      /** What the gate found, in sentences: the red proof, tolerated failures, accepted tests. */
      gate_notes: string[];
      /** Of each, the reviewer is asked whether the task calls for it. */
      changed_tests?: ChangedTest[];
    }
  /** One `claim_checked` for each finding */
  | { type: 'falsify'; snapshot: TreeId; findings: Finding[] }
  /** `reproduction_finished` */
  | { type: 'reproduce'; snapshot: TreeId; finding: Finding }
  /** `apply_finished` or `apply_failed`. `from` is the snapshot that the workspace is taken to hold. */
  | { type: 'apply'; candidate: TreeId; from: TreeId; kept: TreeId }
  /** `workspace_observed` */
  | { type: 'observe'; snapshot: TreeId }
  /** `branch_committed` or `branch_failed` */
  | { type: 'commit'; branch: string; snapshot: TreeId };

export type StepOf<Type extends Step['type']> = Extract<Step, { type: Type }>;

export type Decision =
  | { type: 'run'; steps: Step[] }
  | { type: 'wait'; on: Wait; reasons: Reason[] }
  | { type: 'finish'; status: Status; reasons: Reason[] };
