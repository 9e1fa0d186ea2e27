// How a toolchain finds out which changed statements the tests run.
import type { Sighting, Statement, WatchedFile } from '../ports/lines';
import type { Attachment, Job } from './runner';
import type { Node } from './syntax';

export interface Coverage {
  /** All that can be said to run or not. */
  statements(root: Node): Node[];
  /** How the language spells what a mutant needs. */
  mutation: {
    false: string;
    /** The condition, made false. It still names what it named, since an unused name may not compile. */
    never(condition: string): string;
    /** What stands where a statement is left out. */
    nothing: string;
    /** A value that any function may return, if there is one. */
    noValue?: string;
  };
  /** Records, in `folder`, what runs during a check that is made anyway. */
  attach?(files: WatchedFile[], folder: string, job: Job): Attachment;
  /**
   * Where the runtime offers nothing: the file's text with code before each statement that reports it, for a run of
   * its own in the scratch copy. Lines keep their numbers.
   */
  mark?(file: WatchedFile, index: number): string;
  /** One for each file, or null if nothing was recorded. `reported` are the test files that the command ran. */
  read(files: WatchedFile[], folder: string, job: Job, reported: string[]): Promise<Sighting[] | null>;
}

/** The statement whose own lines include this one. */
export const statementAt = ({ statements }: WatchedFile, line: number): Statement | undefined =>
  statements.find((statement) => statement.line <= line && line <= statement.last);
