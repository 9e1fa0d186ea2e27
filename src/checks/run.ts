import { realpath } from 'node:fs/promises';
import type { CommandOutcome, CommandsRequest } from '../ports/checks';
import { guessRole, runnerNamed } from './commands/programs';
import { projectOnDisk } from './commands/projects';
import { reachOf } from './commands/reach';
import { excerptOf } from './excerpt';
import { processFault } from './faults';
import { checkEnvironment, launch, withTemporaryFolder, type Machine, type Place } from './launch';
import { missingReport, runCheck, type CheckedCommand } from './run-check';

/** Runs a command that is judged by its exit code alone. */
export async function runByExitCode(
  machine: Machine,
  place: Place,
  command: string,
  role: CommandOutcome['role'],
): Promise<CommandOutcome> {
  const env = checkEnvironment(machine, place);
  const result = await withTemporaryFolder((temporary) =>
    launch(machine, place, { command, env, temporary }),
  );
  return {
    command,
    role,
    runner: null,
    exit_code: result.exitCode,
    fault: processFault(command, result, false),
    tests: null,
    narrowed: false,
    duration_ms: result.durationMs,
    excerpt: excerptOf(result.output, result.exitCode !== 0, null),
    output: result.output,
  };
}

export async function runCommands(machine: Machine, given: CommandsRequest): Promise<CommandOutcome[]> {
  const { rules } = given;
  // Runners report real paths.
  const root = await realpath(given.root);
  const timed = (): CommandsRequest => ({
    ...given,
    root,
    deadline: Math.min(given.deadline, Date.now() + (rules.timeout_seconds ?? Infinity) * 1000),
  });

  const prepared: CommandOutcome[] = [];
  const preparations = [
    ...(given.setUp ? rules.setup_commands : []).map((command) => ({ command, role: 'setup' as const })),
    ...rules.build_commands.map((command) => ({ command, role: 'build' as const })),
  ];
  for (const { command, role } of preparations) {
    const outcome = await runByExitCode(machine, timed(), command, role);
    prepared.push(outcome);
    if (outcome.exit_code !== 0) return prepared;
  }

  const checked: Guessed[] = [];
  for (const command of rules.commands) {
    const reach = await reachOf([command], given.folder, projectOnDisk(root));
    const guess = guessRole(command, reach);
    if (guess === 'plain' && given.testsOnly) continue;
    const watch = guess === 'plain' ? undefined : given.watch;
    checked.push({ guess, ...(await runCheck(machine, { ...timed(), watch }, command, reach)) });
  }
  const outcomes = settleRoles(checked, rules.junit_xml);
  return [...prepared, ...outcomes.filter(({ role }) => role === 'test' || !given.testsOnly)];
}

type Guessed = CheckedCommand & { guess: ReturnType<typeof guessRole> };

function settleRoles(checked: Guessed[], declared: string[]): CommandOutcome[] {
  const someReported = checked.some(({ outcome }) => outcome.tests !== null);
  const awaitsReport = declared.length > 0 && !checked.some(({ wroteDeclaredReport }) => wroteDeclaredReport);
  return checked.map(({ guess, outcome }) => {
    if (outcome.tests === null && (guess === 'plain' || (guess === 'unknown' && someReported))) {
      return { ...outcome, role: 'plain' };
    }
    const silenced = outcome.runner?.split(', ').some((name) => runnerNamed(name)?.replacesReporters);
    if (!awaitsReport || outcome.fault !== null || silenced) return outcome;
    if (outcome.exit_code !== 0) return { ...outcome, tests: outcome.tests ?? [] };
    const cause = `this run wrote no file that matches ${declared.join(', ')}`;
    return { ...outcome, fault: missingReport(outcome.command, cause) };
  });
}
