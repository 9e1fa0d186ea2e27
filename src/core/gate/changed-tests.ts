import { z } from 'zod';
import { clipped } from '../wording';
import type { TestCase } from './check-run';

/** In the order of a list: what most needs reading comes first. */
export const changedTestKinds = [
  'weakened',
  'removed',
  'expectation_changed',
  'rewritten',
  'removed_with_code',
  'followed',
] as const;
export type ChangedTestKind = (typeof changedTestKinds)[number];

const changedTestSchema = z.object({
  id: z.string(),
  /** Its own title, without its file and groups. */
  name: z.string(),
  /** Where the edit is. For a test that is gone, the line is the base's. */
  path: z.string(),
  line: z.number(),
  kind: z.enum(changedTestKinds),
  before: z.string().nullable(),
  after: z.string().nullable(),
  /** What the new code gives where the old test expected `before`. */
  gives: z.string().nullable(),
  diff: z.string(),
  /** The runner's results that wait for this test to be accepted. With none, it is only shown. */
  results: z.array(z.string()),
  /** What an acceptance is bound to: the test's content, and the changed set-up that could steer it. */
  key: z.string(),
});
export type ChangedTest = z.infer<typeof changedTestSchema>;

export const explanationSchema = z.object({
  tests: z.array(changedTestSchema),
  /** Removed tests, each with the place of a passing one that is the same. */
  repeated: z.array(z.object({ id: z.string(), by: z.string() })),
});
export type Explanation = z.infer<typeof explanationSchema>;

/** A test of the base that no longer holds as it did. */
export interface Objection extends Pick<TestCase, 'id' | 'file' | 'line' | 'message'> {
  how: 'fails' | 'vanished' | 'skipped';
  /** It stands for a file or a command that failed before any test could, and `ofFile` for one file alone. */
  whole: boolean;
  ofFile: boolean;
}

const longestShown = 100;
const code = (text: string): string => `\`${clipped(text.replace(/^`|`$/g, '"'), longestShown)}\``;

type Values = Pick<ChangedTest, 'before' | 'after' | 'gives'>;

/** Long values begin a little before the place where they differ, and are cut. */
export function nearDifference({ before, after, gives }: Values): Values {
  let shared = 0;
  while (before && after && shared < before.length && before[shared] === after[shared]) shared++;
  const skipped = shared > longestShown * 0.6 ? (before ?? '').slice(0, shared - 20) : '';
  const near = (text: string | null): string | null =>
    text &&
    clipped(
      skipped && text.slice(1).startsWith(skipped.slice(1)) ? `…${text.slice(skipped.length)}` : text,
      3 * longestShown,
    );
  return { before: near(before), after: near(after), gives: near(gives) };
}

type Edit = Pick<ChangedTest, 'before' | 'after'>;

function editOf({ before, after }: Edit): string {
  if (before === null) return `${code(after ?? '')} was added`;
  return after === null ? `${code(before)} is gone` : `${code(before)} became ${code(after)}`;
}

export const weakeningOf = (edit: Edit): string =>
  (edit.before ?? edit.after) === null ? 'it is now skipped' : editOf(edit);

type Told = Pick<ChangedTest, 'kind' | 'before' | 'after' | 'gives'>;

/** What happened, to follow a test's name. Every host and format uses these words. */
export function whatHappened(test: Told): string {
  const { kind, before, after, gives } = test;
  const [was, is] = [before, after].map((text) => (text === null ? 'nothing' : code(text))) as [
    string,
    string,
  ];
  switch (kind) {
    case 'weakened':
      return `checks less: ${weakeningOf(test)}`;
    case 'expectation_changed': {
      const bare = (text: string | null): string => (text ?? '').replace(/^["'`]|["'`]$/g, '');
      if (gives === null) return `expected ${was}, and now expects ${is}`;
      return bare(gives) === bare(after)
        ? `expected ${was}, and now expects ${is}, which the code gives`
        : `expected ${was}, and now expects ${is}; the code gives ${code(gives)}`;
    }
    case 'removed':
      return 'is gone';
    case 'removed_with_code':
      return before === null
        ? 'is gone, and would fail now that source has been taken out'
        : `was removed along with ${was}`;
    case 'followed':
      return before === null ? 'follows the source' : `follows the source from ${was} to ${is}`;
    case 'rewritten':
      return before === after ? 'was rewritten' : `was rewritten: ${editOf(test)}`;
  }
}

export const sentenceOf = (test: Told & { name: string }): string =>
  `"${clipped(test.name, 100)}" ${whatHappened(test)}`;
