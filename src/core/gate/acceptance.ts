import type { Judgement } from '../decide/judgement';
import { against, noted } from '../decide/judgement';
import { digest } from '../digest';
import { pathMatcher } from '../paths';
import type { Reason } from '../reasons';
import { listed } from '../wording';
import type { Outcome } from './test-results';
import { filesOf, ids } from './test-results';
import type { Trial } from './trial';
import type { Weakness } from './weak-evidence';

/** Changed tests that wait for the user. The digest binds their content and the tests that they affect. */
export interface Acceptance {
  digest: string;
  paths: string[];
}

interface Objections {
  /** With a gap, nothing shows that an edit to the set-up is harmless. */
  weak: Weakness;
  bySetUp: Reason[];
  byCode: Reason[];
  tests: Outcome[];
}

const everything = ['*', '**'];

/** Only the user can accept changed tests: in the contract by their paths, or later by their content. */
export function judgeAcceptance(
  { state, measure, baseline }: Trial,
  { weak, bySetUp, byCode, tests }: Objections,
): Judgement & { acceptance?: Acceptance } {
  const { setup_paths, test_files } = measure.split;
  const unread = weak.gaps.flatMap((gap) => gap.unread ?? []);
  const setUp = measure.changes.filter(({ path }) => setup_paths.includes(path) || unread.includes(path));
  const hadTests = measure.split.base_has_tests || baseline !== null;
  // A new file that holds no tests, such as a runner's plugin, can still steer the old ones.
  const existing = [
    ...setUp
      .filter(({ path, status }) => status !== 'added' || !test_files.includes(path))
      .map(({ path }) => path),
    // Where the copy differs from the workspace, any hidden file could be the cause.
    ...(state.copy_proof?.fault ? measure.hidden : (measure.hidden_setup?.paths ?? [])),
  ];
  const unchecked: Reason[] =
    weak.state !== 'complete' && bySetUp.length === 0 && existing.length > 0 && hadTests
      ? [
          {
            code: 'test_changes_unaccepted',
            message: `The evidence is too weak to judge the edits to the test set-up: ${listed(existing)}. Read them, then accept them (--accept-test-changes).`,
            paths: existing,
          },
        ]
      : [];
  const paths = existing.length > 0 ? existing : setUp.map(({ path }) => path);
  const edits = [...bySetUp.map((reason) => ({ ...reason, paths })), ...unchecked];
  if (edits.length + byCode.length === 0) return noted();

  const content = digest([
    setUp.map(({ path, object }) => [path, object]),
    measure.hidden,
    measure.hidden_setup?.tree ?? null,
    ids(tests).sort(),
  ]);
  const patterns = state.contract.accept.test_changes;
  const named = patterns.filter((pattern) => !everything.includes(pattern));
  const byContent = state.accepted.test_digests.includes(content);
  const editsAccepted =
    named.length < patterns.length || (paths.length > 0 && paths.every(pathMatcher(named)));
  // Accepting "all changed tests" says nothing of tests that the source stops. Those files must be named.
  const stopsAccepted = filesOf(tests)?.every(pathMatcher(named)) ?? false;

  const open = byContent ? [] : [...(editsAccepted ? [] : edits), ...(stopsAccepted ? [] : byCode)];
  if (open.length > 0) return { ...against(...open), acceptance: { digest: content, paths } };
  const affected = tests.length > 0 ? ` No longer held as at the base: ${listed(ids(tests), 20)}.` : '';
  const where = paths.length > 0 ? ` in ${listed(paths, 20)}` : '';
  const how = byContent ? 'after reading them' : 'in advance, by flag or contract';
  return noted(`Changed tests${where} were accepted ${how} (content ${content.slice(0, 12)}).${affected}`);
}
