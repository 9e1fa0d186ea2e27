import type { Contract } from '../core/contract';
import type { ContractEdit } from '../core/contract/preview';
import type { Tracked } from '../core/findings/tracked';
import type { Redacted } from '../core/secrets';
import type { TreeId } from '../core/snapshot';
import type { Override, Trees } from '../ports/workspace';
import type { RunSummary, RunView } from '../views/run-view';
import type { RunOptions, RunRequest } from './request';
import type { Diagnosis } from './seat-test';

/** What only the user can say to a run. After any of these, `advance` carries on from there. */
export type UserAction = Answer & Pick<InspectOptions, 'attempt'>;

type Answer =
  /** Remembered for this workspace and these destinations. */
  | { type: 'consent' }
  | { type: 'edit_contract'; edit: ContractEdit }
  /**
   * Names the hash and snapshot that were on screen. Refused if the contract or a file in its scope has changed,
   * unless the approval was given `unseen`, in advance, for whatever the workspace holds.
   */
  | { type: 'approve'; hash: string; snapshot: TreeId; apply: boolean; by: string; unseen?: boolean }
  /** Moves an unapproved contract to the workspace as it is now. */
  | { type: 'refresh_contract' }
  /** Applies the candidate; `overrides` take back the files or hunks that the user rejected. */
  | { type: 'apply'; candidate: TreeId; overrides?: Override[] }
  | { type: 'send_back'; candidate: TreeId; note: string }
  /** The last attempt went beyond the contract: asks for approval of one that allows it, or has it written again. */
  | { type: 'widen' }
  | { type: 'keep_within' }
  /** Names the digest of the changed tests that were on screen. */
  | { type: 'accept_tests'; digest: string }
  /** Single tests, by their ids or keys. Both kinds are remembered for this workspace. */
  | { type: 'accept_each'; tests: string[] }
  | { type: 'accept_flaky_tests' }
  | { type: 'accept_baseline_failures' }
  /** Remembered for this workspace. */
  | { type: 'waive_weak_evidence' }
  /** Both are remembered for this workspace. */
  | { type: 'dismiss'; finding: string; reason: string }
  | { type: 'reopen'; finding: string }
  | { type: 'reproduce'; finding: string }
  | { type: 'probe' }
  /** Gives failed seats and timed-out checks another try, and judges the workspace anew if it has changed. */
  | { type: 'resume' };

export interface InspectOptions {
  /** Also looks at the workspace: a verdict may turn stale, an open contract outdated. */
  fresh?: boolean;
  /** The caller has begun to advance the run, which may not hold its journal yet. */
  starting?: boolean;
  /** The attempt whose diff, tests and reviews are meant, by its number. The best by default. */
  attempt?: number;
}

export interface AdvanceOptions {
  /** Stops the run at once. It can be resumed. */
  signal?: AbortSignal;
  /** After every event. The view is built only when the function is called. */
  onChange?: (view: () => RunView) => void;
  /** After every event, the labels of the steps under way. Far cheaper than a view. */
  onSteps?: (labels: string[]) => void;
}

export interface ProjectProof {
  /** The commands run, in the workspace and in a copy of it. */
  proved: boolean;
  diagnoses: Diagnosis[];
  /** The project's settings file from the root, and what of the findings it lacks. */
  file: string;
  settings: Record<string, string[]>;
}

/** A run's id, a unique prefix of it, or its output folder. Null is the latest run. */
export type RunRef = string | { directory: string } | null;

/** One workspace, for every host. Bad input rejects with an InputError and changes nothing. */
export interface Panda {
  readonly root: string;
  readonly folder: string;
  /** Changes when any host starts, waits in or ends a run of this workspace. */
  readonly runsDirectory: string;
  /** Reads the snapshots that views name. */
  readonly trees: Trees;

  /** Finds the commands that a check would use, and tries them. It records no run. */
  proveProject(
    given: Pick<RunOptions, 'testCommands' | 'junitXml'>,
    options?: AdvanceOptions,
  ): Promise<ProjectProof>;
  saveSettings(settings: ProjectProof['settings']): Promise<void>;

  /** The seats that a request would send code to and the user has not yet agreed to. */
  needsConsent(request: RunRequest): Promise<Contract['seats']>;
  /**
   * Records a new run without starting any work. Where consent is lacking, `askConsent` resolves to give it and
   * rejects to refuse; without it the run will wait for consent.
   */
  create(request: RunRequest, askConsent?: (seats: Contract['seats']) => Promise<void>): Promise<RunView>;
  /** Forgets a run that was never advanced, or one that gives way. */
  discard(run: RunRef): Promise<void>;
  /** Works until the run waits, finishes or is stopped. */
  advance(run: RunRef, options?: AdvanceOptions): Promise<RunView>;
  act(run: RunRef, action: UserAction): Promise<RunView>;
  /** Reads only. */
  inspect(run: RunRef, options?: InspectOptions): Promise<RunView>;
  /** Newest first. */
  runs(): Promise<RunSummary[]>;
  /** The findings of the branch that is checked out, whichever run raised them. Open ones first, then worst first. */
  findings(): Promise<Tracked[]>;
  /** The files whose change may alter that list. */
  findingSources(): Promise<string[]>;
  /** The working files as they are now, and as they were last committed. */
  workingTree(): Promise<{ now: TreeId; committed: TreeId }>;
  /** Stops a run in any process. It can be resumed. */
  stop(run: RunRef): Promise<RunView>;
  /** Ends a run in any process for good. Rejecting a contract or a candidate is this. */
  abort(run: RunRef, reason: string): Promise<RunView>;
  /** Restores the files that still hold what the run wrote, and names those that it left. */
  undo(run: RunRef): Promise<{ restored: string[]; left: string[] }>;
  /** What is printed, saved or told to an agent passes this first. */
  redacted<Value>(value: Value): Promise<Redacted<Value>>;
  /** A command's output or a prompt, by the hash in a view. */
  blob(run: RunRef, hash: string): Promise<string>;
}
