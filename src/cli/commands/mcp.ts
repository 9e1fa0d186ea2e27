import { InputError } from '../../core/errors';
import { directoryOf, examples, type Register } from '../command';
import { runOptions, wholeNumber, withCommonFlags, type Flags } from '../flags';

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
