import type { Command } from 'commander';
import type { UserAction } from '../../runtime/api';
import { keptFinding } from '../../views/listed-findings';
import { placeOf } from '../../views/phrases';
import { jsonFinding, resultVersion } from '../../views/result';
import type { Invocation, Register } from '../command';
import { examples, openSession } from '../command';
import type { Flags } from '../flags';
import { runRef, withCommonFlags } from '../flags';
import { finish } from '../output';
import { plain } from '../render/style';
import { carryOn, refOf } from '../session';

function findingCommand(program: Command, name: string, summary: string): Command {
  const command = program
    .command(name)
    .description(summary)
    .argument('<finding>', 'its id, or the start of it')
    .argument('[run]', 'the run that shows it (default: the latest that does)');
  return withCommonFlags(command, { startsRun: false });
}

/** The verdict is then drawn again from the same evidence. */
async function judgeAgain(
  action: Extract<UserAction, { finding: string }>,
  id: string | undefined,
  flags: Flags,
  { terminal, exit }: Invocation,
): Promise<void> {
  const session = await openSession(flags, terminal);
  const latest = await session.panda.inspect(runRef(id, flags));
  const names = (each: { id?: string }): boolean => each.id?.startsWith(action.finding) === true;
  const isElsewhere = runRef(id, flags) === null && ![...latest.findings, ...latest.hints].some(names);
  const kept = isElsewhere
    ? (await session.panda.findings()).find(({ finding }) => names(finding))
    : undefined;
  const before = kept ? await session.panda.inspect(kept.run) : latest;
  const view = await session.panda.act(refOf(before), action);
  exit(
    await (before.status === 'stopped'
      ? finish(await session.panda.inspect(refOf(view)), session)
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

export const registerFindings: Register = (program, { terminal }) => {
  withCommonFlags(program.command('findings').description("list this branch's findings, open ones first"), {
    startsRun: false,
  })
    .addHelpText('after', examples('panda findings', 'panda findings --json'))
    .action(async (flags: Flags) => {
      const { panda } = await openSession(flags, terminal);
      const all = await panda.redacted(await panda.findings());
      if (flags.json) {
        const findings = all.map(({ finding, run, ended }) => ({
          ...jsonFinding(finding),
          state: ended?.as ?? 'open',
          raised_in: run,
          ended_in: ended?.run ?? null,
        }));
        terminal.json({ schema_version: resultVersion, status: 'ok', findings });
        return;
      }
      const { accent, dim } = terminal.style;
      const lines = all.map(keptFinding).map(({ finding: { id, severity, anchor, title }, open, tags }) => {
        const line = `${(open ? severity : 'closed').padEnd(8)}  ${plain(placeOf(anchor))}  ${plain(title)}`;
        return `${accent(id)}  ${line}  ${dim(tags.join(' · '))}`.trimEnd();
      });
      terminal.print(lines.join('\n') || 'This branch has no findings.');
    });
};
