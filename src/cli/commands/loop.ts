import path from 'node:path';
import type { Command } from 'commander';
import { Option } from 'commander';
import { InputError } from '../../core/errors';
import type { TaskSource } from '../../runtime/request';
import type { Register, Session } from '../command';
import { examples, openSession } from '../command';
import type { Flags } from '../flags';
import {
  formatOption,
  runOptions,
  wholeNumber,
  withCommonFlags,
  withGateFlags,
  withPanelFlags,
} from '../flags';
import { locate, readPlan } from '../plan-file';
import { start } from '../session';

interface LoopFlags extends Flags {
  base?: string;
  forkPoint?: boolean;
  staged?: boolean;
  task?: string;
  taskFile?: string;
  plan?: string;
  testsFor?: string;
  requirePreflight?: string;
}

const noTask = 'Name the task with --task TEXT, --task-file FILE or --plan FILE.';

const smokeTest: TaskSource = { type: 'text', text: 'Test the wiring with stand-in seats' };

function withLoopFlags(command: Command): Command {
  command.option('--base <ref>', 'judge the work since the fork point with this ref (default: HEAD)');
  return withCommonFlags(withPanelFlags(withGateFlags(command)), { startsRun: true });
}

function withTaskFlags(command: Command): Command {
  return command
    .addOption(
      new Option('--task <text>', 'what to do; Panda researches and writes the change').conflicts([
        'taskFile',
        'plan',
      ]),
    )
    .addOption(new Option('--plan <file>', 'the same, from a plan').conflicts('taskFile'))
    .addOption(
      new Option(
        '--tests-for <path:line>',
        'only add tests, for a line that the latest check found untested',
      ).conflicts(['task', 'taskFile', 'plan']),
    )
    .option('--task-file <file>', 'a task file, which says what Panda may do')
    .option('--max-iterations <n>', 'attempts at the change', wholeNumber)
    .option('--branch [name]', 'commit the result to a new branch; never pushed')
    .option('--no-git', 'do not commit, whatever the project configures');
}

async function testsTask(place: string, { panda }: Session): Promise<TaskSource> {
  const [, file, line] = /^(.+):(\d+)(-\d+)?$/.exec(place) ?? [];
  if (!file)
    throw new InputError(
      'usage',
      `--tests-for needs a place as a check prints it, such as src/fee.js:12, not "${place}".`,
    );
  const check = (await panda.runs()).find(
    ({ goal, title }) => goal === 'verdict' && !title.startsWith('Write tests for '),
  );
  if (!check)
    throw new InputError('no_checks', 'No check has found untested lines yet. Run "panda check" first.');
  return { type: 'tests', run: check.id, path: file, line: Number(line) };
}

async function taskOf(
  { task, taskFile, plan, testsFor }: LoopFlags,
  session: Session,
): Promise<TaskSource | null> {
  if (testsFor !== undefined) return testsTask(testsFor, session);
  if (task !== undefined) return { type: 'text', text: task };
  if (plan !== undefined) return { type: 'plan', plan: await readPlan(plan, session) };
  return taskFile === undefined ? null : { type: 'file', path: await locate(taskFile, session) };
}

export const registerCheck: Register = (program, { terminal, exit }) => {
  const command = program
    .command('check')
    .summary('is this work done? checks, cross-check, then reviewers')
    .description(
      'Runs the checks, makes sure that they were not gamed, then asks the reviewers if there are any. It never edits.',
    )
    .option('--task <text>', 'what the change is meant to do, for the reviewers')
    .addOption(formatOption())
    .addOption(
      new Option('--fork-point', 'judge all work on this branch; Panda finds the base').conflicts('base'),
    )
    .addOption(new Option('--staged', 'judge only what is staged').conflicts(['base', 'forkPoint']));
  withLoopFlags(command)
    .addHelpText(
      'after',
      examples(
        'panda check',
        'panda check --no-review --kind fix',
        'panda check --base origin/trunk --test-command "make test" --json',
      ),
    )
    .action(async (flags: LoopFlags) => {
      const target = flags.forkPoint
        ? ({ type: 'branch' } as const)
        : flags.staged
          ? ({ type: 'staged' } as const)
          : ({ type: 'uncommitted', base: flags.base ?? null } as const);
      const session = await openSession(flags, terminal);
      exit(
        await start(
          { workflow: 'check', target, task: flags.task ?? null, options: runOptions(flags) },
          session,
        ),
      );
    });
};

export const registerPreflight: Register = (program, { terminal, exit }) => {
  const command = program
    .command('preflight')
    .summary('build and check a contract without running it')
    .description(
      'Builds a contract, has it checked and criticised, and writes panda_preflight.v2.json to the output folder. None of its commands runs.',
    );
  withLoopFlags(withTaskFlags(command))
    .addHelpText(
      'after',
      examples(
        'panda preflight --task-file task.json --output-dir ../out',
        'panda run --require-preflight ../out/panda_preflight.v2.json',
      ),
    )
    .action(async (flags: LoopFlags) => {
      const session = await openSession(flags, terminal);
      const task = await taskOf(flags, session);
      if (!task) throw new InputError('usage', noTask);
      exit(
        await start(
          { workflow: 'preflight', task, base: flags.base ?? null, options: runOptions(flags) },
          session,
        ),
      );
    });
};

export const registerRun: Register = (program, { terminal, exit }) => {
  const command = program
    .command('run')
    .summary('write or repair a change under a contract that you approve')
    .option('--yes', 'approve the contract, and apply a change that passes')
    .option('--require-preflight <file>', 'approve what this preflight checked, and refuse any drift');
  withLoopFlags(withTaskFlags(command))
    .addHelpText(
      'after',
      examples(
        'panda run --task "Fix the rounding of refunds"',
        'panda run --plan PLAN.md --branch',
        'panda run --task-file task.json --yes --json',
      ),
    )
    .action(async (flags: LoopFlags) => {
      const session = await openSession(flags, terminal);
      const task = await taskOf(flags, session);
      const preflightFile =
        flags.requirePreflight === undefined
          ? null
          : path.resolve(await locate(flags.requirePreflight, session));
      const bare = !task && !preflightFile;
      if (bare && !flags.offline) throw new InputError('usage', noTask);
      // The smoke test runs only what "panda check" would, and has nothing to apply.
      const options = { ...runOptions(flags), ...(bare && { approvedBy: '--offline', branch: false }) };
      exit(
        await start(
          {
            workflow: 'run',
            task: bare ? smokeTest : task,
            preflightFile,
            base: flags.base ?? null,
            options,
          },
          session,
        ),
      );
    });
};
