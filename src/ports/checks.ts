import type { CheckRules } from '../core/contract';
import type { Risk } from '../core/contract/command-risks';
import type { Convention } from '../core/contract/scope';
import type { Explanation, Objection } from '../core/gate/changed-tests';
import type { CommandResult, Hint, Split, TestCase } from '../core/gate/check-run';
import type { Gap, MissingPackage } from '../core/gate/trace';
import type { Pin } from '../core/gate/line-record';
import type { FileChange, TreeId } from '../core/snapshot';
import type { Cache } from './journal';
import type { ChangedLines, PlannedMutant, Watch, WatchedFile } from './lines';
import type { Outside, Trees } from './workspace';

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
  watch?: Watch;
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

/** What the runners said of a change, and what lay around it. */
export interface Observed {
  split: Split;
  /** The tests that ran at the base, and all that were reported for the snapshot. */
  baseline: TestCase[];
  current: TestCase[];
  /** Some command gives only an exit code. */
  blind: boolean;
  /** The workspace's root, and where the snapshot was run. */
  root: string;
  place: 'workspace' | 'scratch';
  outside: Outside;
  /** The carried files that Panda found by trying, and for which no user has vouched. */
  mended: string[];
}

/** Changed source, and what seems to have been built from it. */
export interface Build {
  sources: string[];
  outputs: string[];
  /** Where the output is: in the tree (and changed along or not), among the ignored files, or among the dependencies. */
  kept: 'changed' | 'unchanged' | 'ignored' | 'installed';
  /** The tests are already known to need the output. */
  needed?: boolean;
  /** Nothing links the two, except that the output's origin is unknown. */
  guessed?: boolean;
}

export interface Accounts {
  /** The split made again, if the runners found tests in files that were taken for code. */
  split?: Split;
  gaps: Gap[];
  /** Changed test files that did not run, and those of which only breaking them can tell. */
  unrun: string[];
  perhapsUnrun: string[];
  builds: Build[];
  /** Packages that the change begins to import, and that no manifest asks for. */
  undeclared: { name: string; path: string }[];
  missing: MissingPackage[];
  /** Changed files whose new dependencies, or whose build, the base has to run with. */
  borrowed: string[];
}

/** What stands between a change and a pass, as far as the base's tests go. */
export interface Disputed {
  split: Split;
  objections: Objection[];
  /** Edited files of which the evidence says nothing. */
  unjudged: string[];
  /** The tests that pass under the change. */
  passing: TestCase[];
  /** Stands for what the change hides from git. */
  hidden: unknown;
}

export type Redact = (text: string) => Promise<string>;

export interface ImportsRequest extends Pick<ChangeRequest, 'trees' | 'folder' | 'rules'> {
  tree: TreeId;
  /** The test files that ran, where the runner names them. */
  ran: string[] | null;
}

export interface SelectedTests {
  files: string[];
  /** Those of them that changed, or that import a changed file themselves. */
  nearest: string[];
  /** How many test files the project has. */
  total: number;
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
  /** Traces each test to a file, and each changed test file to a run. */
  account(request: ChangeRequest, observed: Observed): Promise<Accounts>;
  /** Says what happened to each test. Its texts have yet to be redacted and cut. */
  explainTests(request: ChangeRequest, disputed: Disputed): Promise<Explanation>;
  /** Redacts pieces of these files as if they still stood in them. */
  quoterOf(request: ChangeRequest, paths: string[], redact: Redact): Promise<Redact>;
  weakenedTests(request: ChangeRequest, split: Split, redact: Redact): Promise<Hint[]>;
  /** The files to which the change adds conflict markers. */
  conflictMarkers(request: ChangeRequest): Promise<string[]>;
  /** By its path alone: an ignored file holds local settings or a version, comes from a compiler, or may be anything. */
  originOf(path: string): 'local' | 'compiled' | 'unknown';
  /** Which ignored files seem to have been built from the changed ones. Less suspicion is enough for `mended` ones. */
  builtFrom(changes: FileChange[], ignored: string[], mended: string[]): Build[];
  /** The project's own commands that may make these ignored files, the likeliest first. */
  makersOf(outputs: string[], request: Omit<ImportsRequest, 'ran'>): Promise<string[]>;
  /** Test files from which the change removed tests whose checks live on in others. */
  mergedTests(request: ChangeRequest, split: Split): Promise<string[]>;
  /** Source files that the tests' imports seem to name, the likeliest first. */
  importedSource(request: ImportsRequest): Promise<string[]>;
  /** The test files that the change can affect, by their imports. Null where that cannot be told. */
  selectTests(request: ChangeRequest, split: Split, cache: Cache): Promise<SelectedTests | null>;
  /** Equal for two texts of a file that differ only in comments and layout. */
  meaningOf(path: string, text: string): Promise<string>;
  /** A manifest, a lock file or a build file. */
  describesProject(path: string): boolean;
  /** Undefined for a file that is not source. */
  conventionOf(path: string): Convention | undefined;
  /** What the toolchains know of commands that deserve a warning. */
  readonly risks: Risk[];
  /** With `pinned`, those lines stand in for the change's. */
  changedLines(request: ChangeRequest, split: Split, pinned?: Pin): Promise<ChangedLines>;
  mutants(file: WatchedFile): Promise<PlannedMutant[]>;
  /** Each quotes its line, from the file as `redact` leaves it. */
  hints(request: ChangeRequest, split: Split, redact: Redact): Promise<Hint[]>;
  /** By its path alone. `mixed` files, such as manifests, hold runner settings among others. */
  classify(path: string, rules: CheckRules): 'code' | 'test' | 'support' | 'configuration' | 'mixed';
  /** Whether `classify` says `test`, quick enough for every file of a repository. */
  isTest(path: string, rules: CheckRules): boolean;
  /** Whether commands can be confined here, and by what or why not. */
  sandbox(): Promise<{ available: boolean; detail: string }>;
}
