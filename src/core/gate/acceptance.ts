import type { Judgement } from '../decide/judgement';
import { against, needs, noted } from '../decide/judgement';
import { digest } from '../digest';
import { pathMatcher } from '../paths';
import type { Reason } from '../reasons';
import type { StepOf } from '../run/step';
import { listed } from '../wording';
import { changedTestKinds, type ChangedTest, type Objection } from './changed-tests';
import type { Disputes } from './disputes';
import { disputed, editReasons, keeping, stoppedByCode } from './disputes';
import { checkOf } from './runs';
import type { Outcome } from './test-results';
import { filesOf, ids, isTest } from './test-results';
import type { Trial } from './trial';
import type { Weakness } from './weak-evidence';

/** Changed tests that wait for the user. The digest binds their content and the tests that they affect. */
export interface Acceptance {
  digest: string;
  paths: string[];
}

export interface JudgedTest extends ChangedTest {
  accepted: boolean;
}

export interface AcceptanceJudgement extends Judgement {
  acceptance?: Acceptance;
  /** What waits are edits to the tests, and no test that the source keeps from running. */
  isOfEdits?: boolean;
  changed?: JudgedTest[];
  /** How many changed tests hold only because the user accepted them. */
  granted?: number;
}

const everything = ['*', '**'];

/** Only the user can accept changed tests: in the contract by their paths, or later by their content. */
export function judgeAcceptance(trial: Trial, weak: Weakness, found: Disputes): AcceptanceJudgement {
  const { state, measure } = trial;
  const { setUp, existing, unjudged } = editedSetUp(trial, weak);
  const tests = disputed(found);
  const step = explaining(trial, found, unjudged);
  const isWorthTelling = measure.split.followed !== undefined && tests.length + existing.length > 0;
  const explanation = isWorthTelling ? state.explanations[step.key] : { tests: [], repeated: [] };
  if (!explanation) return needs(step);

  const content = digest([
    setUp.map(({ path, object }) => [path, object]),
    measure.hidden,
    measure.hidden_setup?.tree ?? null,
    ids(tests).sort(),
  ]);
  const paths = existing.length > 0 ? existing : setUp.map(({ path }) => path);
  const patterns = state.contract.accept.test_changes;
  const named = patterns.filter((pattern) => !everything.includes(pattern));
  const byContent = state.accepted.test_digests.includes(content);
  const editsAccepted =
    byContent || named.length < patterns.length || (paths.length > 0 && paths.every(pathMatcher(named)));
  // Accepting "all changed tests" says nothing of tests that the source stops. Those files must be named.
  const stopsAccepted = byContent || (filesOf(tests)?.every(pathMatcher(named)) ?? false);
  const stopped = new Set(ids([...found.byCode.vanished, ...found.byCode.skipped]));
  const isAcceptedWhole = (id: string): boolean => (stopped.has(id) ? stopsAccepted : editsAccepted);

  const keys = new Set(state.accepted.test_keys);
  const changed = explanation.tests
    .map((test) => ({
      ...test,
      accepted: test.results.length > 0 && (keys.has(test.key) || test.results.every(isAcceptedWhole)),
    }))
    .sort((a, b) => changedTestKinds.indexOf(a.kind) - changedTestKinds.indexOf(b.kind));
  const resultsOf = (accepted: boolean): Set<string> =>
    new Set(changed.flatMap((test) => (test.accepted === accepted ? test.results : [])));
  const [settled, waiting] = [resultsOf(true), resultsOf(false)];
  const repeated = new Set(explanation.repeated.map(({ id }) => id));
  const isOpen = (id: string): boolean =>
    !isAcceptedWhole(id) && (waiting.has(id) || !(settled.has(id) || repeated.has(id)));

  const open = keeping(found, ({ id }) => isOpen(id));
  const edits = editReasons(
    open,
    measure,
    changed.filter(({ accepted }) => !accepted),
  ).map((reason) => ({ ...reason, paths }));
  const stops = stoppedByCode(open.byCode);
  const reasons = [
    ...edits,
    ...(edits.length === 0 ? unjudgedReasons(unjudged.filter(isOpen)) : []),
    ...stops,
  ];
  const notes = [
    ...followedNotes(trial),
    ...explanation.repeated.slice(0, 10).map(({ id, by }) => `The removed test ${id} is repeated at ${by}.`),
  ];
  if (reasons.length > 0)
    return {
      ...against(...reasons),
      notes,
      changed,
      acceptance: { digest: content, paths },
      isOfEdits: stops.length === 0,
    };

  const held = tests.filter(({ id }) => settled.has(id) || !repeated.has(id));
  if (held.length + unjudged.length === 0) return { ...noted(...notes), changed };
  const affected = held.length > 0 ? ` No longer checked as before: ${listed(ids(held), 20)}.` : '';
  const where = paths.length > 0 ? ` in ${listed(paths, 20)}` : '';
  const wasRead = byContent || changed.some(({ key }) => keys.has(key));
  const how = wasRead ? 'after reading them' : 'in advance, by flag or contract';
  return {
    ...noted(
      ...notes,
      `Changed tests${where} were accepted ${how} (content ${content.slice(0, 12)}).${affected}`,
    ),
    changed,
    granted: changed.filter(({ accepted }) => accepted).length || held.length || unjudged.length,
  };
}

interface EditedSetUp {
  setUp: Trial['measure']['changes'];
  /** What could steer a test of the base. */
  existing: string[];
  /** With a gap in the evidence, nothing shows that an edit to any of these is harmless. */
  unjudged: string[];
}

function editedSetUp({ state, measure, baseline }: Trial, weak: Weakness): EditedSetUp {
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
  return { setUp, existing, unjudged: weak.state !== 'complete' && hadTests ? existing : [] };
}

function explaining(
  { current }: Trial,
  { failing, bySetUp, byCode }: Disputes,
  unjudged: string[],
): StepOf<'explain_tests'> {
  const as = (how: Objection['how'], tests: Outcome[]): Objection[] =>
    tests.map((test) => {
      const { id, file, line, message, uncompiled } = test;
      const whole = !isTest(test) || id === file;
      return {
        id,
        file,
        line,
        how,
        message: how === 'fails' ? message : undefined,
        whole,
        ofFile: whole && !uncompiled,
      };
    });
  const objections = [
    ...as('fails', failing),
    ...as('vanished', [...bySetUp.vanished, ...byCode.vanished]),
    ...as('skipped', [...bySetUp.skipped, ...byCode.skipped]),
  ];
  const request = checkOf(current.tree, { place: current.place });
  return {
    type: 'explain_tests',
    key: digest([current.tree, objections, unjudged]),
    request,
    objections,
    unjudged,
  };
}

function unjudgedReasons(paths: string[]): Reason[] {
  const message = `The change edits how the tests run, and Panda cannot tell whether they still check as much. Read ${listed(paths)}.`;
  return paths.length > 0
    ? [{ code: 'test_changes_unaccepted', message, advice: 'accept_tests', paths }]
    : [];
}

function followedNotes({ measure }: Trial): string[] {
  const steps = (measure.split.followed ?? []).map(({ from, to }) => `${from} to ${to}`);
  return steps.length > 0
    ? [`The tests follow the source from ${listed(steps)}. The old tests were run with only that changed.`]
    : [];
}
