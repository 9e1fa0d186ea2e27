import { against, noted } from '../decide/judgement';
import { count, listed } from '../wording';
import type { AcceptanceJudgement } from './acceptance';
import { judgeAcceptance } from './acceptance';
import type { CheckRequest, CheckRun } from './check-run';
import { noDisputes } from './disputes';
import { sortFailures } from './failures';
import { lostToCode, lostToSetUp } from './lost-tests';
import { checkOf, findRun, isNarrowed, needsRun } from './runs';
import type { Outcome } from './test-results';
import { executed, faults, filesOf, ids, outcomes, subtract } from './test-results';
import type { Trial } from './trial';
import type { Weakness } from './weak-evidence';

/** The run of the new code under the base's tests; null where the run under the new tests already shows it. */
export function baseTestsRequest({ measure, current, baseline }: Trial): CheckRequest | null {
  const { split, changes } = measure;
  if (!baseline) return null;
  // Hidden set-up acts in the workspace, and no copy has it.
  if (measure.hidden_setup) return checkOf(split.base_tests_tree);
  if (split.base_tests_tree === current.tree) return null;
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
  if (run && !isNarrowed(run)) return outcomes(run);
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
export function judgeBaseTests(trial: Trial, weak: Weakness): AcceptanceJudgement {
  const { state, measure, current, baseline } = trial;
  if (!baseline) return judgeAcceptance(trial, weak, noDisputes);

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

  const acceptance = judgeAcceptance(trial, weak, { failing: failures.real, bySetUp, byCode });
  if (acceptance.steps.length > 0) return acceptance;
  const reworked =
    bySetUp.reworked.length > 0 && failures.real.length === 0
      ? [
          `${count(bySetUp.reworked.length, 'test')} renamed, moved, merged or replaced; as it was written before, each passes on the new code: ${listed(ids(bySetUp.reworked))}.`,
        ]
      : [];
  return {
    ...acceptance,
    reasons: [...failures.reasons, ...acceptance.reasons],
    notes: [...failures.notes, ...acceptance.notes, ...reworked],
  };
}
