import { realpath } from 'node:fs/promises';
import { Argument } from 'commander';
import { InputError } from '../../core/errors';
import { agentHosts, type AgentHost } from '../../runtime/plugin/agent-hosts';
import { resultVersion } from '../../views/result';
import { directoryOf, examples, type Register } from '../command';
import { runOptions, wholeNumber, withCommonFlags, type Flags } from '../flags';
import { plain } from '../render/style';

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
