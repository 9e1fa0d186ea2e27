import type { LogReader, RawCase, Report } from './report';

export interface Runner {
  name: string;
  /** Tried on the program's name and its arguments, without wrappers. */
  command: RegExp;
  /** Whether it gives this test file a process, or a module registry, of its own. */
  isolates?(path: string): boolean;
  /** The files that an operand makes it treat as tests. Without this, operands are mere filters. */
  selects?(operand: string, words: string[]): string[];
  /** Patterns of lines that show a test of its, in a file of any name. */
  marks?: string[];
  /** For a runner whose reporter only logs its output. `places` are those that the reporter noted. */
  readLog?(root: string, places: Record<string, string>): LogReader;
  /** Panda's reporter takes the place of the project's own, which then write nothing. */
  replacesReporters?: boolean;
}

/** One command that is about to run. */
export interface Job {
  root: string;
  cwd: string;
  env: Record<string, string>;
  /** Where an attachment's files go, and where reporters leave their records. */
  hooks: string;
  reports: string;
  /** The only test files to run, relative to the root. */
  only: string[] | null;
  /** The words of each program that the command stands for, and the runners among them. */
  calls: string[][];
  runners: string[];
  /** The programs that it starts by a path, wrappers and interpreters included. Absolute. */
  programs: string[];
  /** Where those programs run. */
  folders: string[];
  /** The project writes JUnit reports of its own, whose place must not be overridden. */
  declaresReports: boolean;
  /** Notes the files that match now. The function that it returns lists those written since. */
  watch(patterns: string[]): Promise<() => Promise<string[]>>;
  readJunit(files: string[], runner: string, reading?: JunitReading): Promise<Report[]>;
}

export interface JunitReading {
  /** The folder that the report's paths start from, if it is not the command's. */
  cwd?: string;
  /** Restates a test, whose id then starts with its file. `scope` is its class, or else its suite. */
  adapt?(test: RawCase & { name: string }, scope: string): RawCase & { scope?: string };
}

export interface Attachment {
  /** The text of each file by its path in the hooks folder. */
  files?: Record<string, string>;
  /** Put first in variables that hold options, and in those that hold folders. The tests do not inherit them. */
  options?: Record<string, string>;
  paths?: Record<string, string>;
  env?: Record<string, string>;
  /** Programs that get this variable's part back when a script has assigned it outright. */
  interpreters?: { programs: string[]; variable: string };
  /** A program in whose place `PROGRAM.cjs` runs: for these subcommands, or always if there are none. */
  wrapped?: { program: string; subcommands: string[] };
  /** Only the files asked for will run, although no reporter will say so. */
  narrowed?: boolean;
  /** Reports beyond those that the reporters wrote. */
  collect?(output: string, reported: Report[]): Promise<Report[]>;
}

/** What its tools print. */
export interface Output {
  /** Lines that say that the work could not start, or could not get at the project or its dependencies. */
  cannotStart?: RegExp[];
  foundNothing?: RegExp;
  /** A line that says that coverage is below its floor, and the programs that report on coverage after a run. */
  floor?: { missed: RegExp; reporters?: RegExp };
  /** A compiler's complaint. It is global, and its first group is the file. */
  diagnostic?: RegExp;
  /** In the message of a file that did not load: a compiler refused it, and would again. */
  uncompiled?: RegExp;
  junit?: {
    /** The files that a class name may stand for. */
    files?(name: string, where: { cwd: string; report: string }): string[];
    line?(trace: string, file: string): number | null;
    /** The start of the message of a file that did not load. */
    unloaded?: RegExp;
  };
}
