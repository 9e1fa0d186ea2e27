import { InvalidArgumentError, Option, type Command } from 'commander';
import { InputError } from '../../core/errors';
import { count, listed } from '../../core/wording';
import type { Panda, UserAction } from '../../runtime/api';
import { resultVersion } from '../../views/result';
import type { RunView } from '../../views/run-view';
import type { Register } from '../command';
import { examples, openSession } from '../command';
import type { Flags } from '../flags';
import { formatOption, runRef, withAcceptanceFlags, withCommonFlags } from '../flags';
import { finish } from '../output';
import { confirm } from '../questions';
import { diffText } from '../render/contract';
import { verdictText } from '../render/report';
import { plain } from '../render/style';
import { carryOn, refOf } from '../session';

function runCommand(program: Command, name: string, summary: string): Command {
  const command = program
    .command(name)
    .description(summary)
    .argument('[run]', 'its id, or the start of it (default: the latest)');
  return withCommonFlags(command, { startsRun: false });
}

type AttemptFlags = Flags & { attempt?: number };

function attemptOption(): Option {
  return new Option('--attempt <number>', 'that attempt of the writer (default: the best)').argParser(
    (text) => {
      if (/^[1-9]\d*$/.test(text)) return Number(text);
      throw new InvalidArgumentError('Give its number, such as 2.');
    },
  );
}

async function inspectAttempt(
  panda: Panda,
  id: string | undefined,
  flags: AttemptFlags,
  fresh = false,
): Promise<RunView> {
  const { attempt } = flags;
  const view = await panda.inspect(runRef(id, flags), { fresh, attempt });
  const numbers = view.attempts.map(({ number }) => number);
  if (attempt === undefined || numbers.includes(attempt)) return view;
  const those = numbers.length > 0 ? `It has ${numbers.join(', ')}.` : 'None waits in it.';
  throw new InputError('no_candidate', `Run ${view.id} has no attempt ${attempt} to show. ${those}`);
}

export const registerInspect: Register = (program, { terminal, exit }) => {
  runCommand(program, 'inspect', "show a run's state; it changes nothing")
    .option('--diff', 'print the change that the run offers or judged')
    .option('--log', 'print the output of its checks')
    .addOption(attemptOption())
    .addOption(formatOption())
    .addHelpText(
      'after',
      examples('panda inspect', 'panda inspect 7f3a --diff', 'panda inspect --output-dir ../out --json'),
    )
    .action(async (id: string | undefined, flags: AttemptFlags & { diff?: boolean; log?: boolean }) => {
      const { panda } = await openSession(flags, terminal);
      const view = await inspectAttempt(panda, id, flags, true);
      if (flags.json || !(flags.diff || flags.log)) {
        exit(await finish(view, { panda, flags, terminal }));
        return;
      }
      if (flags.diff) {
        const { from, tree } = view.candidate ?? { from: view.base.tree, tree: view.snapshot };
        terminal.print(diffText(await panda.trees.diff(from, tree), terminal.style));
      }
      for (const { command, log } of flags.log ? (view.gate?.commands ?? []) : []) {
        terminal.print(plain(`$ ${command}\n${await panda.blob(refOf(view), log)}`));
      }
    });
};

type ResumeFlags = AttemptFlags & {
  acceptTest?: string[];
  acceptFlakyTests?: boolean;
  sendBack?: string;
  widen?: boolean;
  keepWithin?: boolean;
};

export const registerResume: Register = (program, { terminal, exit }) => {
  withAcceptanceFlags(runCommand(program, 'resume', 'carry on with a run that waits, stopped or went stale'))
    .option('--yes', 'approve the contract, and apply a change that passes')
    .option('--accept-test <id>', 'accept one changed test; repeatable', (id: string, ids?: string[]) => [
      ...(ids ?? []),
      id,
    ])
    .option('--accept-flaky-tests', 'accept the tests that the run found flaky, for this project')
    .option('--send-back <note>', 'have the implementer rework the waiting change')
    .addOption(attemptOption())
    .addOption(
      new Option('--widen', 'widen the contract to what the writer wanted, and ask for approval').conflicts([
        'keepWithin',
        'sendBack',
      ]),
    )
    .addOption(
      new Option('--keep-within', 'have the writer try again within the contract').conflicts('sendBack'),
    )
    .addHelpText(
      'after',
      examples(
        'panda resume',
        'panda resume 7f3a --accept-test-changes',
        'panda resume --send-back "Keep the old signature"',
      ),
    )
    .action(async (id: string | undefined, flags: ResumeFlags) => {
      const session = await openSession(flags, terminal);
      const { panda } = session;
      const view = await inspectAttempt(panda, id, flags);
      if (view.status === 'aborted') {
        exit(await finish(view, { panda, flags, terminal }));
        return;
      }
      for (const action of [...grants(view, flags), { type: 'resume' } as const])
        await panda.act(refOf(view), { ...action, attempt: flags.attempt });
      exit(await carryOn(view, session));
    });
};

/** Each flag answers what the run has shown, and nothing that it may come upon later. */
function grants({ test_changes, candidate, id, reasons }: RunView, flags: ResumeFlags): UserAction[] {
  const actions: UserAction[] = [];
  if (flags.acceptTestChanges && test_changes)
    actions.push({ type: 'accept_tests', digest: test_changes.digest });
  else if (flags.acceptTest) actions.push({ type: 'accept_each', tests: flags.acceptTest });
  if (flags.acceptFlakyTests) actions.push({ type: 'accept_flaky_tests' });
  if (flags.allowBaselineFailures) actions.push({ type: 'accept_baseline_failures' });
  if (flags.allowWeakEvidence && reasons.some(({ code }) => code === 'weak_evidence'))
    actions.push({ type: 'waive_weak_evidence' });
  if (flags.widen) actions.push({ type: 'widen' });
  if (flags.keepWithin) actions.push({ type: 'keep_within' });
  if (flags.sendBack === undefined) return actions;
  if (!candidate) throw new InputError('no_candidate', `Run ${id} has no change to send back.`);
  return [...actions, { type: 'send_back', candidate: candidate.tree, note: flags.sendBack }];
}

export const registerApply: Register = (program, { terminal, exit }) => {
  runCommand(program, 'apply', "apply a run's waiting or best change, then check the workspace")
    .option('--yes', 'do not show the diff and ask first')
    .addOption(attemptOption())
    .addHelpText('after', examples('panda apply', 'panda apply 7f3a --yes'))
    .action(async (id: string | undefined, flags: AttemptFlags) => {
      const session = await openSession(flags, terminal);
      const { panda } = session;
      const view = await inspectAttempt(panda, id, flags);
      const { candidate } = view;
      if (!candidate)
        throw new InputError(
          'no_candidate',
          `Run ${view.id} has no change to apply: it is ${view.status}. "panda runs" lists the others.`,
        );
      if (terminal.interactive && !flags.yes) {
        terminal.say(
          `${diffText(await panda.trees.diff(candidate.from, candidate.tree), terminal.sayStyle)}\n\n${verdictText(view, terminal.sayStyle)}\n`,
        );
        if (!(await confirm('Apply this change?', terminal))) {
          exit(await finish(view, { panda, flags, terminal }));
          return;
        }
      }
      await panda.act(refOf(view), { type: 'apply', candidate: candidate.tree });
      exit(await carryOn(view, session));
    });
};

export const registerAbort: Register = (program, { terminal, exit }) => {
  runCommand(program, 'abort', 'end a run for good, or reject what it offers')
    .option('--reason <text>', 'why, for the record', 'You ended the run.')
    .addHelpText('after', examples('panda abort 7f3a --reason "Wrong approach"'))
    .action(async (id: string | undefined, flags: Flags & { reason: string }) => {
      const { panda } = await openSession(flags, terminal);
      exit(await finish(await panda.abort(runRef(id, flags), flags.reason), { panda, flags, terminal }));
    });
};

export const registerUndo: Register = (program, { terminal, exit }) => {
  runCommand(program, 'undo', 'restore the files that still hold what a run wrote')
    .addHelpText('after', examples('panda undo', 'panda undo 7f3a'))
    .action(async (id: string | undefined, flags: Flags) => {
      const { panda } = await openSession(flags, terminal);
      const view = await panda.inspect(runRef(id, flags));
      const { restored, left } = await panda.undo(refOf(view));
      const kept =
        left.length > 0 ? ` Left as they are, since they have changed since: ${listed(left, 20)}.` : '';
      if (flags.json)
        terminal.json({ schema_version: resultVersion, run_id: view.id, status: 'undone', restored, left });
      else
        terminal.print(
          plain(
            `Restored ${count(restored.length, 'file')}${restored.length > 0 ? `: ${listed(restored, 20)}` : ''}.${kept}`,
          ),
        );
      exit(left.length > 0 ? 1 : 0);
    });
};

export const registerRuns: Register = (program, { terminal }) => {
  withCommonFlags(program.command('runs').description("list this workspace's runs, newest first"), {
    startsRun: false,
  })
    .addHelpText('after', examples('panda runs', 'panda runs --json'))
    .action(async (flags: Flags) => {
      const { panda } = await openSession(flags, terminal);
      const runs = await panda.redacted(await panda.runs());
      if (flags.json) {
        terminal.json({
          schema_version: resultVersion,
          status: 'ok',
          runs: runs.map(({ id, ...run }) => ({ run_id: id, ...run })),
        });
        return;
      }
      const lines = runs.map(({ id, status, started_at, about, host }) => {
        const time = new Date(started_at).toLocaleString('sv-SE').slice(0, 16);
        return `${terminal.style.accent(id)}  ${terminal.style.dim(time)}  ${status.padEnd(17)}  ${plain(about)}  ${terminal.style.dim(plain(host))}`;
      });
      terminal.print(lines.join('\n') || 'This workspace has no runs yet. Start one with "panda check".');
    });
};
