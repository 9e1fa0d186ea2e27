import { createChecks } from '../../src/checks/index';
import { temporaryFolder, writeFiles, type Files } from './repository';

export const checkRules = (rules = {}) => ({
  commands: [],
  setup_commands: [],
  build_commands: [],
  carry_files: [],
  junit_xml: [],
  test_paths: [],
  no_check_paths: [],
  timeout_seconds: null,
  ...rules,
});

export const realChecks = (env = process.env) => createChecks({ env, signal: new AbortController().signal });

export function folderWith(files: Files) {
  const root = temporaryFolder('my project');
  writeFiles(root, files);
  return root;
}

/** Runs commands in a folder. `options` holds further rules, and fields of the request. */
export function runChecks(root: string, commands: string[], options: any = {}) {
  const { rules, environment, ...request } = options;
  return realChecks(environment).run({
    root,
    folder: '',
    env: {},
    rules: checkRules({ commands, ...rules }),
    setUp: false,
    only: null,
    testsOnly: false,
    deadline: Date.now() + 280_000,
    confine: null,
    ...request,
  });
}

export const runCheck = async (root: string, command: string, options = {}) =>
  (await runChecks(root, [command], options))[0];

/** One sorted line for each test: its id, then "passed", "skipped" or the kind of its failure. */
export const summary = ({ tests }) =>
  tests?.map(({ id, status, failure }) => `${id}: ${failure ?? status}`).sort();

export const manifest = (scripts, more = {}) =>
  JSON.stringify({ name: 'sample', version: '1.0.0', scripts, ...more });
