// For a program that runs in place of a runner, as `WRAPPER PROGRAM ARGS…`, and asks it for a JUnit report.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import type { Report } from './report';

delete process.env.ELECTRON_RUN_AS_NODE;
export const [program = '', ...given] = process.argv.slice(2);

/** False if the program failed. */
export function run(args: string[], file = program): boolean {
  // Windows starts a batch file only through its shell.
  const shell = /\.(bat|cmd)$/i.test(file);
  const quoted = (word: string): string => (shell ? `"${word}"` : word);
  const { status, error } = spawnSync(quoted(file), args.map(quoted), { stdio: 'inherit', shell });
  if (error) console.error(`${program}: command not found`);
  process.exitCode = error ? 127 : (status ?? 1);
  return status === 0;
}

/** The value of `FLAG VALUE` or `FLAG=VALUE`. */
export const valueOf = (flag: string): string | undefined =>
  given.find((arg) => arg.startsWith(`${flag}=`))?.slice(flag.length + 1) ??
  given.find((_, at) => given[at - 1] === flag);

interface JunitRun {
  /** Part of the names of the files that are left for `readJunitRuns`. */
  name: string;
  cwd: string;
  /** Where the command has the report written already. */
  own: string | undefined;
  /** The arguments, given the file for the report; null stands for the command's own. */
  args(results: string | null): string[];
}

export function runForJunit(report: Report, plan: JunitRun): void {
  const results = `${report.log}.${plan.name}.xml`;
  writeFileSync(`${report.log}.${plan.name}.cwd`, plan.cwd);
  run(plan.args(plan.own === undefined ? results : null));
  if (plan.own !== undefined && existsSync(plan.own)) copyFileSync(plan.own, results);
  report.end();
}
