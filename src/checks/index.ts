import { posix } from 'node:path';
import type { Checks } from '../ports/checks';
import { toolchains } from '../toolchains/all';
import { describesProject } from '../toolchains/files';
import { meaningOf, toolchainOf } from '../toolchains/source';
import { account } from './account';
import { builtFrom, originOf } from './account/builds';
import { explainTests } from './changed-tests/explain';
import { quoterOf } from './changed-tests/quoting';
import { weakenedTests } from './changed-tests/weakened';
import { conflictMarkers } from './conflicts';
import { findHints } from './hints/hints';
import { importedSource } from './imported-source';
import { makersOf } from './makers';
import { mutantsOf } from './lines/mutants';
import { changedLines } from './lines/statements';
import { runByExitCode, runCommands } from './run';
import { createSandbox } from './sandbox/sandbox';
import { selectTests } from './selection/select';
import { classify, isTest } from './split/classify';
import { mergedTestFiles } from './split/merged-tests';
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
    explainTests,
    quoterOf,
    weakenedTests,
    conflictMarkers,
    originOf,
    builtFrom,
    makersOf,
    mergedTests: mergedTestFiles,
    importedSource,
    selectTests,
    meaningOf,
    describesProject,
    conventionOf(path) {
      const { files, inlineTests } = toolchainOf(path) ?? {};
      const places = files?.newTests?.(posix.extname(path));
      return places && { ...places, inline: inlineTests?.areCollected('') ?? false };
    },
    risks: toolchains.flatMap(({ risks = [] }) => risks),
    changedLines,
    mutants: mutantsOf,
    hints: findHints,
    classify,
    isTest,
    sandbox: () => machine.sandbox.status(),
  };
}
