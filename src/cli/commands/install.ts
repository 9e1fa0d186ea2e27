import { realpath } from 'node:fs/promises';
import { Argument } from 'commander';
import { InputError } from '../../core/errors';
import { agentHostNames, agentHosts, type AgentHost, type Extras } from '../../runtime/plugin/agent-hosts';
import type { Source } from '../../runtime/plugin/launcher';
import { resultVersion } from '../../views/result';
import { examples, type Register } from '../command';
import { confirm } from '../questions';
import { plain } from '../render/style';
import type { Terminal } from '../terminal';

type InstallFlags = Partial<Record<'hook' | 'review' | 'preCommit' | 'remove' | 'yes' | 'json', boolean>>;

interface Done {
  hosts: (AgentHost | 'git')[];
  notes: string[];
  failed?: boolean;
}

const plugins = (): Promise<typeof import('../../runtime/plugin/install')> =>
  import('../../runtime/plugin/install');
const source = async (): Promise<Source> => ({
  cli: await realpath(process.argv[1] ?? ''),
  node: process.execPath,
});

export const registerInstall: Register = (program, { terminal, exit }) => {
  program
    .command('install')
    .summary('add Panda to your coding agents, or to git')
    .description(
      'Adds the /panda skill and the MCP server for your user. With no host, it adds them and the hook to every agent that it finds. Run it again after updating Panda.',
    )
    .addArgument(new Argument('[host]').choices([...agentHosts, 'git']))
    .option('--hook', 'also check the work whenever the agent finishes, and send it back if it fails')
    .option('--no-hook', 'leave that out')
    .option('--review', 'the hook also asks your reviewers about each plan and change')
    .option('--pre-commit', 'for git: check what is staged at each commit, and not each push')
    .option('--remove', 'take it all out again')
    .option('--yes', 'do not ask first')
    .option('--json', 'print one JSON object')
    .addHelpText(
      'after',
      examples(
        'panda install',
        'panda install git',
        'panda install claude --hook',
        'panda install codex --remove',
      ),
    )
    .action(async (host: AgentHost | 'git' | undefined, flags: InstallFlags) => {
      checkFlags(host, flags);
      const { hosts, notes, failed } =
        host === undefined
          ? await forAll(flags, terminal)
          : { hosts: [host], notes: await forOne(host, flags, terminal), failed: false };
      const status = hosts.length === 0 ? 'unchanged' : flags.remove ? 'removed' : 'installed';
      if (flags.json)
        terminal.json({ schema_version: resultVersion, status, host: host ?? null, hosts, notes });
      else terminal.print(plain(notes.join('\n')));
      if (failed) exit(2);
    });
};

function checkFlags(host: string | undefined, { hook, review, preCommit, remove }: InstallFlags): void {
  const faults: [unknown, string][] = [
    [remove && (hook ?? review), 'To remove only the hook, install again without --hook.'],
    [review && hook === false, 'It is the hook that asks the reviewers, so --review needs it.'],
    [review && host === 'git', "Git's hook asks no reviewer. Leave out --review."],
    [preCommit && host !== 'git', '--pre-commit is for "panda install git".'],
  ];
  const [, message] = faults.find(([found]) => found) ?? [];
  if (message) throw new InputError('usage', message);
}

const extrasOf = ({ review = false, hook = review }: InstallFlags): Extras => ({ hook, review });

async function forOne(host: AgentHost | 'git', flags: InstallFlags, { env }: Terminal): Promise<string[]> {
  const { installInGit, installPlugin, removeFromGit, removePlugin } = await plugins();
  if (flags.remove) return host === 'git' ? removeFromGit(process.cwd(), env) : removePlugin(host, env);
  return host === 'git'
    ? installInGit(process.cwd(), flags.preCommit ? 'pre-commit' : 'pre-push', await source(), env)
    : installPlugin(host, { source: await source(), ...extrasOf(flags) }, env);
}

async function forAll(given: InstallFlags, terminal: Terminal): Promise<Done> {
  const { installedAgents, presentAgents } = await plugins();
  const flags = { hook: true, ...given };
  const found = flags.remove ? installedAgents(terminal.env) : await presentAgents(terminal.env);
  if (found.length === 0 && flags.remove) return { hosts: [], notes: ['No coding agent has Panda.'] };
  if (found.length === 0) {
    throw new InputError(
      'no_client',
      'Panda found none of Claude Code, Codex and Cursor. For any other agent, run "panda install git", or turn on the automatic check in the editor.',
    );
  }
  if (!flags.remove) {
    terminal.say(planText(found, extrasOf(flags)));
    const asks = terminal.interactive && !flags.yes && !flags.json;
    if (asks && !(await confirm('Add them?', terminal)))
      return { hosts: [], notes: ['Nothing was changed.'] };
  }

  const done: Done = { hosts: [], notes: [] };
  for (const host of found) {
    try {
      done.notes.push(...(await forOne(host, flags, terminal)));
      done.hosts.push(host);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      done.notes.push(`${agentHostNames[host]}: ${error.message}`);
      done.failed = true;
    }
  }
  return done;
}

function planText(hosts: AgentHost[], { hook, review }: Extras): string {
  return [
    `Found ${hosts.map((host) => agentHostNames[host]).join(', ')}. For your user, ${hosts.length > 1 ? 'each' : 'it'} gets:`,
    '  the /panda skill and the MCP server',
    hook &&
      "  a hook that runs the project's tests when the agent finishes a change, and sends it back if they fail",
    review && '  a review of its plans and changes, by the seats that you have allowed in that project',
  ]
    .filter(Boolean)
    .join('\n');
}
