import { posix } from 'node:path';
import { anyOf, named, type FileKinds } from '../file-kinds';
import { isScript, script } from './syntax';

const configured = 'jest|vitest|ava|karma|playwright|cypress|wdio|nyc|c8';
const likelyTests = named(String.raw`(tests?|test[-_][^/]*|[^/]*[-_](test|spec))\.${script}`);
const coverageReports = [
  'lcov.info',
  'coverage-final.json',
  'clover.xml',
  'lcov-report',
  'coverage_html.js',
  'tmp',
];

export const files: FileKinds = {
  source: ['js', 'jsx', 'cjs', 'mjs', 'ts', 'tsx', 'cts', 'mts', 'vue', 'svelte'],
  manifests: ['package.json'],
  locks: [
    'package-lock.json',
    'npm-shrinkwrap.json',
    'pnpm-lock.yaml',
    'yarn.lock',
    'bun.lock',
    'bun.lockb',
    'deno.lock',
  ],
  carried: ['install-state.gz'],

  settings: named(
    String.raw`(${configured})([.-][\w.-]+)?\.(conf|config|workspace|projects|preset)(\.[\w.-]+)?\.\w+`,
    String.raw`\.(mocharc|taprc|nycrc|c8rc|borp)(\.\w+)?|mocha\.opts|jasmine\.json|node\.config\.json`,
    String.raw`\.npmrc|\.yarnrc(\.yml)?|bunfig\.toml|tsconfig\.(test|spec|jest|vitest)\.json`,
  ),
  mixed: named(String.raw`package\.json|vite\.config\.${script}`),
  tests: new RegExp(String.raw`\.(test|spec|test-d|cy)\.${script}$`),
  likelyTests,
  support: anyOf(
    /(^|\/)__(tests?|snapshots|mocks|fixtures|image_snapshots)__\/|\.(spec|test)\.\w+-snapshots\//,
    named(String.raw`(jest|vitest|mocha)[.-]setup[\w.-]*|setup-?[Tt]ests?\.${script}`),
  ),
  testWords: /\.cy\./,
  holdsTests: (path) =>
    isScript(path) &&
    !path.endsWith('.d.ts') &&
    (/(^|\/)(tests?|specs?|e2e|__tests__)\//.test(path) || likelyTests.test(path)),
  testsByContent: true,
  newTests: () => ({ beside: ['*.{test,spec}.*'], folders: ['test', 'tests'] }),

  installed: ['node_modules', 'bower_components', '.pnp.{js,cjs,loader.mjs,data.json}'],
  installMarks: ['.package-lock.json', '.modules.yaml', '.yarn-integrity', '.yarn-state.yml', '.bin'],
  installedIfIgnored: ['.yarn'],
  caches: /^(\.nyc_output|\.turbo|\.nx|\.parcel-cache|\.eslintcache|.+\.tsbuildinfo)$/,
  toolCaches: /^(\.cache|\.vite(-temp)?|\.vitest|\.tmp|\.pnpm-workspace-state.*|\.rush)$/,
  generated(folder, has) {
    if (/(^|\/)\.yarn\/(cache|unplugged)$/.test(folder)) return 'dependency';
    if (posix.basename(folder) === 'test-results' && has(folder, '.last-run.json')) return 'cache';
    if (posix.basename(folder) === 'playwright-report' && has(folder, 'index.html')) return 'cache';
    return posix.basename(folder) === 'coverage' && coverageReports.some((name) => has(folder, name))
      ? 'cache'
      : null;
  },
  builds: [
    {
      from: /\.([cm]?[jt]sx?|vue|svelte)$/,
      to: /((^|\/)(dist|build|out)\/.*|[./-](min|bundle|umd)|^bundle)\.[cm]?js$/,
    },
  ],
};
