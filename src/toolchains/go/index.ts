import path, { posix } from 'node:path';
import type { Side, Toolchain } from '../toolchain';
import { copy } from './copy';
import { coverage } from './coverage';
import { detect, standsApart } from './detect';
import { hints } from './hints';
import { goReader } from './log';
import wrapper from './reporters/go.ts?text';
import { selection } from './selection';
import { staticChecks } from './static-checks';
import { syntax } from './syntax';

const isTestFile = (file: string): boolean => file.endsWith('_test.go');

/** A new file shares its package's process. The base's tests there rerun only if one of their files changed. */
function joinsPackage(files: string[], { project, isBase }: Side): boolean {
  const own = isBase ? files.filter(isTestFile) : [];
  const rerun = new Set(own.filter((file) => project.has(file)).map((file) => posix.dirname(file)));
  const joined = new Set(own.map((file) => posix.dirname(file)).filter((folder) => !rerun.has(folder)));
  return joined.size > 0 && project.files.some((file) => isTestFile(file) && joined.has(posix.dirname(file)));
}

export const go: Toolchain = {
  files: {
    source: ['go'],
    manifests: ['go.mod'],
    locks: ['go.sum', 'go.work.sum'],
    carried: ['go.work'],
    tests: /_test\.go$/,
    holdsTests: () => false,
    newTests: () => ({ beside: ['*_test.go', 'testdata/'], folders: [] }),
    installedIfIgnored: ['vendor/modules.txt'],
    builds: [{ from: /\.proto$/, to: /\.pb\.go$/ }],
  },
  detect,
  standsApart,
  commands: { plain: [/^(gofmt|goimports|golangci-lint|staticcheck|go (vet|build|fmt|mod))( |$)/] },
  runners: [
    {
      name: 'go test',
      command: /^(go( -C \S+)? test|gotestsum)( |$)/,
      isolates: isTestFile,
      readLog: goReader,
    },
  ],
  attach: () => ({ files: { 'go.cjs': wrapper }, wrapped: { program: 'go', subcommands: ['test'] } }),
  output: {
    cannotStart: [
      /^.*(?:go\.mod file not found|does not contain main module|module lookup disabled|: dial tcp|toolchain not available).*$/m,
    ],
    foundNothing: /no packages to test|matched no packages/,
    uncompiled: /\.go:\d+:\d+: /,
  },
  variables: {
    searchPaths: ['GOWORK'],
    caches: (env, home) => ({
      written: {
        GOCACHE: env.GOCACHE ?? path.join(env.XDG_CACHE_HOME ?? path.join(home, '.cache'), 'go-build'),
      },
    }),
  },
  syntax,
  selection,
  modules: {
    areFolders: true,
    async refersTo(module, { outline }) {
      const ending = `/${module.split('/').slice(-2).join('/')}`;
      return (await outline())?.imports.some((name) => name.endsWith(ending)) ?? false;
    },
  },
  setUp: { entangles: (files, side) => Promise.resolve(joinsPackage(files, side)) },
  copy,
  missing: {
    pattern: /(?:no required module provides|missing go\.sum entry for module providing) package ([\w./-]+)/,
    packageOf: (specifier) => specifier.split('/', 3).join('/'),
  },
  hints,
  coverage,
  staticChecks,
};
