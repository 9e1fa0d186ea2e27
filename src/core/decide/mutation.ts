import type { Contract } from '../contract';
import { pathMatcher } from '../paths';
import type { Reason } from '../reasons';
import type { FileChange } from '../snapshot';
import { count, listed } from '../wording';

const isOwnConfiguration = pathMatcher(['.panda', '**/.panda']);

/** Holds all that Panda wrote to the contract's limits. `granted` paths, a reproduction's test, need no allowance. */
export function mutationReasons(
  policy: Contract['mutation_policy'],
  written: FileChange[],
  granted: string[],
): Reason[] {
  const allowed = pathMatcher(policy.allowed_paths ?? []);
  const lines = written.reduce((sum, { added, removed }) => sum + added + removed, 0);
  const beyond = (what: string, why: string): Reason => ({
    code: 'mutation_limit',
    cause: `the writer wants to change ${what}, ${why}`,
    message: `The writer wants to change ${what}, ${why}.`,
  });
  const offending = (why: string, test: (change: FileChange) => boolean): Reason[] => {
    const paths = written.filter(test).map(({ path }) => path);
    return paths.length > 0 ? [{ ...beyond(listed(paths), why), paths }] : [];
  };
  const over = (amount: number, limit: number, noun: string): Reason[] =>
    amount > limit ? [beyond(count(amount, noun), `and the contract allows ${limit}`)] : [];
  return [
    ...offending("Panda's own configuration, which no contract can allow", ({ path }) =>
      isOwnConfiguration(path),
    ),
    ...offending(
      'outside the paths that you approved',
      ({ path }) => !(isOwnConfiguration(path) || allowed(path) || granted.includes(path)),
    ),
    ...over(written.length, policy.max_changed_files, 'file'),
    ...over(lines, policy.max_changed_lines, 'line'),
    ...offending(
      'and the contract allows no binary files',
      ({ binary }) => binary && !policy.allow_binary_changes,
    ),
    ...offending(
      'and the contract allows no symbolic links',
      ({ symlink }) => symlink && !policy.allow_symlink_changes,
    ),
  ];
}
