import type { Contract, Plan, Subject } from '../core/contract';
import type { Target } from '../ports/workspace';

/** Flags, or their counterparts in the editor. They override the task file, which overrides the project's defaults. */
export interface RunOptions {
  testCommands?: string[];
  junitXml?: string[];
  timeoutSeconds?: number;
  privacyMode?: Contract['privacy_mode'];
  policy?: Contract['review']['policy'];
  threshold?: number;
  panelSize?: number;
  scoreThreshold?: number;
  axes?: string[];
  instructions?: string;
  tier?: 'fast' | 'balanced' | 'deep';
  /** Only these reviewers of the profile. */
  seats?: string[];
  kind?: NonNullable<Contract['kind']>;
  acceptTestChanges?: boolean;
  allowBaselineFailures?: boolean;
  allowWeakEvidence?: boolean;
  runReproductions?: boolean;
  probe?: boolean;
  noReview?: boolean;
  /** Nobody waits for the run, so it is stopped when somebody wants the workspace. */
  givesWay?: boolean;
  maxIterations?: number;
  /** True names the branch from the task; false overrides a configured default. */
  branch?: string | boolean;
  offline?: boolean;
  fresh?: boolean;
  /** Approves the contract unseen, and applying a change that passes. Says who or what did, for the record. */
  approvedBy?: string;
  /** Holds the run's journal and reports in place of the state directory. Absolute. */
  outputDir?: string;
  /** Files that the host will write the result to, which are no part of the change. Absolute. */
  outputFiles?: string[];
}

export type TaskSource =
  /** Panda researches and writes the change. */
  | { type: 'text'; text: string }
  /** The same, with the contract drafted from a plan. `consultation` is a run whose research and advice carry over. */
  | { type: 'plan'; plan: Plan; consultation?: string }
  /** A small contract that repairs these findings of an earlier run. */
  | { type: 'findings'; run: string; ids: string[] }
  /** A small contract that only adds tests, for lines that an earlier run found untested. `survivor` is an index. */
  | { type: 'tests'; run: string; path: string; line: number; survivor?: number }
  /** Absolute. */
  | { type: 'file'; path: string };

export type RunRequest = { options: RunOptions } & (
  | { workflow: 'consult'; subject: Subject; target: Target; task?: string }
  | {
      workflow: 'check';
      target: Extract<Target, { type: 'uncommitted' | 'branch' | 'pinned' | 'staged' | 'pushed' }>;
      task: string | null;
    }
  | { workflow: 'preflight'; task: TaskSource; base: string | null }
  /** With a preflight file, the task may be left out: the file names it. */
  | { workflow: 'run'; task: TaskSource | null; base: string | null; preflightFile: string | null }
);
