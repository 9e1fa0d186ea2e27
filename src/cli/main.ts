#!/usr/bin/env node
// A closed pipe, as after `panda runs | head`, is not an error.
process.stdout.on('error', () => undefined);
process.stderr.on('error', () => undefined);

const argv = process.argv.slice(2);
// An agent calls its hooks twice in every turn, so they do without the rest of the command line.
if (argv[0] === 'hook' && argv[1] === 'git') {
  process.exitCode = await (await import('./git-hook')).runGitHook(argv[2]);
} else if (argv[0] === 'hook') {
  await (await import('./agent-hook')).runAgentHook(argv.slice(1));
} else {
  const [{ runCli }, { openTerminal }] = await Promise.all([import('./program'), import('./terminal')]);
  process.exitCode = await runCli(argv, openTerminal());
}

export {};
