// Deno's test runner and its tasks. Its sources are the JavaScript toolchain's.
import path, { posix } from 'node:path';
import { valueAt } from '../data';
import { dataDivider, jsonFormat } from '../data-divider';
import { named } from '../file-kinds';
import type { Site } from '../site';
import type { Detected, Toolchain } from '../toolchain';
import { attach, testFile } from './results';
import { followTasks, manifests, parseConfig, tasksIn } from './tasks';
import { userCacheFolder } from '../../system/platform';

async function detect({ files, read }: Site): Promise<Detected> {
  const manifest = manifests.find((name) => files.includes(name));
  if (manifest === undefined) return {};
  // Beside a package's own test script, the file is only there to publish it.
  if (valueAt(parseConfig(await read('package.json')), ['scripts', 'test']) !== undefined) return {};
  const text = await read(manifest);
  if (tasksIn(text).test) return { commands: ['deno task test'] };
  if (files.includes('package.json') && !files.includes('deno.lock')) return {};
  const permissions = valueAt(parseConfig(text), ['test', 'permissions']) ? '-P' : '--allow-all';
  return files.some((file) => testFile.test(file)) ? { commands: [`deno test ${permissions}`] } : {};
}

export const deno: Toolchain = {
  files: {
    source: [],
    manifests,
    madeLocks: ['deno.lock'],
    mixed: named(String.raw`deno\.jsonc?`),
  },
  detect,
  commands: { follow: followTasks },
  runners: [{ name: 'deno test', command: /^deno( -q| --quiet)? test( |$)(?!.*--no-run)/ }],
  attach,
  output: {
    cannotStart: [
      /^error: (?:JSR package manifest for .* failed to load|Import '.*' failed|Failed (?:loading|caching) ).*$/m,
    ],
    foundNothing: /No test modules found/,
    uncompiled: /\bTS\d+ \[ERROR]/,
  },
  variables: {
    unattended: { DENO_NO_UPDATE_CHECK: '1', DENO_NO_PROMPT: '1' },
    caches: (env, home) => ({
      written: {
        DENO_DIR: env.DENO_DIR ?? path.join(userCacheFolder(env, home), 'deno'),
      },
    }),
  },
  setUp: {
    dividerFor(file, reaches) {
      if (!manifests.includes(posix.basename(file))) return null;
      const tasks = reaches.flatMap(({ scripts }) => [...(scripts.get(file) ?? [])]);
      return dataDivider({ ...jsonFormat, parse: parseConfig }, () => [
        ['test'],
        ['exclude'],
        ...tasks.map((name) => ['tasks', name]),
      ]);
    },
  },
  copy: { manifests: named(String.raw`deno\.jsonc?`) },
};
