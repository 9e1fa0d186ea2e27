import { posix } from 'node:path';
import { dataDivider, jsonFormat } from '../data-divider';
import type { Divider } from '../divider';
import type { SetUp } from '../toolchain';
import { findDiversions } from './aliases';
import { parseManifest } from './package-scripts';
import { isScript } from './syntax';
import { viteDivider } from './vite-config';

const runnerKeys = ['jest', 'mocha', 'ava', 'tap', 'c8', 'nyc', 'vitest', 'jest-junit', 'config'];
const endings = ['.js', '.cjs', '.mjs', '.ts', '.mts', '.json', '/index.js', '/index.ts'];
const isolationOff =
  /test-isolation["']?[=: ]+["']?none|--no-isolate|isolate["']?\s*[:=]\s*false|\brunner["']?\s*:/;

const manifestDivider = (scripts: string[]): Divider => ({
  ...dataDivider(jsonFormat, () => [
    ...runnerKeys.map((key) => [key]),
    ...scripts.map((name) => ['scripts', name]),
  ]),
  // A package that the other side lacks has no scripts there to go back to, and a missing one fails the run.
  standIn: (code) => JSON.stringify({ scripts: parseManifest(code).scripts }),
});

export const setUp: SetUp = {
  dividerFor(path, reaches) {
    const name = posix.basename(path);
    if (name === 'package.json')
      return manifestDivider(reaches.flatMap(({ scripts }) => [...(scripts.get(path) ?? [])]));
    return name.startsWith('vite.config.') ? viteDivider(path) : null;
  },
  loadingFlags:
    /^(-r|--(require|import|(experimental-)?loader|file|env-file|opts|(test-)?reporter|test-global-setup|setupFiles(AfterEnv)?|globalSetup))$/,
  valueFlags:
    /^(-[gtR]|--(grep|watch-files|test-(name|skip)-pattern|test-coverage-\w+|test-reporter-destination))$/,
  loadingKeys: [
    ...[
      'setupFiles',
      'setupFilesAfterEnv',
      'globalSetup',
      'globalTeardown',
      'testEnvironment',
      'environment',
    ],
    ...['runner', 'testRunner', 'testSequencer', 'testResultsProcessor', 'resolver', 'snapshotResolver'],
    ...['snapshotSerializers', 'preset', 'reporters?', 'transform', 'filter', 'projects', 'extends'],
    ...['require', 'import', 'file', 'loader', 'node-option'],
  ],
  selectingKeys: ['testMatch', 'spec'],
  candidates: (name) => [...endings.map((ending) => name + ending), name.replace(/js$/, 'ts')],

  async entangles(files, side) {
    if (isolationOff.test(side.settings)) return true;
    const scripts = files.filter((path) => isScript(path) && side.project.has(path));
    // A script among the tests that defines none is something that they load or start.
    for (const path of scripts.filter((file) => !/\.(test|spec)\./.test(file))) {
      if ((await side.outline(path))?.tests.length === 0) return true;
    }
    return side.areUsed(scripts);
  },
  diversions: findDiversions,
};
