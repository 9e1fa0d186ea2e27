import { realpath } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { Argument } from 'commander';
import { z } from 'zod';
import { InputError, messageOf } from '../../core/errors';
import type { Ruling } from '../../runtime/agent/stop-hook';
import { agentHosts, hookSeconds, type AgentHost } from '../../runtime/plugin/agent-hosts';
import { resultVersion } from '../../views/result';
import { directoryOf, examples, type Register } from '../command';
import { runOptions, wholeNumber, withCommonFlags, type Flags } from '../flags';
import { plain } from '../render/style';
import type { Terminal } from '../terminal';

interface McpFlags extends Flags {
  base?: string;
  maxAttempts: number;
  wait: number;
}

export const registerMcp: Register = (program, { terminal }) => {
  const command = program
    .command('mcp')
    .summary('serve Panda to a coding agent over MCP')
    .description('Serves MCP over stdio. These flags are yours: no tool argument can change them.')
    .option('--base <ref>', 'judge the work since the fork point with this ref (default: HEAD at the start)')
    .option('--max-attempts <n>', 'checks of one change before the agent must stop', wholeNumber, 6)
    .option('--wait <seconds>', 'how long a call waits before it returns the run id', wholeNumber, 45);
  withCommonFlags(command, { startsRun: true })
    .addHelpText('after', examples('panda mcp', 'panda mcp --base origin/trunk --test-command "make test"'))
    .action(async (flags: McpFlags) => {
      const { base = null, maxAttempts, wait } = flags;
      const options = runOptions(flags);
      if (maxAttempts < 1) throw new InputError('usage', '--max-attempts must be at least 1.');
      if (options.outputDir)
        throw new InputError(
          'usage',
          'An output folder holds one run, and the server starts many. Leave it out.',
        );
      const { serveMcp } = await import('../../mcp/server');
      await serveMcp(
        { directory: directoryOf(flags), env: terminal.env, waitSeconds: wait, base, maxAttempts, options },
        terminal.interrupt(),
      );
    });
};

export const registerInstall: Register = (program, { terminal }) => {
  program
    .command('install')
    .summary('add Panda to Claude Code, Codex or Cursor')
    .description('Adds the /panda skill and the MCP server for your user. Run it again after updating Panda.')
    .addArgument(new Argument('<host>').choices(agentHosts))
    .option('--hook', 'also keep the agent from finishing while the gate fails')
    .option('--remove', 'take it all out again')
    .option('--json', 'print one JSON object')
    .addHelpText('after', examples('panda install claude --hook', 'panda install codex --remove'))
    .action(async (host: AgentHost, flags: { hook?: boolean; remove?: boolean; json?: boolean }) => {
      if (flags.hook && flags.remove)
        throw new InputError('usage', 'To remove only the hook, install again without --hook.');
      const { installPlugin, removePlugin } = await import('../../runtime/plugin/install');
      const source = { cli: await realpath(process.argv[1] ?? ''), node: process.execPath };
      const lines = flags.remove
        ? await removePlugin(host, terminal.env)
        : await installPlugin(host, { source, hook: flags.hook ?? false }, terminal.env);
      const status = flags.remove ? 'removed' : 'installed';
      if (flags.json) terminal.json({ schema_version: resultVersion, status, host, notes: lines });
      else terminal.print(plain(lines.join('\n')));
    });
};

const hookInputSchema = z.object({
  session_id: z.string().optional(),
  conversation_id: z.string().optional(),
  cwd: z.string().optional(),
  workspace_roots: z.array(z.string()).optional(),
  source: z.string().optional(),
  /** Cursor also calls its hook when the user has stopped the agent. */
  status: z.string().optional(),
});

const hookEvents = ['session', 'prompt', 'stop'] as const;
type HookEvent = (typeof hookEvents)[number];

/** Only the installed plugins call this. It always exits 0, since a host takes other codes as a block or a fault. */
export const registerHook: Register = (program, { terminal }) => {
  program
    .command('hook', { hidden: true })
    .addArgument(new Argument('<host>').choices(agentHosts))
    .addArgument(new Argument('<event>').choices(hookEvents))
    .action(async (host: AgentHost, event: HookEvent) => {
      if (terminal.env.PANDA_SEAT) return;
      const ruling = await runHook(host, event, terminal).catch((error: unknown): Ruling =>
        event === 'stop' ? { notice: `Panda could not check this work. ${messageOf(error)}` } : null,
      );
      if (ruling === null) return;
      if ('block' in ruling) {
        const reason = ruling.block;
        terminal.json(host === 'cursor' ? { followup_message: reason } : { decision: 'block', reason });
      } else if (host === 'cursor') terminal.say(plain(ruling.notice));
      else terminal.json({ systemMessage: plain(ruling.notice) });
    });
};

async function runHook(name: AgentHost, event: HookEvent, terminal: Terminal): Promise<Ruling> {
  const { env } = terminal;
  const input = hookInputSchema.parse(JSON.parse(await text(process.stdin)));
  const session = input.conversation_id ?? input.session_id ?? '';
  // Claude Code's cwd follows the agent's shell, even out of the project.
  const project = name === 'claude' ? env.CLAUDE_PROJECT_DIR : input.workspace_roots?.[0];
  const directory = project ?? input.cwd ?? process.cwd();
  if (input.source === 'compact' || (input.status ?? 'completed') !== 'completed') return null;

  const { pinBase, ruleOnFinish } = await import('../../runtime/agent/stop-hook');
  const host = { name: 'hook', env };
  if (event !== 'stop') return pinBase(directory, host, session, event === 'prompt').then(() => null);
  const inTime = AbortSignal.timeout((hookSeconds.stop - 30) * 1000);
  return ruleOnFinish(directory, host, session, AbortSignal.any([terminal.interrupt(), inTime]));
}
