import type { CommandResult } from '../core/gate/check-run';
import type { ProcessResult } from '../system/process';
import { toolchains } from '../toolchains/all';

export type Fault = NonNullable<CommandResult['fault']>;

/** Lines with which a shell, a package manager or a toolchain says that it could not start the work. */
const notFound =
  /^.*(?:: (?:command )?not found|is not recognized as an internal|: Permission denied|No such file).*$/m;
const cannotStart = [
  ...toolchains.flatMap(({ output }) => output?.cannotStart ?? []),
  /^(?:\/bin\/)?sh: (?:\d+: )?(?:cannot open|Can't open|can't cd).*$/m,
  /^bwrap: .*$/m,
];

/** Why a process says nothing about the code, if that is so. `testsRan` rules out what only a test printed. */
export function processFault(command: string, result: ProcessResult, testsRan: boolean): Fault | null {
  if (result.timedOut) {
    const seconds = Math.round(result.durationMs / 1000);
    const remedy = 'If it watches for changes, make it run once; if it is slow, allow it more time.';
    return { code: 'check_timeout', message: `"${command}" was stopped after ${seconds} s. ${remedy}` };
  }
  const cause = result.spawnError ?? (result.exitCode === 0 ? undefined : findCause(result, testsRan));
  if (cause === undefined) return null;
  const remedy = 'Install what is missing, or correct the command.';
  return {
    code: 'check_error',
    message: `"${command}" could not run: ${cause.trim().slice(0, 300).replace(/\.$/, '')}.\n${remedy}`,
  };
}

function findCause({ exitCode, output }: ProcessResult, testsRan: boolean): string | undefined {
  const lines = output.split(/\r?\n/).map((line) => line.slice(0, 600));
  const text = [...lines.slice(0, 200), ...lines.slice(200).slice(-200)].join('\n');
  const missing = notFound.exec(text)?.[0];
  // A runner may exit with the number of failures, which can be 127 too.
  if ([126, 127, 9009].includes(exitCode ?? 0) && (missing || !testsRan)) {
    return missing ?? `a program was not found (exit code ${String(exitCode)})`;
  }
  if (testsRan) return undefined;
  const line = cannotStart.map((pattern) => pattern.exec(text)?.[0]).find(Boolean);
  if (line?.includes('Error 127')) return missing ?? line;
  return line ?? /^(?:\S*sh: .*not found|'.+' is not recognized as an internal.*)$/m.exec(text)?.[0];
}
