import type { Command } from 'commander';
import type { UserAction } from '../../runtime/api';
import type { Invocation, Register } from '../command';
import { examples, openSession } from '../command';
import type { Flags } from '../flags';
import { runRef, withCommonFlags } from '../flags';
import { finish } from '../output';
import { carryOn, refOf } from '../session';

function findingCommand(program: Command, name: string, summary: string): Command {
  const command = program
    .command(name)
    .description(summary)
    .argument('<finding>', 'its id, or the start of it')
    .argument('[run]', 'the run that shows it (default: the latest)');
  return withCommonFlags(command, { startsRun: false });
}

/** The verdict is then drawn again from the same evidence. */
async function judgeAgain(
  action: UserAction,
  id: string | undefined,
  flags: Flags,
  { terminal, exit }: Invocation,
): Promise<void> {
  const session = await openSession(flags, terminal);
  const before = await session.panda.inspect(runRef(id, flags));
  const view = await session.panda.act(refOf(before), action);
  exit(
    await (before.status === 'stopped'
      ? finish(await session.panda.inspect(refOf(view)), flags, terminal)
      : carryOn(view, session)),
  );
}

export const registerDismiss: Register = (program, invocation) => {
  findingCommand(program, 'dismiss', 'dismiss a finding or a hint, in this run and in later ones')
    .requiredOption('--reason <text>', 'why it is wrong or does not matter')
    .addHelpText('after', examples('panda dismiss 3c9e --reason "The caller validates this"'))
    .action((finding: string, id: string | undefined, flags: Flags & { reason: string }) =>
      judgeAgain({ type: 'dismiss', finding, reason: flags.reason }, id, flags, invocation),
    );
};

export const registerReopen: Register = (program, invocation) => {
  findingCommand(program, 'reopen', 'take a dismissal back')
    .addHelpText('after', examples('panda reopen 3c9e'))
    .action((finding: string, id: string | undefined, flags: Flags) =>
      judgeAgain({ type: 'reopen', finding }, id, flags, invocation),
    );
};
