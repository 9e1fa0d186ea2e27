import { digest } from '../../core/digest';
import type { Audit } from '../tasks/audit';
import type { Task } from '../tasks/task';
import type { ArmName } from './arms';
import type { Setup } from './setup';

export interface Shard {
  /** From 1. */
  index: number;
  total: number;
}

/** One arm's turn at one repeat of one task. It takes more than one attempt only if the machine fails. */
export interface Trial {
  trial_id: string;
  /** Shared by all arms, and by other set-ups. */
  pair_id: string;
  task: Task;
  audit: Audit | null;
  arm: ArmName;
  repeat: number;
}

export function shortDigest(value: unknown): string {
  return digest(value).slice(0, 16);
}

/**
 * Pairs are dealt out whole, so that compared arms meet the same machine at the same hour. Each task has its first
 * repeat before any has a second, and the arms take turns at going first.
 */
export function schedule(
  tasks: Pick<Trial, 'task' | 'audit'>[],
  plan: { arms: ArmName[]; repeats: number; shard: Shard; setup: Setup },
): Trial[] {
  const { arms, repeats, shard, setup } = plan;
  const pairs = Array.from({ length: repeats }, (_, index) =>
    tasks.map((entry) => ({ ...entry, repeat: index + 1 })),
  ).flat();
  return pairs.flatMap((pair, index) => {
    if (index % shard.total !== shard.index - 1) return [];
    // An audit that comes after the results must not promote them.
    const pair_id = shortDigest([pair.task.name, pair.task.hash, pair.audit !== null, pair.repeat]);
    const first = index % arms.length;
    return [...arms.slice(first), ...arms.slice(0, first)].map((arm) => ({
      ...pair,
      arm,
      pair_id,
      trial_id: shortDigest([pair_id, arm, setup]),
    }));
  });
}
