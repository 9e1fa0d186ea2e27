/** What a toolchain can tell of a file from its path. */
export interface FileKinds {
  /** The extensions of its source, without the dot. */
  source: string[];
  /** Names that mark a package's folder, and those that pin its dependencies. */
  manifests?: string[];
  locks?: string[];
  /** Further names that show a project's folder, although it is no package. */
  marks?: string[];
  /** Lock files that running the tests may create. */
  madeLocks?: string[];
  /** Names that projects often ignore, although they decide which dependencies are used. Locks count too. */
  carried?: string[];

  /** Files that steer a runner, and those that hold such settings among others. */
  settings?: RegExp;
  mixed?: RegExp;
  /** Names that nothing but a test has, and those that runners collect but a program's modules can have too. */
  tests?: RegExp;
  likelyTests?: RegExp;
  /** What only ever serves tests, and the part of that which may also name further files to load. */
  support?: RegExp;
  plugins?: RegExp;
  /** What such paths hold, if it is not "test", "spec", "mock", "fixture", "snap" or "setup". */
  testWords?: RegExp;
  /** Whatever its folders are called. */
  isCode?(path: string): boolean;
  /** For a source file in a folder of tests. Without this, each that is no helper does. */
  holdsTests?(path: string): boolean;
  /** A file of any name is a test if it calls for one at its top level. */
  testsByContent?: boolean;
  /** The start of a new path that would stand in for a test library. */
  shadows?: RegExp;
  /** Where a new test goes: beside its source, and in a folder when the project has none yet. */
  newTests?(extension: string): { beside: string[]; folders: string[] };

  /** Globs of the names of installed dependencies, and what an installer leaves inside such a folder. */
  installed?: string[];
  installMarks?: string[];
  /** Folders that are such only when git ignores them, each with any path from there that must exist too. */
  installedIfIgnored?: string[];
  /** Names that tools write as they run: anywhere, and among the dependencies. */
  caches?: RegExp;
  toolCaches?: RegExp;
  /** For a folder whose name could also be someone's source. `has` looks on the disk, from the root. */
  generated?(folder: string, has: (...parts: string[]) => boolean): 'dependency' | 'cache' | null;
  /** Which files are built from which. */
  builds?: { from: RegExp; to: RegExp }[];
}

/** Matches a path whose last part is one of these patterns. */
export const named = (...names: string[]): RegExp => new RegExp(`(^|/)(${names.join('|')})$`);

/** Matches nothing when there is no pattern. */
export const anyOf = (...patterns: (RegExp | undefined)[]): RegExp =>
  new RegExp(patterns.flatMap((pattern) => pattern?.source ?? []).join('|') || '(?!)');
