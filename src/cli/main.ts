#!/usr/bin/env node
import { runCli } from './program';
import { openTerminal } from './terminal';

// A closed pipe, as after `panda runs | head`, is not an error.
process.stdout.on('error', () => undefined);
process.stderr.on('error', () => undefined);
process.exitCode = await runCli(process.argv.slice(2), openTerminal());
