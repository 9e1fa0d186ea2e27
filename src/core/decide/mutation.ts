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
  const widen = ' If that is meant, run the task again with a wider mutation_policy in a task file.';
  const offending = (lead: string, test: (change: FileChange) => boolean, remedy = widen): Reason[] => {
    const paths = written.filter(test).map(({ path }) => path);
    return paths.length > 0
      ? [{ code: 'mutation_limit', message: `${lead}: ${listed(paths)}.${remedy}`, paths }]
      : [];
  };
  const over = (amount: number, limit: number, noun: string): Reason[] =>
    amount > limit
      ? [
          {
            code: 'mutation_limit',
            message: `The candidate changes ${count(amount, noun)}, and the contract allows ${limit}.${widen}`,
          },
        ]
      : [];
  return [
    ...offending(
      "The candidate changes Panda's own configuration, which no contract can allow",
      ({ path }) => isOwnConfiguration(path),
      '',
    ),
    ...offending(
      'The candidate changes files outside allowed_paths',
      ({ path }) => !(isOwnConfiguration(path) || allowed(path) || granted.includes(path)),
    ),
    ...over(written.length, policy.max_changed_files, 'file'),
    ...over(lines, policy.max_changed_lines, 'line'),
    ...offending(
      'The candidate changes binary files, which the contract does not allow',
      ({ binary }) => binary && !policy.allow_binary_changes,
    ),
    ...offending(
      'The candidate changes symbolic links, which the contract does not allow',
      ({ symlink }) => symlink && !policy.allow_symlink_changes,
    ),
  ];
}
