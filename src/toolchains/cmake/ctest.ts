import { existsSync } from 'node:fs';
import path from 'node:path';
import { convertPathToPattern, glob } from 'tinyglobby';
import { z } from 'zod';
import { namesIn, textOf } from '../../system/disk';
import { readRecord } from '../../system/files';
import { relativeFile, type Report } from '../report';
import type { Attachment, Job } from '../runner';
import { nodesOf, withTree } from '../syntax';
import { soundsLikeTests } from './lists';
import wrapper from './reporters/ctest.ts?text';
import { functionName, grammar } from './syntax';

const listingSchema = z.object({
  tests: z.array(z.object({ name: z.string(), command: z.array(z.string()).default([]) })),
});

export const attach = (job: Job): Attachment => ({
  files: { 'ctest.cjs': wrapper },
  wrapped: { program: 'ctest', subcommands: [] },
  collect: () => readRuns(job),
});

async function readRuns(job: Job): Promise<Report[]> {
  const files = (await namesIn(job.reports)).filter((name) => name.endsWith('.ctest.xml')).sort();
  const reports: Report[] = [];
  for (const file of files.map((name) => path.join(job.reports, name))) {
    const listing = await readRecord(file.replace(/xml$/, 'json'), listingSchema);
    const places = await placesOf(listing?.tests ?? [], job.root);
    for (const report of await job.readJunit([file], 'ctest')) {
      // ctest gives each test a class of its own name.
      const tests = report.tests.map((test) => {
        const id = test.id.slice(0, (test.id.length - ' > '.length) / 2);
        return places.has(id) ? { ...test, id, file: places.get(id) ?? null } : test;
      });
      reports.push({ ...report, tests });
    }
  }
  return reports;
}

/** The file of each test, where its command leaves no doubt. */
async function placesOf(
  tests: z.infer<typeof listingSchema>['tests'],
  root: string,
): Promise<Map<string, string | null>> {
  const sources = new Map<string, string[]>();
  const places = new Map<string, string | null>();
  for (const { name, command } of tests) {
    const [program = '', ...args] = command;
    const own = sources.get(program) ?? (await sourcesOf(program, root));
    sources.set(program, own);
    const scripts =
      own.length > 0
        ? []
        : command.flatMap((word) => (existsSync(word) ? (relativeFile(root, word) ?? []) : []));
    const named = [...own, ...scripts].filter((file) => soundsLikeTests(file) && path.extname(file) !== '');
    // A program that is run bare checks itself. With arguments, it may be the project's own.
    const candidates = named.length > 0 || args.length > 0 ? named : await havingMain(own, root);
    places.set(name, candidates.length === 1 ? (candidates[0] ?? null) : null);
  }
  return places;
}

/** A target's objects lie in a folder named after it, under the paths that their sources have. */
async function sourcesOf(program: string, root: string): Promise<string[]> {
  let build = path.dirname(program);
  while (!existsSync(path.join(build, 'CMakeCache.txt')) && build !== path.dirname(build))
    build = path.dirname(build);
  const home = /^CMAKE_HOME_DIRECTORY:INTERNAL=(.*)/m.exec(
    (await textOf(path.join(build, 'CMakeCache.txt'))) ?? '',
  )?.[1];
  if (home === undefined) return [];
  const folder = `CMakeFiles/${path.basename(program, '.exe')}.dir/`;
  const objects = await glob(`**/${convertPathToPattern(folder)}/**/*.{o,obj}`.replace('//', '/'), {
    cwd: build,
  });
  return objects.flatMap((object) => {
    const source = path.join(
      home,
      object
        .replace(folder, '')
        .replace(/\.o(bj)?$/, '')
        .replaceAll('__/', '../'),
    );
    return existsSync(source) ? (relativeFile(root, source) ?? []) : [];
  });
}

async function havingMain(sources: string[], root: string): Promise<string[]> {
  const found: string[] = [];
  for (const file of sources) {
    const text = (await textOf(path.join(root, file))) ?? '';
    const hasMain = await withTree(grammar, text, (tree) =>
      nodesOf(tree, 'function_definition').map(functionName).includes('main'),
    );
    if (hasMain) found.push(file);
  }
  return found;
}
