import path from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { policySchema, seatLabel, type Contract, type SeatIdentity } from '../../core/contract';
import { ceilings } from '../../core/contract/edit';
import { InputError } from '../../core/errors';
import { count } from '../../core/wording';
import { armNames, type ArmName } from '../../eval/attempts/arms';
import type { Shard } from '../../eval/attempts/schedule';
import { judgeKindSchema, type Context } from '../../eval/context';
import type { Audited, Opinion } from '../../eval/tasks/audit';
import { plain } from '../../views/plain-text';
import { resultVersion } from '../../views/result';
import { directoryOf, examples, hostOf, type Register } from '../command';
import { repeated, wholeNumber } from '../flags';
import { confirm } from '../questions';
import type { Terminal } from '../terminal';

interface RunFlags {
  outputDir: string;
  task?: string[];
  arm?: ArmName[];
  repeats: number;
  shard?: Shard;
  maxIterations: number;
  policy?: Contract['review']['policy'];
  threshold?: number;
  research?: boolean;
  privacyMode?: string;
  json?: boolean;
}

interface AuditFlags extends Partial<Pick<Opinion, 'auditor' | 'coverage' | 'notes'>> {
  task?: string[];
  auditorKind?: Opinion['auditor_kind'];
  alignment?: Opinion['prompt_alignment'];
  revision?: string;
  json?: boolean;
}

interface ImportFlags {
  workspace?: string;
  repo?: string;
  outputDir: string;
  commit?: string[];
  grep: string;
  limit: number;
  testCommand?: string[];
  setupCommand?: string[];
  json?: boolean;
}

function upTo(most: number): (value: string) => number {
  return (value) => {
    const number = wholeNumber(value);
    if (number < 1 || number > most) throw new InvalidArgumentError(`It must be from 1 to ${most}.`);
    return number;
  };
}

function shardOf(value: string): Shard {
  const [, index = 0, total = 0] = (/^(\d{1,4})\/(\d{1,4})$/.exec(value) ?? []).map(Number);
  if (index < 1 || index > total) throw new InvalidArgumentError('Write it as i/n, with i from 1 to n.');
  return { index, total };
}

function subcommand(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage)
    .description(description)
    .option('--json', 'print one JSON object; progress goes to stderr');
}

/** A stop that was asked for is no failure of Panda's, whatever the work was doing. */
async function withContext<Value>(
  terminal: Terminal,
  work: (context: Context) => Promise<Value>,
): Promise<Value> {
  const signal = terminal.interrupt();
  return work({ host: hostOf(terminal), signal, say: (line) => terminal.say(plain(line)) }).catch(
    (error: unknown) => {
      throw signal.aborted ? new InputError('stopped', 'Stopped. Run the same command to carry on.') : error;
    },
  );
}

async function askConsent(seats: SeatIdentity[], terminal: Terminal): Promise<void> {
  const destinations = seats.map((seat) => `${seatLabel(seat)}: ${seat.destination}`).join('; ');
  const question = `The tasks' code would go, with secrets redacted, to ${destinations}.`;
  if (terminal.interactive && (await confirm(`${plain(question)} Allow that?`, terminal))) return;
  throw new InputError(
    'no_consent',
    `Nothing was sent. ${question} Allow that with --privacy-mode full-context.`,
  );
}

const registerRun: Register = (parent, { terminal, exit }) => {
  subcommand(parent, 'run <tasks>', 'attempt the tasks in a folder; run it again to resume')
    .requiredOption('--output-dir <dir>', 'holds attempts.jsonl and the journals')
    .option('--task <name>', 'only this task; repeatable', repeated)
    .addOption(new Option('--arm <names...>', 'only these arms').choices(armNames))
    .option('--repeats <n>', 'attempts at each task by each arm', upTo(1000), 1)
    .option('--shard <i/n>', 'only this share of the trials', shardOf)
    .option('--max-iterations <n>', 'how often each arm may write', upTo(ceilings.attempts), 3)
    .addOption(
      new Option('--policy <name>', 'how full_bounded_loop counts reviews').choices(policySchema.options),
    )
    .option('--threshold <k>', 'acceptances needed under the threshold policy', upTo(100))
    .option('--research', 'also run unaudited tasks, outside the headline figures')
    .addOption(
      new Option('--privacy-mode <mode>', "your consent to send the tasks' code to the seats").choices([
        'full-context',
      ]),
    )
    .action(async (folder: string, flags: RunFlags) => {
      const policy = flags.policy ?? (flags.threshold === undefined ? 'unanimous' : 'threshold');
      if (flags.threshold !== undefined && policy !== 'threshold')
        throw new InputError(
          'bad_option',
          `--threshold means nothing under --policy ${policy}. Leave out one of them.`,
        );
      const { evaluate, loadTasks } = await import('../../eval');
      const request = {
        tasks: await loadTasks(folder, flags.task),
        arms: armNames.filter((arm) => flags.arm?.includes(arm) ?? true),
        repeats: flags.repeats,
        shard: flags.shard ?? { index: 1, total: 1 },
        research: flags.research ?? false,
        outputDir: path.resolve(flags.outputDir),
        max_writes: flags.maxIterations,
        policy,
        threshold: flags.threshold ?? null,
        askConsent: (seats: SeatIdentity[]) =>
          flags.privacyMode ? Promise.resolve() : askConsent(seats, terminal),
      };
      const progress = await withContext(terminal, (context) => evaluate(request, context));
      const { trials, remaining } = progress;
      const next =
        remaining > 0 ? 'Run the same command to carry on.' : `Next: panda eval report ${flags.outputDir}`;
      if (flags.json)
        terminal.json({
          schema_version: resultVersion,
          status: remaining > 0 ? 'incomplete' : 'complete',
          ...progress,
        });
      else terminal.print(`Finished ${trials - remaining} of ${count(trials, 'trial')}. ${next}`);
      exit(remaining > 0 ? 1 : 0);
    });
};

const registerReport: Register = (parent, { terminal }) => {
  subcommand(parent, 'report <folders...>', 'merge results and write report.md with its chart')
    .option('--output-dir <dir>', 'where to write (default: the first folder)')
    .option('--sample <n>', 'also export the findings on n candidates, blinded, for rating', upTo(100_000))
    .action(
      async (
        folders: [string, ...string[]],
        flags: { outputDir?: string; sample?: number; json?: boolean },
      ) => {
        const { writeReport } = await import('../../eval');
        const { report, text, files } = await writeReport(
          folders,
          flags.outputDir ?? folders[0],
          flags.sample,
        );
        if (flags.json) terminal.json({ status: 'reported', ...report, files });
        else terminal.print(plain(text));
        terminal.say(`Wrote ${files.join(', ')}`);
      },
    );
};

function opinionOf({
  auditor,
  auditorKind,
  alignment,
  coverage,
  notes,
  revision,
}: AuditFlags): Opinion | null {
  if (auditor?.trim() && auditorKind && alignment && coverage)
    return { auditor, auditor_kind: auditorKind, prompt_alignment: alignment, coverage, notes: notes ?? '' };
  if ([auditor, auditorKind, alignment, coverage, notes, revision].every((flag) => flag === undefined))
    return null;
  throw new InputError(
    'usage',
    'To record an audit, give all of --auditor, --auditor-kind, --alignment and --coverage.',
  );
}

function auditText({ task, problem, why, failing_at_base, passing_with_reference }: Audited): string {
  if (problem !== null) return `${task}: unusable. ${problem}`;
  const tests =
    passing_with_reference > 0
      ? `${failing_at_base} of ${count(passing_with_reference, 'test')} failed at the base, and all passed with the reference`
      : 'the checks failed at the base and passed with the reference';
  return `${task}: ${tests}. ${why === null ? 'Audited.' : `For research only: ${why}.`}`;
}

const registerAudit: Register = (parent, { terminal, exit }) => {
  subcommand(
    parent,
    'audit <tasks>',
    'confirm that hidden tests fail at the base and pass with the reference',
  )
    .option('--task <name>', 'only this task; repeatable', repeated)
    .option('--auditor <name>', 'who or what read the tasks; without it, nothing is recorded')
    .addOption(new Option('--auditor-kind <kind>', 'what the auditor is').choices(judgeKindSchema.options))
    .addOption(
      new Option('--alignment <word>', 'do the tests ask only for what the prompt says?').choices([
        'aligned',
        'misaligned',
      ]),
    )
    .addOption(
      new Option('--coverage <word>', 'do they test all that it says?').choices(['adequate', 'partial']),
    )
    .option('--revision <name>', "the data set's revision (default: a hash of these tasks)")
    .option('--notes <text>', 'kept with the audit')
    .action(async (folder: string, flags: AuditFlags) => {
      const judged = { opinion: opinionOf(flags), revision: flags.revision };
      const { auditTasks, loadTasks } = await import('../../eval');
      const loaded = await loadTasks(folder, flags.task);
      const tasks = await withContext(terminal, (context) => auditTasks(loaded, judged, context));
      const good = tasks.every(({ problem, why }) => problem === null && why === null);
      if (flags.json)
        terminal.json({ schema_version: resultVersion, status: good ? 'audited' : 'unaudited', tasks });
      else terminal.print(plain(tasks.map(auditText).join('\n')));
      exit(good ? 0 : 1);
    });
};

const registerImport: Register = (parent, { terminal, exit }) => {
  subcommand(parent, 'import', "make tasks from a repository's fix commits")
    .requiredOption('--output-dir <dir>', 'the folder of tasks')
    .option('--workspace <dir>', 'the repository (default: the current folder)')
    .addOption(new Option('--repo <dir>').hideHelp())
    .option('--commit <ref>', 'this commit, in place of a search; repeatable', repeated)
    .option('--grep <pattern>', 'which messages mark a fix', '(^|[^a-z])(fix(e[sd])?|bug)([^a-z]|$)')
    .option('--limit <n>', 'how many tasks to look for', upTo(10_000), 10)
    .option('--test-command <command>', 'runs the tests; repeatable (default: detected)', repeated)
    .option('--setup-command <command>', 'installs the dependencies; repeatable', repeated)
    .action(async (flags: ImportFlags) => {
      const { importCommits } = await import('../../eval');
      const request = {
        repository: path.resolve(directoryOf(flags)),
        outputDir: path.resolve(flags.outputDir),
        commits: flags.commit ?? [],
        grep: flags.grep,
        limit: flags.limit,
        testCommands: flags.testCommand,
        setupCommands: flags.setupCommand,
      };
      const commits = await withContext(terminal, (context) => importCommits(request, context));
      const made = commits.filter(({ task }) => task !== null).length;
      const lines = commits.map(
        ({ commit, subject, skipped }) =>
          `${commit.slice(0, 10)} ${subject}${skipped === null ? '' : `\n  Skipped. ${skipped}`}`,
      );
      const next =
        made > 0
          ? `${count(made, 'task')} in ${flags.outputDir}. Each prompt is a commit message: edit it, then run "panda eval audit".`
          : 'No task was made. Try --grep, --commit, --test-command or --setup-command.';
      if (flags.json)
        terminal.json({ schema_version: resultVersion, status: made > 0 ? 'imported' : 'none', commits });
      else terminal.print(plain([...lines, next].join('\n')));
      exit(made > 0 ? 0 : 1);
    });
};

export const registerEval: Register = (program, invocation) => {
  const command = program
    .command('eval')
    .description('measure whether Panda helps, on tasks with hidden tests')
    .addHelpText(
      'after',
      examples(
        'panda eval import --output-dir ../tasks',
        'panda eval audit ../tasks',
        'panda eval run ../tasks --output-dir ../results --repeats 3 --research',
        'panda eval report ../results',
      ),
    );
  for (const register of [registerRun, registerReport, registerAudit, registerImport])
    register(command, invocation);
};
