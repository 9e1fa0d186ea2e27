import { mayWrite } from '../contract';
import type { Reason } from '../reasons';
import { listed } from '../wording';
import type { Outcome } from './test-results';
import { failed, ids, outcomes } from './test-results';
import type { MissingPackage } from './trace';
import type { Trial } from './trial';

function missingCause(packages: MissingPackage[], runner: string | null): string {
  return `${runner ?? 'The test runner'} cannot import ${listed(packages.map(({ name }) => `\`${name}\``))}`;
}

/** The cause, then what to do. */
export function missingMessage(packages: MissingPackage[], runner: string | null): string {
  const lead = `${missingCause(packages, runner)}.`;
  const [it, is] = packages.length === 1 ? ['it', 'It is'] : ['them', 'They are'];
  const places = packages.flatMap(({ installed_in }) => installed_in ?? []);
  if (places.length === packages.length)
    return `${lead} ${is} installed only in \`${listed(places)}\`. Run the tests there with --test-command, or install ${it} where they run now.`;
  const manifests = packages.flatMap(({ declared_in }) => declared_in ?? []);
  return manifests.length === packages.length
    ? `${lead} ${is} named in ${listed(manifests)}, and not installed where the tests run. Install the project's dependencies, then check again.`
    : `${lead} If that is a dependency, install it where the tests run, or name the right environment with --test-command.`;
}

/**
 * Takes out the failures that a missing package explains. They are the machine's fault if the base lacks it too,
 * and otherwise the change's, which began to import it.
 */
export function missingReasons(
  { state, baseline, trace }: Trial,
  real: Outcome[],
): { reasons: Reason[]; rest: Outcome[] } {
  const failing = new Set(ids(real));
  const packages = (trace?.missing ?? []).filter(({ tests }) => tests.some((id) => failing.has(id)));
  const explained = new Set(packages.flatMap(({ tests }) => tests));
  const tests = real.filter(({ id }) => explained.has(id));
  const [first] = tests;
  if (!first) return { reasons: [], rest: real };

  const before = baseline ? failed(outcomes(baseline)) : [];
  const isOld = ({ name }: MissingPackage): boolean =>
    !baseline || before.some(({ message }) => message?.includes(name));
  // A test that was written first imports a module that a repair has yet to write.
  const isDependency = ({ installed_in, declared_in }: MissingPackage): boolean =>
    !mayWrite(state.contract) || (installed_in ?? declared_in) !== null;
  // A base that runs on the change's dependencies shows nothing to be old.
  const borrows = (trace?.borrowed.length ?? 0) > 0;
  const isMachines = !borrows && packages.every((each) => isOld(each) && isDependency(each));
  const files = new Set(
    baseline ? outcomes(baseline).flatMap(({ file, status }) => (status === 'passed' ? [file] : [])) : [],
  );
  const isRegression = borrows || (!packages.every(isOld) && tests.some(({ file }) => files.has(file)));
  const reason: Reason = {
    code: isMachines ? 'check_error' : isRegression ? 'regression' : 'tests_failed',
    cause: missingCause(packages, first.command.runner),
    message: missingMessage(packages, first.command.runner),
    tests: [...new Set(ids(tests))].slice(0, 200),
    log: first.command.log,
  };
  return { reasons: [reason], rest: real.filter(({ id }) => !explained.has(id)) };
}
