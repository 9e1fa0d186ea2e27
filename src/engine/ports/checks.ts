import type { CommandResult, Hint, Split } from '../../core/check-run';
import type { CheckRules } from '../../core/contract';
import type { FileChange, TreeId } from '../../core/snapshot';
import type { Trees } from './workspace';

export interface CommandsRequest {
  /** The repository's root, or a copy's. Test files are named relative to it. */
  root: string;
  /** Where the commands run, relative to the root. */
  folder: string;
  env: Record<string, string>;
  rules: CheckRules;
  /** Run the set-up commands first. */
  setUp: boolean;
  only: string[] | null;
  testsOnly: boolean;
  /** Milliseconds since the epoch. */
  deadline: number;
  /** Confine writes to the root and temporary files, and the network to its own loopback and these ports. */
  confine: { ports: number[] } | null;
}

/** A result whose bounded output has yet to be redacted and stored. */
export type CommandOutcome = Omit<CommandResult, 'log'> & { output: string };

export interface ChangeRequest {
  trees: Trees;
  folder: string;
  base: TreeId;
  snapshot: TreeId;
  changes: FileChange[];
  rules: CheckRules;
}

export interface Checks {
  /** Runs set-up, build and check commands in order. A failed set-up or build ends the list. */
  run(request: CommandsRequest): Promise<CommandOutcome[]>;
  /** Runs one command that is not a check, such as a repair step. */
  runCommand(
    command: string,
    request: Pick<CommandsRequest, 'root' | 'folder' | 'env' | 'deadline' | 'confine'>,
  ): Promise<CommandOutcome>;
  split(request: ChangeRequest): Promise<Split>;
  hints(request: ChangeRequest, split: Split): Promise<Hint[]>;
  /** By its path alone. `mixed` files, such as package.json, hold runner settings among others. */
  classify(path: string, rules: CheckRules): 'code' | 'test' | 'support' | 'configuration' | 'mixed';
  /** Whether `classify` says `test`, quick enough for every file of a repository. */
  isTest(path: string, rules: CheckRules): boolean;
  /** Whether commands can be confined here, and by what or why not. */
  sandbox(): Promise<{ available: boolean; detail: string }>;
}
