import path from 'node:path';
import { textOf } from '../../system/disk';
import { readJunitRuns } from '../junit-runs';
import type { Attachment, Job, JunitReading } from '../runner';
import wrapper from './reporters/deno.ts?text';
import { manifests, tasksIn, type Tasks } from './tasks';

export const testFile = /(^|[\\/._])test\.[cm]?[jt]sx?$|(^|[\\/])__tests__[\\/]/;

/** The files that each test at the top level was printed under. */
function filesByTitle(output: string): Map<string, Set<string>> {
  const found = new Map<string, Set<string>>();
  let current: string | undefined;
  for (const line of output.split(/\r?\n/)) {
    current = /^running \d+ tests? from (.+)$/.exec(line)?.[1] ?? current;
    const [, file = current, title] = /^(?:(\.\S+) => )?(\S.*?) \.\.\.(?: |$)/.exec(line) ?? [];
    if (file !== undefined && title !== undefined)
      found.set(title, (found.get(title) ?? new Set<string>()).add(file));
  }
  return found;
}

/** The report files a test under whatever called `Deno.test`, which is a library for tests in `describe`. */
function adaptTo(output: string, cwd: string): NonNullable<JunitReading['adapt']> {
  const printed = filesByTitle(output);
  return (test, scope) => {
    // An example in a comment is named after its lines, which move.
    const documented = /^(.+?)[$#]\d+-\d+\.\w+$/.exec(scope)?.[1];
    if (documented !== undefined)
      return { ...test, file: path.resolve(cwd, documented), name: 'example', line: null };
    if (test.file && testFile.test(test.file)) return test;
    const [file, ...others] = printed.get(test.name) ?? printed.get(test.name.split(' > ')[0] ?? '') ?? [];
    const known = file !== undefined && others.length === 0;
    return { ...test, file: known ? path.resolve(cwd, file) : null, line: null, scope: '' };
  };
}

export async function attach(job: Job): Promise<Attachment> {
  const tasks: Record<string, Tasks> = {};
  for (const folder of new Set([job.root, job.cwd, ...job.folders])) {
    const texts = await Promise.all(manifests.map((name) => textOf(path.join(folder, name))));
    tasks[folder] = tasksIn(texts.find((text) => text !== null) ?? null);
  }
  return {
    files: { 'deno.cjs': wrapper, 'deno-tasks.json': JSON.stringify(tasks) },
    wrapped: { program: 'deno', subcommands: ['test', 'task'] },
    collect: (output) =>
      readJunitRuns(job, output, {
        program: 'deno',
        runner: 'deno test',
        adapt: (cwd) => adaptTo(output, cwd),
        unloaded: /^(?<file>\S.*) \(uncaught error\)\n(?<message>error: [^]*?)\nThis error was not caught/gm,
      }),
  };
}
