import path from 'node:path';
import { createChecks, detectCommands } from '../../../../src/checks';
import { eventSchema, type RunEvent } from '../../../../src/core/run/events';
import { fold } from '../../../../src/core/run/fold';
import { draft } from '../../../../src/engine/steps/draft';
import { createCache } from '../../../../src/journal';
import { ignoredPaths, prepareRun } from '../../../../src/runtime/config/prepare-run';
import { locateWorkspace, openWorkspace } from '../../../../src/workspace';
import { repository, temporaryFolder, unredacted, writeFiles, type Files } from '../../../support/repository';

export const seat = (name: string, more = {}) =>
  ({
    name,
    backend: 'command',
    command: ['node', 'seat.mjs'],
    model: `model-${name}`,
    family: name,
    ...more,
  }) as any;

export const fullProfile = { agents: [seat('a'), seat('b')], implementer: seat('writer') };

export const calculator = {
  'package.json': JSON.stringify({ scripts: { test: 'node --test' } }),
  'src/add.js': '// Sums.\nexport const add = (a, b) => a - b;\n',
  'src/other.js': 'export const other = 1;\n',
  'test/add.test.js': "import '../src/add.js';\n",
};

export const brief = {
  kind: 'fix' as const,
  acceptance_criteria: ['add(1, 2) is 3'],
  anchors: [
    {
      path: 'src/add.js',
      line_start: 2,
      line_end: 2,
      quote: 'add = (a, b) => a - b',
      side: 'new' as const,
      verified: true,
      why: 'Subtracts.',
    },
  ],
  dangling: 0,
  failure: null,
};

export function taskFile(task: object) {
  const folder = temporaryFolder();
  writeFiles(folder, { 'task.json': JSON.stringify({ objective: 'Make add return the sum', ...task }) });
  return { type: 'file' as const, path: path.join(folder, 'task.json') };
}

export const run = (task: any, options = {}, preflightFile: string | null = null) =>
  ({ workflow: 'run', task, base: null, preflightFile, options }) as const;
export const preflight = (task: any, options = {}) =>
  ({ workflow: 'preflight', task, base: null, options }) as const;
export const check = (options = {}) =>
  ({ workflow: 'check', target: { type: 'uncommitted', base: null }, task: null, options }) as const;
export const consult = (subject: any, options = {}) =>
  ({ workflow: 'consult', subject, target: { type: 'uncommitted', base: null }, options }) as const;
export const text = (words: string) => ({ type: 'text', text: words }) as const;

/** A real repository, and a run's first steps on it: preparing and drafting. */
export function project(files: Files = calculator, folder = '') {
  const repo = repository(files);
  const home = temporaryFolder('home');
  const { signal } = new AbortController();
  const cache = createCache(home);
  const checks = createChecks({ env: process.env, signal });

  async function prepare(request: any, profile: any = fullProfile, earlier?: any) {
    const location = await locateWorkspace(path.join(repo.root, folder), process.env);
    const ignore = await ignoredPaths(request, location);
    const workspace = await openWorkspace(location, { home, env: process.env, signal, ignore });
    const detect = (tree: string, changed: string[] | null) =>
      detectCommands({ trees: workspace, tree, ...location, env: process.env, changed });
    const prepared = await prepareRun(request, {
      workspace,
      profile,
      detect,
      redact: unredacted,
      earlier: async () => earlier,
    });

    const { contract, base, snapshot, notes, seed } = prepared;
    const start = {
      run_id: 'r1',
      root: repo.root,
      folder,
      host: 'test',
      contract,
      base,
      snapshot,
      fresh: false,
      notes,
    };
    const events: RunEvent[] = [{ type: 'run_started', ...start }, ...seed];
    const state = () =>
      fold(events.map((event) => ({ at: '2024-01-01T00:00:00.000Z', event: eventSchema.parse(event) })));
    const record = async (event: RunEvent) => void events.push(event);
    async function drafted(...before: RunEvent[]) {
      events.push(...before);
      await draft({ type: 'draft' }, {
        state: state(),
        workspace,
        checks,
        cache,
        signal,
        record,
        redact: unredacted,
      } as any);
      return state();
    }
    return { ...prepared, workspace, state, drafted };
  }
  return { ...repo, prepare, cache };
}
