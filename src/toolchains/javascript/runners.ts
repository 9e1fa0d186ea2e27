import path, { posix } from 'node:path';
import type { Attachment, Job, Output, Runner } from '../runner';
import { tapReader } from '../tap';
import jestFilter from './reporters/jest-filter.ts?text';
import playwrightReporter from './reporters/playwright-reporter.ts?text';
import preload from './reporters/preload.ts?text';
import vitestReporter from './reporters/vitest-reporter.mts?text';
import { isScript } from './syntax';

const namesFiles = (operand: string): boolean => posix.extname(operand) !== '' || operand.includes('*');
const selects = (operand: string): string[] => (namesFiles(operand) ? [operand] : []);
const marks = [String.raw`^(describe|test|it)\(`];

export const runners: Runner[] = [
  { name: 'node:test', command: /^(node|tsx)( .*)? --test( |$)/, isolates: isScript, selects },
  { name: 'jest', command: /^(jest|(react-scripts|craco) test)( |$)/, isolates: isScript, marks },
  {
    name: 'vitest',
    command: /^vitest( |$)(?!bench|list)/,
    isolates: isScript,
    marks,
    replacesReporters: true,
  },
  {
    name: 'mocha',
    command: /^(_|ts-)?mocha( |$)/,
    selects: (operand) => [namesFiles(operand) ? operand : `${operand}/**/*.{js,cjs,mjs,ts}`],
  },
  { name: 'ava', command: /^ava( |$)(?!debug|reset-cache)/, isolates: isScript, selects },
  { name: 'playwright', command: /^playwright test( |$)(?!.*--list)/ },
  { name: 'tap', command: /^tape( |$)/, selects, readLog: (root) => tapReader(root, true) },
];

/** Node's own coverage would count the preload against the project's floor anywhere else. */
const preloaded = 'node_modules/preload.cjs';

export const attach = ({ hooks }: Job): Attachment => ({
  files: {
    [preloaded]: preload,
    'jest-filter.cjs': jestFilter,
    'vitest.mjs': vitestReporter,
    'playwright.cjs': playwrightReporter,
  },
  options: { NODE_OPTIONS: `--require ${JSON.stringify(path.join(hooks, preloaded))}` },
  interpreters: { programs: ['node'], variable: 'NODE_OPTIONS' },
});

export const output: Output = {
  cannotStart: [
    /^npm (?:error|ERR!) (?:Missing script|enoent Could not read|could not determine executable|npx canceled|No workspaces found).*$/im,
    /^.*ERR_PNPM_(?:NO_SCRIPT|NO_IMPORTER_MANIFEST_FOUND|RECURSIVE_RUN_NO_SCRIPT).*$/m,
    /^.*(?:Command ".+" not found|Couldn't find a (?:script named|package\.json)).*$/m,
    /^Error: Cannot find module '.*'$(?=[^]{0,2000}requireStack: \[])/m,
  ],
  foundNothing: /No tests? (files? )?found|^Could not find '|Couldn.t find any files to test/m,
  floor: {
    missed:
      /^ERROR: (?:Coverage for|Uncovered) .*(?:threshold|exceed)|^Jest: .*(?:threshold|Coverage data for)|Error: [\d.]+% \w+ coverage does not meet threshold/m,
    reporters: /^(npx )?(c8|nyc) (report|check-coverage|merge)( |$)/,
  },
  diagnostic: /^(\S.*?\.[cm]?tsx?)(?:\(\d+,\d+\):|:\d+:\d+ -) error TS\d+.*/gm,
  junit: { unloaded: /Test suite failed to run/ },
};
