// What a commit of the change would lack, and what of it the checks left out.
import type { Reason } from '../reasons';
import type { Round, RunState } from '../run/state';
import { listed } from '../wording';
import type { Trial } from './trial';

export function ignoredReasons({ copy_proof }: RunState, { snapshot }: Round): Reason[] {
  if (copy_proof?.ignored?.snapshot !== snapshot) return [];
  const { files } = copy_proof.ignored;
  const paths = files.map(({ path }) => path);
  const message = `The change needs ${listed(paths)}, which git ignores, so its commit would be broken. The rule is ${listed(files.map(({ rule }) => rule))}. Fix the rule, or use "git add -f". If a command makes the file, put that command in build_commands.`;
  const cause = `the change needs ${listed(paths)}, which git ignores`;
  return [{ code: 'ignored_dependency', cause, message, paths: paths.slice(0, 200) }];
}

export function unrunTests({ trace, current }: Trial): Reason[] {
  const paths = trace?.not_run ?? [];
  if (paths.length === 0) return [];
  const commands = current.results.filter(({ role }) => role === 'test').map(({ command }) => `"${command}"`);
  const message = `No test in ${listed(paths)} was run by ${listed(commands)}.`;
  return [{ code: 'test_not_run', message, advice: 'run_file', paths }];
}

export function undeclaredPackages({ trace }: Trial): Reason[] {
  const packages = trace?.undeclared ?? [];
  if (packages.length === 0) return [];
  const paths = packages.map(({ path }) => path);
  const message = `The change imports ${listed(packages.map(({ name }) => name))}, which no manifest asks for. It is installed only here, as ${listed(paths)}, which git leaves out. Add it to the project's dependencies.`;
  return [{ code: 'ignored_dependency', message, paths }];
}
