import { pathMatcher } from '../paths';
import type { FileChange } from '../snapshot';
import { count } from '../wording';
import type { Contract } from './index';
import { isProtected, isWithin, literal } from './scope';

/** The contract that allows what was written and no more. Null where no contract may. */
export function widenedFor(
  contract: Contract,
  written: FileChange[],
  { folder, granted }: { folder: string; granted: string[] },
): Contract | null {
  const { mutation_policy: policy } = contract;
  const allowed = pathMatcher(policy.allowed_paths ?? []);
  const paths = written.map(({ path }) => path);
  const outside = paths.filter((path) => !allowed(path) && !granted.includes(path));
  // A name with a wildcard in it would allow more than itself.
  const isBarred = (path: string): boolean => !isWithin(folder, path) || /[*?]/.test(path);
  if (contract.pin || paths.some(isProtected) || outside.some(isBarred)) return null;
  const lines = written.reduce((sum, { added, removed }) => sum + added + removed, 0);
  return {
    ...contract,
    mutation_policy: {
      allowed_paths: [...(policy.allowed_paths ?? []), ...outside.map(literal)],
      max_changed_files: Math.max(policy.max_changed_files, written.length),
      max_changed_lines: Math.max(policy.max_changed_lines, lines),
      allow_binary_changes: policy.allow_binary_changes || written.some(({ binary }) => binary),
      allow_symlink_changes: policy.allow_symlink_changes || written.some(({ symlink }) => symlink),
    },
  };
}

/** What the second contract lets the writer change beyond the first. */
export function widenings({ mutation_policy: old }: Contract, { mutation_policy: now }: Contract): string[] {
  return [
    ...(now.allowed_paths ?? []).filter((path) => !old.allowed_paths?.includes(path)),
    now.max_changed_files > old.max_changed_files && `up to ${count(now.max_changed_files, 'file')}`,
    now.max_changed_lines > old.max_changed_lines && `up to ${count(now.max_changed_lines, 'line')}`,
    now.allow_binary_changes && !old.allow_binary_changes && 'binary files',
    now.allow_symlink_changes && !old.allow_symlink_changes && 'symbolic links',
  ].filter((what) => typeof what === 'string');
}
