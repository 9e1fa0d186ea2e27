import type { Contract } from '../../core/contract';
import { digest } from '../../core/digest';
import { InputError } from '../../core/errors';
import { pathMatcher } from '../../core/paths';
import type { Snapshot } from '../../core/snapshot';
import { listed } from '../../core/wording';
import type { Workspace } from '../../ports/workspace';
import type { Preflight } from './preflight-file';

type Field = keyof Contract;

/** What a preflight binds, by the name that a user knows it by. A new field of the contract must be placed here. */
const boundAs: Record<Field, string | null> = {
  subject: 'the task',
  objective: 'the task',
  non_goals: 'the task',
  constraints: 'the task',
  plan_reminders: 'the task',
  acceptance_criteria: 'the task',
  kind: 'the task',
  required_files: 'the task',
  in_copy: null,
  pin: 'the task',
  task_digest: 'the task',
  checks: 'the checks',
  excluded_paths: 'the excluded paths',
  privacy_mode: 'the privacy mode',
  seats: 'the seats',
  researcher: 'the seats',
  write: 'the repair policy',
  limits: 'the repair policy',
  review: 'the review policy',
  falsifier: 'the review policy',
  summary: 'the implementation summary',
  mutation_policy: 'the mutation limits',
  // The task's digest and the snapshot bind what the files say of these; flags may add to them.
  accept: null,
  proof: null,
  branch: null,
  // These tell a preflight from its run.
  goal: null,
  review_contract: null,
  needs_approval: null,
  by_products: null,
};

export function driftError(moved: string[]): InputError {
  return new InputError(
    'drift',
    `The run was refused because of drift. Changed since the preflight: ${moved.join('; ')}. Run "panda preflight" again.`,
  );
}

/** What differs between the approved contract and the one that the same request gives now. */
export function contractDrift(approved: Contract, now: Contract): string[] {
  // Drafting filled these in after the contract was built.
  const drafted: Contract = {
    ...now,
    kind: now.kind ?? approved.kind,
    acceptance_criteria:
      now.acceptance_criteria.length > 0 ? now.acceptance_criteria : approved.acceptance_criteria,
    mutation_policy: {
      ...now.mutation_policy,
      allowed_paths: now.mutation_policy.allowed_paths ?? approved.mutation_policy.allowed_paths,
    },
  };
  const details = new Map<string, string[]>();
  for (const [field, name] of Object.entries(boundAs) as [Field, string | null][]) {
    if (name === null || digest(approved[field]) === digest(drafted[field])) continue;
    details.set(name, [...(details.get(name) ?? []), ...differences(field, approved, drafted)]);
  }
  return [...details].map(([name, parts]) => (parts.length > 0 ? `${name} (${listed(parts)})` : name));
}

function differences(field: Field, before: Contract, after: Contract): string[] {
  if (field === 'task_digest') return [];
  if (field === 'privacy_mode') return [`${before.privacy_mode}, now ${after.privacy_mode}`];
  const parts = (contract: Contract): Record<string, unknown> => {
    if (field === 'seats') return Object.fromEntries(contract.seats.map((seat) => [seat.name, seat]));
    const value = contract[field];
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? value : { [field]: value };
  };
  const [old, now] = [parts(before), parts(after)];
  return Object.keys({ ...old, ...now }).filter((key) => digest(old[key]) !== digest(now[key]));
}

export async function snapshotDrift(
  workspace: Workspace,
  { snapshot: before }: Preflight,
  now: Snapshot,
  byProducts: string[],
): Promise<string[]> {
  const uncovered = [...before.uncovered, ...now.uncovered].map(({ path }) => path);
  const appeared = uncovered.filter((path) => uncovered.indexOf(path) === uncovered.lastIndexOf(path));
  if (before.tree === now.tree && appeared.length === 0) return [];
  // The earlier tree is unknown here when the preflight used another state directory.
  const changes = await workspace.changes(before.tree, now.tree).catch(() => null);
  if (!changes) return ['the workspace snapshot'];
  // The run's own output folder may have held files that the preflight saw.
  const isByProduct = pathMatcher(byProducts);
  const files = changes
    .filter(({ path, status }) => status !== 'deleted' || !isByProduct(path))
    .map(({ path }) => path);
  const moved = [...files, ...appeared];
  return moved.length > 0 ? [`the workspace snapshot (${listed(moved, 10)})`] : [];
}
