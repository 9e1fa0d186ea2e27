import type { Checks } from '../engine/ports/checks';
import { account } from './account';
import { builtFrom, isBuilt } from './account/builds';
import { conflictMarkers } from './conflicts';
import { findHints } from './hints/hints';
import { runByExitCode, runCommands } from './run';
import { createSandbox } from './sandbox/sandbox';
import { classify, isTest } from './split/classify';
import { splitChange } from './split/split';

export { detectCommands } from './detect';

/** `env` must already be without the seats' keys. */
export function createChecks({
  env,
  signal,
}: {
  env: Record<string, string | undefined>;
  signal: AbortSignal;
}): Checks {
  const defined = Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])),
  );
  const machine = { env: defined, signal, sandbox: createSandbox(defined, signal) };
  return {
    run: (request) => runCommands(machine, request),
    runCommand: (command, place) => runByExitCode(machine, place, command, 'plain'),
    split: splitChange,
    account,
    conflictMarkers,
    isBuilt,
    builtFrom,
    hints: findHints,
    classify,
    isTest,
    sandbox: () => machine.sandbox.status(),
  };
}
