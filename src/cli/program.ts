import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { InputError, messageOf } from '../core/errors';
import { resultVersion } from '../views/result';
import type { Register } from './command';
import { registerAsk, registerReview } from './commands/consult';
import { registerDoctor } from './commands/doctor';
import { registerEval } from './commands/eval';
import { registerDismiss, registerFindings, registerReopen } from './commands/findings';
import { registerInit } from './commands/init';
import { registerInstall } from './commands/install';
import { registerMcp } from './commands/mcp';
import { registerCheck, registerPreflight, registerRun } from './commands/loop';
import {
  registerAbort,
  registerApply,
  registerInspect,
  registerResume,
  registerRuns,
  registerUndo,
} from './commands/runs';
import { registerSetup } from './commands/setup';
import { plain } from './render/style';
import type { Terminal } from './terminal';

const commands: Register[] = [
  registerCheck,
  registerReview,
  registerAsk,
  registerPreflight,
  registerRun,
  registerInspect,
  registerResume,
  registerApply,
  registerAbort,
  registerUndo,
  registerRuns,
  registerFindings,
  registerDismiss,
  registerReopen,
  registerInit,
  registerSetup,
  registerDoctor,
  registerEval,
  registerInstall,
  registerMcp,
];

const epilogue = `
Start with:
  panda check                  is my uncommitted work done? (needs no model)
  panda install                have each "done" of my coding agent checked
  panda setup                  choose the reviewers
  panda review --plan PLAN.md  have them read a plan
  panda run --task "…"         have a change written and proven

Exit codes: 0 good, 1 not ready, 2 bad input, 3 waiting for your approval.`;

/** Returns the exit code. */
export async function runCli(argv: string[], terminal: Terminal): Promise<number> {
  let code = 0;
  const program = new Command('panda')
    .description('Tells you whether model-written code is done.')
    .version(version)
    .addHelpText('after', epilogue)
    .exitOverride()
    .configureOutput({ outputError: () => undefined });
  for (const register of commands) register(program, { terminal, exit: (exitCode) => (code = exitCode) });

  try {
    await program.parseAsync(commandFirst(argv), { from: 'user' });
    return code;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    return report(error, argv.includes('--json'), terminal);
  }
}

/** Lets `panda --workspace DIR check` mean `panda check --workspace DIR`. */
function commandFirst(argv: string[]): string[] {
  const [flag = '', ...rest] = argv;
  const taken =
    flag === '--json' || /^--(workspace|repo)=/.test(flag) ? 1 : /^--(workspace|repo)$/.test(flag) ? 2 : 0;
  if (taken === 0 || rest.length < taken) return argv;
  const [name = '', ...others] = commandFirst(argv.slice(taken));
  return [name, ...argv.slice(0, taken), ...others];
}

function report(error: unknown, json: boolean, terminal: Terminal): number {
  const usage = error instanceof CommanderError;
  const expected = usage || error instanceof InputError;
  const code = usage ? 'usage' : error instanceof InputError ? error.code : 'internal_error';
  const message = usage
    ? usageMessage(error)
    : expected
      ? error.message
      : `Panda failed: ${messageOf(error)}`;
  if (json) {
    terminal.json({
      schema_version: resultVersion,
      status: 'error',
      error: { code, message },
      reasons: [{ code, message }],
    });
  }
  if (!usage || error.code !== 'commander.help') terminal.say(plain(message));
  if (!expected && error instanceof Error && terminal.env.PANDA_DEBUG) terminal.say(error.stack ?? '');
  return expected ? 2 : 1;
}

function usageMessage({ code, message }: CommanderError): string {
  if (code === 'commander.help') return 'Name a command. "panda --help" lists them.';
  const cause = message
    .replace(/^error: (.)/, (_all, first: string) => first.toUpperCase())
    .replace('\n', ' ');
  return `${/[.)]$/.test(cause) ? cause : `${cause}.`} See --help.`;
}
