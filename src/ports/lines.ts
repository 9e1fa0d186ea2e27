import type { Mutant } from '../core/gate/line-record';

/** A statement that the change adds or edits. Only the first on its line is listed. */
export interface Statement {
  /** Where it starts, and the last line before any statement inside it. */
  line: number;
  column: number;
  last: number;
  /** Those of its lines that changed. */
  changed: number[];
  /** Offsets in the file's text. */
  start: number;
  end: number;
  /** The kind of node that holds it. */
  holder: string;
  /** No other statement lies between this one and the one listed before it. */
  adjoins: boolean;
}

export interface WatchedFile {
  path: string;
  text: string;
  statements: Statement[];
}

/** What one command showed of one file. Lines are the first lines of statements. */
export interface Sighting {
  path: string;
  /** With the test file that was running, where that is known. */
  ran: { line: number; test: string | null }[];
  /** Statements for which the compiler made no code. */
  absent?: number[];
  /** Why more may have run than was seen. */
  doubt?: string;
}

/** The files to watch during a run, and where to tell what was seen. */
export interface Watch {
  files: WatchedFile[];
  saw(sightings: Sighting[]): void;
}

export interface ChangedLines {
  /** Watched during the check itself. */
  watched: WatchedFile[];
  /** These need a run of their own, with `markedText` in their place. */
  marked: (WatchedFile & { markedText: string })[];
  unmeasured: { path: string; why: string }[];
}

export interface PlannedMutant extends Mutant {
  /** The line that stands for its statement. */
  statement: number;
  /** Lower is likelier to survive. */
  rank: number;
  /** What runs as a module loads can matter to tests that never reach it themselves. */
  inFunction: boolean;
}
