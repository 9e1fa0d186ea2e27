import type { CommandOutcome } from '../../ports/checks';
import { toolchains } from '../../toolchains/all';
import type { Reach } from '../../toolchains/commands';
import { programName } from '../../toolchains/program-name';
import { isHousekeeping } from '../commands/programs';

const floors = toolchains.flatMap(({ output }) => output?.floor ?? []);

const reportsCoverage = ([program = '', ...args]: string[]): boolean =>
  floors.some(({ reporters }) => reporters?.test([programName(program), ...args].join(' ')));

/** Whether every test passed, and a coverage floor is the one thing that the command objects to. */
export function missesOnlyFloor(
  { exit_code, fault, tests, output }: Pick<CommandOutcome, 'exit_code' | 'fault' | 'tests' | 'output'>,
  { invocations }: Reach,
): boolean {
  if (exit_code === 0 || fault !== null || !tests?.length) return false;
  if (tests.some(({ status }) => status === 'failed')) return false;
  if (!floors.some(({ missed }) => missed.test(output))) return false;
  // Beside the runner, a program that gives only an exit code may have failed too, or never have started.
  const work = invocations.filter(
    (each) => !each.plain && !isHousekeeping(each) && !reportsCoverage(each.written),
  );
  return work.length <= 1 || work.every(({ runner }) => runner !== null);
}
