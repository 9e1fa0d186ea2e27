import type { Project } from './project';
import type { Runner } from './runner';

/** How to read a toolchain's programs in a command. Patterns are tried on the program's name and its arguments. */
export interface Commands {
  /** Programs that check or build, and run no test. */
  plain?: RegExp[];
  /** Programs, or pairs of words, that run the rest of their arguments; and their flags that take a value. */
  wrappers?: RegExp;
  wrapperValues?: RegExp;
  /** The command inside an interpreter's call, or null. */
  unwrap?(program: string, words: string[]): string[] | null;
  /** Programs whose first operand is a script. */
  interpreters?: RegExp;
  /** Runners that give Panda only an exit code. */
  testWords?: string[];
  /** Scripts that only start a tool, and are not worth following. */
  launchers?: RegExp;
  /** Follows a call that stands for other commands. False if this is none. */
  follow?(words: string[], folder: string, trail: Trail): Promise<boolean>;
}

export interface Trail {
  project: Project;
  reach: Reach;
  follow(script: string, folder: string): Promise<void>;
}

export interface Invocation {
  /** Without wrappers: the program that does the work and its arguments. */
  words: string[];
  /** As written. */
  written: string[];
  folder: string;
  runner: Runner | null;
  plain: boolean;
}

/** What commands stand for, followed through scripts of any kind. */
export interface Reach {
  invocations: Invocation[];
  /** Script names by manifest. */
  scripts: Map<string, Set<string>>;
  /** Target lists by build file; an empty list is the default target. */
  targets: Map<string, string[][]>;
  shellScripts: Set<string>;
  /** Those of them that another reads in for their functions. They may be the program as well as a harness. */
  libraries: Set<string>;
}
