import type { Risk } from '../core/contract/command-risks';
import type { TestCase } from '../core/gate/check-run';
import type { Trees } from '../ports/workspace';
import type { Commands, Reach } from './commands';
import type { Coverage } from './coverage';
import type { Divider } from './divider';
import type { FileKinds } from './file-kinds';
import type { HintRules } from './hint-rules';
import type { Composition, TreeProject } from './project';
import type { Relocation } from './relocation';
import type { Attachment, Job, Output, Runner } from './runner';
import type { Selection } from './selection';
import type { Site } from './site';
import type { Outline, Syntax } from './syntax';

/** All that Panda knows of a language and its runners. Only `files` is needed to begin with. */
export interface Toolchain {
  files: FileKinds;
  /** The commands that the project's manifests imply. They name by absolute path only what a copy does not get. */
  detect?(site: Site): Promise<Detected>;
  /** The same, asked only if no toolchain has found a command. */
  detectOtherwise?(site: Site): Promise<Detected>;
  /** Whether the commands of its own that were found in a folder above pass this project over. */
  standsApart?(site: Site): Promise<boolean>;
  commands?: Commands;
  risks?: Risk[];
  runners?: Runner[];
  /** Makes its runners report each test, however deep in scripts they start. Asked for every command. */
  attach?(job: Job): Attachment | Promise<Attachment>;
  output?: Output;
  variables?: Variables;
  syntax?: Syntax;
  modules?: Modules;
  selection?: Selection;
  inlineTests?: InlineTests;
  setUp?: SetUp;
  /** For a language whose dependencies are installed ahead, and not resolved for each tree as it is built. */
  dependencies?: Dependencies;
  copy?: CopyRules;
  missing?: Missing;
  hints?: HintRules;
  coverage?: Coverage;
  staticChecks?: StaticChecks;
}

/** How its runtime says that an import cannot be found. */
export interface Missing {
  /** The first group that matches is what was imported. */
  pattern: RegExp;
  /** The package that an import lies in. */
  packageOf(specifier: string): string;
  /** An environment under the folder that has the package, although the checks did not use it. */
  installedIn?(name: string, folder: string): Promise<string | null>;
}

export interface StaticChecks {
  /** `tests` are the project's test commands. A check is left out if one chosen before it runs the program `unless`. */
  declared(site: Site, tests: string[]): Promise<{ command: string; unless?: string }[]>;
  /** Calls that rewrite source or never end, beyond those with a flag such as `--fix`. */
  writers?: RegExp[];
}

export type Detected = Partial<
  Record<'commands' | 'build_commands' | 'setup_commands' | 'static_commands', string[]>
>;

export interface Variables {
  /** Left by whatever started Panda, and kept from checks. */
  inherited?: RegExp;
  /** Set for every check. */
  unattended?: Record<string, string>;
  /** These decide what is imported, so a copy never keeps a place in the workspace in them. */
  searchPaths?: string[];
  /** The user's caches: by variable those that its tools must write to, and those that they only read. */
  caches?(env: Record<string, string>, home: string): { written?: Record<string, string>; read?: string[] };
}

/** How its files name each other. Without this, they do so by a path in quotation marks. */
export interface Modules {
  /** A module is a folder, whatever its files are called. */
  areFolders?: boolean;
  /** The file that stands for its folder, without its extension. */
  entry?: string;
  /** The file that a test reaches by its package's name, which no path shows. Without its extension. */
  packageRoot?: string;
  /** Whether the lines of another file that mention the module's name refer to it. */
  refersTo?(
    module: string,
    user: { path: string; lines: string[]; outline: () => Promise<Outline | null> },
  ): Promise<boolean>;
  isBuiltIn?(specifier: string): boolean;
  /** Part of a package that others import, whatever it is called. */
  isPublished?(path: string, project: TreeProject): boolean;
  /** Other names that a file may go by in the project. */
  spellings?(name: string): string[];
}

/** How to tell its test set-up from its code, beyond the names of files. */
export interface SetUp {
  /** For a file that holds runner settings among others. `reaches` are what the commands stand for on each side. */
  dividerFor?(path: string, reaches: Reach[]): Divider | null;
  /** Where the file's content or place settles what it is. */
  kindOf?(path: string, project: TreeProject): Promise<'code' | 'test' | 'support' | null>;
  /** Flags whose value is a file that a runner loads, and flags whose value is no file at all. */
  loadingFlags?: RegExp;
  valueFlags?: RegExp;
  /** Keys of settings whose values a runner loads, and keys whose values select tests. */
  loadingKeys?: string[];
  selectingKeys?: string[];
  /** The files that such a value may stand for. */
  candidates?(name: string): string[];
  /** Further patterns of test files, from the commands' words and the settings' text. */
  selectedBy?(settings: string): string[];
  /** Whether one of these changed test files could affect another file's result, although its runner isolates them. */
  entangles?(files: string[], side: Side): Promise<boolean>;
  /** Completes a tree of one side's code and the other's tests. */
  complete?(composition: Composition): Promise<void>;
  /** Changes that lead the tests away from an edited file, each with the manifest that does it. */
  diversions?(change: Sides): Promise<{ manifest: string; message: string }[]>;
}

export interface Side {
  trees: Trees;
  project: TreeProject;
  isBase: boolean;
  /** The commands' words and the settings' text. */
  settings: string;
  /** Whether another file refers to any of these. */
  areUsed(files: string[]): Promise<boolean>;
  outline(path: string): Promise<Outline | null>;
}

export interface Sides {
  trees: Trees;
  base: TreeProject;
  snapshot: TreeProject;
  edited: string[];
  isCode(path: string): boolean;
}

export interface Copy extends Relocation {
  /** A folder beside the copy, for files of Panda's own. */
  slot: string;
  /** Where commands run, relative to the root. */
  folder: string;
  /** The tree's files, sorted. */
  paths: readonly string[];
}

/** One folder of a project whose tests need ignored files. */
export interface MakerSite {
  project: TreeProject;
  folder: string;
  outputs: string[];
  /** The checks' own, which show the interpreter or package manager in use. */
  commands: string[];
  /** Whether a script or target of this name generates or builds. */
  isTask(name: string): boolean;
  /** Files, relative to the folder, that have such a name and mention an output. */
  scripts: string[];
}

export interface CopyRules {
  /** Commands that may make the outputs when run in the folder, and that write nowhere else. */
  makers?(site: MakerSite): string[] | Promise<string[]>;
  /** Files among the dependencies where an installer writes the project's absolute path. */
  installRecords?: RegExp;
  /** Makes such a file work once it names the copy. */
  mendRecord?(text: string, root: string): string;
  /** For a dependency that is one file and names other folders by relative paths: its text in the copy. */
  moved?: { files: RegExp; rewrite(text: string, file: string, relocation: Relocation): string };
  /** Manifests that may name folders beside the workspace, and the paths that one implies without naming them. */
  manifests?: RegExp;
  impliedPaths?(path: string, text: string): string[];
  /** Folders that outlive the cleaning of the copy. */
  kept?(copy: Copy): string[];
  /** Makes the copy run its own source. Returns the variables for that; `env` has those that checks would get. */
  relocate?(copy: Copy, env: NodeJS.ProcessEnv): Promise<Record<string, string>>;
}

/** Tests that stand inside source files. */
export interface InlineTests {
  /** Patterns of lines that show such a test. */
  marks: string[];
  /** By the commands' words and the runners' settings. */
  areCollected(settings: string): boolean;
  dividerFor(path: string): Divider | null;
  /** For a file that is not source, the pattern of a line by which source would take its examples in as tests. */
  inclusionOf?(path: string, text: string): string | null;
  /** Whether the change may have edited one of these tests of the file where the divider does not look. */
  missesEdit(file: { path: string; before: string; after: string }, tests: TestCase[]): Promise<boolean>;
}

/** The workspace's root, and its folders of installed dependencies. */
export interface Installation {
  root: string;
  installed: string[];
}

export interface Dependencies {
  /** For a manifest or a lock file, how to read what it asks for. What has no name of its own goes under "". */
  declaredIn(path: string): ((text: string) => [name: string, wanted: string][]) | null;
  /** What people call the places that its libraries come from. */
  registries?: string[];
  /** A command that installs exactly what a tree asks for. */
  installer: RegExp;
  /** The installed version, if it is not the one that is asked for. */
  otherVersion?(
    asked: { name: string; wanted: string; manifest: string },
    where: Installation,
  ): Promise<string | null>;
  /** The installed package behind an import, unless another installed package requires it. */
  strayPackage?(
    specifier: string,
    importer: string,
    where: Installation,
  ): Promise<{ name: string; path: string } | null>;
  /** A copy of the project's own file among the dependencies. */
  installedCopy?(path: string, project: TreeProject, where: Installation): Promise<string | null>;
}
