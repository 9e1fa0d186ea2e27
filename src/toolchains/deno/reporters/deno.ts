// Stands in for `deno`.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { claimReport, filesToName, hooks, isActive, realPath } from '../../reporting/report';
import { given, program, run, runForJunit, valueOf } from '../../reporting/stand-in';

type Tasks = Record<string, { command: string; dependencies: string[] } | undefined>;

const [subcommand, ...rest] = given.filter((arg) => !/^(-q|--quiet)$/.test(arg));

function runTests(): void {
  const report = claimReport('deno test');
  // Stopping at the first failure would make the remaining tests look as if they had vanished.
  const args = rest.filter((arg) => !/^--fail-fast(=|$)/.test(arg));
  const files = filesToName(args, /[\\/._]test\.\w+$/);
  if (files.length > 0) report.narrowed();
  runForJunit(report, {
    name: 'deno',
    cwd: process.cwd(),
    own: valueOf('--junit-path'),
    args: (results) => ['test', ...(results === null ? [] : [`--junit-path=${results}`]), ...args, ...files],
  });
}

/** Inside a task, `deno` is always the running program and never the shim. So the task is run with this file in its place. */
function runTask(name: string, args: string[], tasks: Tasks, done: Set<string>): boolean {
  const task = tasks[name];
  if (done.has(name)) return true;
  done.add(name);
  if (!task) return run(['task', name, ...args]);
  if (!task.dependencies.every((each) => runTask(each, [], tasks, done))) return false;
  const wrapper = [process.execPath, __filename, program].map((word) => `'${word}'`).join(' ');
  const command = task.command.replace(
    /(?<=^|[;&|(] *|\w=\S* +)deno(?= +(test|task)\b)/g,
    () => `ELECTRON_RUN_AS_NODE=1 ${wrapper}`,
  );
  return command === '' || run(['task', '--eval', command, ...args]);
}

function tasksHere(): Tasks {
  const all = JSON.parse(readFileSync(path.join(hooks, 'deno-tasks.json'), 'utf8')) as Record<
    string,
    Tasks | undefined
  >;
  return all[realPath(process.cwd())] ?? {};
}

const reports = isActive() && !rest.some((arg) => /^(-h|--help|--no-run)$/.test(arg));
const [task = '', ...taskArgs] = rest;
if (reports && subcommand === 'test') runTests();
else if (reports && subcommand === 'task' && tasksHere()[task])
  runTask(task, taskArgs, tasksHere(), new Set());
else run(given);
