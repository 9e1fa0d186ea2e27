import type { TestCase } from '../core/check-run';
import type { Divider } from './divider';
import type { TreeProject } from './project';
import type { Syntax } from './syntax';

/** All that Panda knows of a language and its runners. */
export interface Toolchain {
  files: FileKinds;
  syntax?: Syntax;
  inlineTests?: InlineTests;
  /** For a language whose dependencies are installed ahead, and not resolved for each tree as it is built. */
  dependencies?: Dependencies;
}

export interface FileKinds {
  /** The extensions of its source, without the dot. */
  source: string[];
  /** Which files are built from which. The built one is in the same package, or has the source's name. */
  builds?: { from: RegExp; to: RegExp }[];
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
  /** A command that installs exactly what a tree asks for. */
  installer: RegExp;
  /** The installed version, if it is not the one that is asked for. */
  otherVersion?(
    asked: { name: string; wanted: string; manifest: string },
    where: Installation,
  ): Promise<string | null>;
  /** A copy of the project's own file among the dependencies. */
  installedCopy?(path: string, project: TreeProject, where: Installation): Promise<string | null>;
}
