import { digest } from '../core/digest';
import type { JudgedTest } from '../core/gate/acceptance';
import { whatHappened, type ChangedTestKind } from '../core/gate/changed-tests';
import { clipped, count, listed } from '../core/wording';
import type { ChangedTestView, ReviewView } from './run-view';

export const kindTitles: Record<ChangedTestKind, string> = {
  weakened: 'Weakened',
  removed: 'Removed',
  expectation_changed: 'Expects something else',
  rewritten: 'Rewritten',
  removed_with_code: 'Removed with its code',
  followed: 'Follows the source',
};

export function changedTestViews(tests: JudgedTest[], reviews: ReviewView[]): ChangedTestView[] {
  // With nothing to show of how they changed, two tests are not known to be alike.
  const wayOf = ({ kind, before, after, gives, key, results }: JudgedTest): string =>
    before === null && after === null
      ? key
      : JSON.stringify([kind, before, after, gives, results.length > 0]);
  const members = new Map<string, string[]>();
  for (const test of tests) members.set(wayOf(test), [...(members.get(wayOf(test)) ?? []), test.key]);
  const rows = new Map([...members].map(([way, keys]) => [way, digest(keys).slice(0, 6)]));
  return tests.map((judged) => {
    const { results, ...test } = judged;
    return {
      ...test,
      needs_acceptance: results.length > 0 && !test.accepted,
      summary: whatHappened(test),
      row: rows.get(wayOf(judged)) ?? '',
      opinions: reviews.flatMap(({ label, changed_tests = [] }) =>
        changed_tests.flatMap(({ key, asked_for, why }) =>
          key === test.key ? [{ reviewer: label, asked_for, why }] : [],
        ),
      ),
    };
  });
}

/** Tests that changed in the same way, which are read and accepted together. */
export interface TestRow extends Pick<
  ChangedTestView,
  'row' | 'kind' | 'path' | 'line' | 'diff' | 'needs_acceptance' | 'accepted'
> {
  title: string;
  sentence: string;
  /** The reviewers' opinions, in sentences. */
  advice: string[];
  keys: string[];
}

export function testRows(tests: ChangedTestView[]): TestRow[] {
  const groups = new Map<string, ChangedTestView[]>();
  for (const test of tests)
    groups.set(`${test.row} ${test.accepted}`, [...(groups.get(`${test.row} ${test.accepted}`) ?? []), test]);
  return [...groups.values()].flatMap((group) => {
    const [first] = group;
    if (!first) return [];
    const { row, kind, path, line, diff, needs_acceptance, accepted, summary } = first;
    const names = listed(
      group.map(({ name }) => `"${clipped(name, 100)}"`),
      3,
    );
    const opinions = group.flatMap((test) => test.opinions);
    // Where a reviewer differs over the tests of a row, the doubt is what to show.
    const advice = [...new Set(opinions.map(({ reviewer }) => reviewer))].flatMap((name) => {
      const own = opinions.filter(({ reviewer }) => reviewer === name);
      const shown = own.find(({ asked_for }) => !asked_for) ?? own[0];
      return shown ? `${name}: ${shown.asked_for ? 'asked for' : 'not asked for'}. ${shown.why}`.trim() : [];
    });
    const sentence =
      group.length === 1
        ? `${names} ${summary}.`
        : `Each of ${count(group.length, 'test')} ${summary}: ${names}.`;
    return {
      row,
      kind,
      path,
      line,
      diff,
      needs_acceptance,
      accepted,
      title: kindTitles[kind],
      sentence,
      advice,
      keys: group.map(({ key }) => key),
    };
  });
}

export const standingOf = ({
  needs_acceptance,
  accepted,
}: Pick<TestRow, 'needs_acceptance' | 'accepted'>): string =>
  needs_acceptance ? 'not accepted' : accepted ? 'accepted' : 'needs no answer';
