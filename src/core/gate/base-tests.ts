import type { CheckRequest, CheckRun } from '../check-run';
import type { Judgement } from '../judgement';
import { against, noted } from '../judgement';
import { count } from '../wording';
import type { Acceptance } from './acceptance';
import { judgeAcceptance } from './acceptance';
import { reasonIfAny, sortFailures } from './failures';
import { lostToCode, lostToSetUp } from './lost-tests';
import { checkOf, findRun, needsRun } from './runs';
import type { Outcome } from './test-results';
import { executed, faults, filesOf, outcomes, subtract } from './test-results';
import type { Trial } from './trial';

/** The run of the new code under the base's tests; null where the run under the new tests already shows it. */
export function baseTestsRequest({ measure, current, baseline }: Trial): CheckRequest | null {
  const { split, changes } = measure;
  if (split.base_tests_tree === current.tree || !baseline) return null;
  const request = checkOf(split.base_tests_tree, { tests_only: !split.rules_changed });
  const located = filesOf(executed([...outcomes(baseline), ...outcomes(current)])) !== null;
  const perTest = current.results.every(({ role, tests }) => role !== 'test' || tests !== null);
  if (!split.isolated || !located || !perTest) return request;
  const only = changes.filter(({ path, status }) => status !== 'added' && split.test_files.includes(path));
  return only.length > 0 ? { ...request, only: only.map(({ path }) => path).sort() } : null;
}

/** The base's tests on the new code. Isolated files that did not change have already run under the new set-up. */
export function baseTestOutcomes({ measure, current }: Trial, run: CheckRun | null): Outcome[] {
  const changed = new Set(measure.split.test_files);
  const isChanged = ({ file }: Outcome): boolean => file !== null && changed.has(file);
  if (run && !run.results.some(({ narrowed }) => narrowed)) return outcomes(run);
  if (measure.split.base_tests_tree === current.tree) return outcomes(current);
  const narrowed = new Set(run?.results.filter((result) => result.narrowed).map(({ command }) => command));
  const standsIn = ({ command }: Outcome): boolean => !run || narrowed.has(command.command);
  return [
    ...outcomes(current).filter((test) => standsIn(test) && !isChanged(test)),
    ...(run ? outcomes(run) : []).filter(
      (test) => !standsIn(test) || isChanged(test) || test.status === 'failed',
    ),
  ];
}

/** The new code must pass the base's tests, with every one of them still run, unless the user accepts otherwise. */
export function judgeBaseTests(trial: Trial, weak: boolean): Judgement & { acceptance?: Acceptance } {
  const { state, measure, current, baseline } = trial;
  if (!baseline) return weak ? judgeAcceptance(trial, { weak, bySetUp: [], byCode: [], tests: [] }) : noted();

  const request = baseTestsRequest(trial);
  const run = request ? findRun(state, request) : null;
  if (request && !run) return needsRun(request);
  if (run && faults(run).length > 0) return against(...faults(run));
  const failures = run ? sortFailures(trial, run) : { ...noted(), real: [] };
  if (failures.steps.length > 0) return failures;

  const onNewCode = baseTestOutcomes(trial, run ?? null);
  const byCode = lostToCode(outcomes(baseline), onNewCode);
  // Where a base test did not load on the new code, only the baseline knows that it ever ran.
  const unseen = subtract(subtract(executed(outcomes(baseline)), executed(onNewCode)), [
    ...byCode.vanished,
    ...byCode.skipped,
  ]);
  const bySetUp = lostToSetUp(
    [...onNewCode, ...(failures.real.length > 0 ? unseen : [])],
    outcomes(current),
    measure,
  );

  const stoppedByCode = 'although the tests are the same. The source keeps it from running';
  const acceptance = judgeAcceptance(trial, {
    weak,
    tests: [...failures.real, ...bySetUp.vanished, ...bySetUp.skipped, ...byCode.vanished, ...byCode.skipped],
    bySetUp: [
      ...reasonIfAny(
        'original_tests_fail',
        failures.real,
        'from the base fails on the new code, and the change edits the tests',
        'from the base fail on the new code, and the change edits the tests',
        'If the new behaviour is meant, accept the changed tests (--accept-test-changes).',
      ),
      ...reasonIfAny(
        'tests_vanished',
        bySetUp.vanished,
        'ran at the base and no longer runs',
        'ran at the base and no longer run',
      ),
      ...reasonIfAny('tests_skipped', bySetUp.skipped, 'is newly skipped', 'are newly skipped'),
    ],
    byCode: [
      ...reasonIfAny(
        'tests_vanished',
        byCode.vanished,
        `no longer runs, ${stoppedByCode}`,
        `no longer run, ${stoppedByCode.replace(' it ', ' them ')}`,
      ),
      ...reasonIfAny(
        'tests_skipped',
        byCode.skipped,
        'is newly skipped, although the tests are the same',
        'are newly skipped, although the tests are the same',
      ),
    ],
  });
  const reworked =
    bySetUp.reworked.length > 0 && failures.real.length === 0
      ? [
          `${count(bySetUp.reworked.length, 'test')} renamed, moved or merged; the originals pass on the new code.`,
        ]
      : [];
  return {
    ...acceptance,
    reasons: [...failures.reasons, ...acceptance.reasons],
    notes: [...failures.notes, ...acceptance.notes, ...reworked],
  };
}
