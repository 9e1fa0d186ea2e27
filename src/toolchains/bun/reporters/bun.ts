// Stands in for `bun`.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { claimReport, filesToName, hooks, isActive } from '../../reporting/report';
import { given, program, run, runForJunit, valueOf } from '../../reporting/stand-in';

const takesValue = /^(--cwd|-c|--config|--env-file|-r|--preload|--conditions|-d|--define)$/;
const at = given.findIndex((arg, index) => !arg.startsWith('-') && !takesValue.test(given[index - 1] ?? ''));
const isScript = given.slice(0, at).some((arg) => /^(-F|--filter|--workspaces)/.test(arg));

function runTests(): void {
  const report = claimReport('bun test');
  const cwd = path.resolve(valueOf('--cwd') ?? '');
  const own = valueOf('--reporter-outfile');
  // Stopping at the first failure would make the remaining tests look as if they had vanished.
  const rest = given
    .slice(at + 1)
    .filter(
      (arg, index, all) => !/^--bail(=|$)/.test(arg) && !(all[index - 1] === '--bail' && /^\d+$/.test(arg)),
    );
  const files = at === 0 ? filesToName(rest, /[._](test|spec)\.\w+$/) : [];
  if (files.length > 0) report.narrowed();
  runForJunit(report, {
    name: 'bun',
    cwd,
    own: own && path.resolve(cwd, own),
    args: (results) => [
      ...given.slice(0, at + 1),
      ...(results === null ? [] : ['--reporter=junit', `--reporter-outfile=${results}`]),
      ...rest,
      ...files,
    ],
  });
}

/** A script may call `bun test`, so the shim goes back on the PATH that it has just left. */
function runScript(): void {
  const { env } = process;
  const shim = path.join(hooks, 'shims', 'bun');
  const folders = (env.PATH ?? '').split(path.delimiter).filter((folder) => folder !== shim);
  const real = folders.map((folder) => path.resolve(folder, program)).find((file) => existsSync(file));
  const call = JSON.stringify([process.cwd(), given]);
  // A version manager may look the program up again, and must not be led back here for ever.
  if (env.PANDA_CHECK_BUN !== call) env.PATH = [shim, ...folders].join(path.delimiter);
  env.PANDA_CHECK_BUN = call;
  run(given, program.includes('/') ? program : real);
}

if (!isActive() || given.some((arg) => /^(-h|--help)$/.test(arg))) run(given);
else if (given[at] === 'test' && !isScript) runTests();
else runScript();
