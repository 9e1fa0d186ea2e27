import { Option } from 'commander';
import type { Subject } from '../../core/contract';
import { askRoleSchema } from '../../core/contract';
import { InputError } from '../../core/errors';
import { severities } from '../../core/findings/finding';
import type { Target } from '../../ports/workspace';
import { followUp } from '../../views/follow-up';
import type { Register } from '../command';
import { examples, openSession } from '../command';
import type { Flags } from '../flags';
import { formatOption, runOptions, wholeNumber, withCommonFlags, withPanelFlags } from '../flags';
import { readPlan } from '../plan-file';
import { start } from '../session';

interface ReviewFlags extends Flags {
  staged?: boolean;
  base?: string;
  commit?: string;
  forkPoint?: boolean;
  pr?: number;
  task?: string;
  plan?: string;
  againstPlan?: string;
}

const targets = ['staged', 'base', 'commit', 'forkPoint', 'plan'];

function targetOption(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.conflicts(targets.filter((name) => name !== option.attributeName()));
}

export const registerReview: Register = (program, { terminal, exit }) => {
  const command = program
    .command('review')
    .summary('have independent reviewers read a change or a plan')
    .description(
      'Independent reviewers read your uncommitted work, or what a flag names. It never edits and never says "ready".',
    )
    .addOption(targetOption('--staged', 'only what is staged'))
    .addOption(targetOption('--base <ref>', 'all work since the fork point with this ref'))
    .addOption(targetOption('--fork-point', 'all work on this branch or pull request; Panda finds the base'))
    .addOption(targetOption('--commit <ref>', 'one commit'))
    .addOption(
      new Option('--pr <number>', 'a pull request, without checking it out or running it')
        .argParser(wholeNumber)
        .conflicts([...targets.filter((name) => name !== 'base'), 'runReproductions']),
    )
    .addOption(targetOption('--plan <file>', 'a plan; - reads the standard input'))
    .option('--task <text>', 'what the change is meant to do (default: its commit messages)')
    .addOption(new Option('--against-plan <file>', 'also look for drift from this plan').conflicts('plan'))
    .addOption(
      new Option('--fail-on <severity>', 'exit 1 on an open finding of this severity or worse').choices(
        severities,
      ),
    )
    .addOption(formatOption())
    .option('--run-reproductions', 'run the tests that reviewers attach to their findings');
  withCommonFlags(withPanelFlags(command), { startsRun: true })
    .addHelpText(
      'after',
      examples(
        'panda review',
        'panda review --plan PLAN.md',
        'panda review --pr 42',
        'panda review --base origin/trunk --fail-on major',
      ),
    )
    .action(async (flags: ReviewFlags) => {
      const session = await openSession(flags, terminal);
      const subject: Subject =
        flags.plan === undefined
          ? {
              type: 'change',
              plan: flags.againstPlan === undefined ? null : await readPlan(flags.againstPlan, session),
            }
          : { type: 'plan', plan: await readPlan(flags.plan, session) };
      exit(
        await start(
          {
            workflow: 'consult',
            subject,
            target: targetOf(flags),
            task: flags.task,
            options: runOptions(flags),
          },
          session,
        ),
      );
    });
};

function targetOf({ staged, commit, forkPoint, base, pr }: ReviewFlags): Target {
  if (pr !== undefined) return { type: 'pull_request', number: pr, base: base ?? null };
  if (staged) return { type: 'staged' };
  if (commit !== undefined) return { type: 'commit', ref: commit };
  return forkPoint ? { type: 'branch' } : { type: 'uncommitted', base: base ?? null };
}

export const registerAsk: Register = (program, { terminal, exit }) => {
  const command = program
    .command('ask')
    .summary('put a question about the code to the reviewers')
    .argument('<question...>')
    .option('--role <role>', `the kind of help: ${askRoleSchema.options.join(', ')}`)
    .option('--continue <run>', "follow up on that run's answers");
  withCommonFlags(withPanelFlags(command), { startsRun: true })
    .addHelpText(
      'after',
      examples(
        'panda ask "Why does the cache miss after a rename?" --role debugging',
        'panda ask "And on Windows?" --continue 7f3a',
      ),
    )
    .action(async (words: string[], flags: Flags & { role?: string; continue?: string }) => {
      const role = askRoleSchema.optional().safeParse(flags.role?.replace(/[ _]/, '-'));
      if (!role.success)
        throw new InputError('usage', `--role must be one of ${askRoleSchema.options.join(', ')}.`);
      const session = await openSession(flags, terminal);
      const earlier =
        flags.continue === undefined ? null : followUp(await session.panda.inspect(flags.continue));
      const subject: Subject = {
        type: 'question',
        question: words.join(' '),
        role: role.data ?? earlier?.role ?? 'research',
        history: earlier?.history ?? [],
      };
      exit(
        await start(
          {
            workflow: 'consult',
            subject,
            target: { type: 'uncommitted', base: null },
            options: runOptions(flags),
          },
          session,
        ),
      );
    });
};
