import type { Contract } from '../contract';
import { widenedFor } from '../contract/widen';
import type { Round, RunState } from '../run/state';
import { listed } from '../wording';
import { grantedPaths, judge } from './judge';

/** A last attempt that went beyond the contract, and the two ways on from it. */
export interface Overreach {
  round: Round;
  /** The files that it may not change. Empty where it is only too large. */
  paths: string[];
  /** The contract that would allow it; null where none may. */
  wider: Contract | null;
}

export function overreachOf(state: RunState): Overreach | null {
  const round = state.rounds.at(-1);
  const measure = round?.origin === 'written' && state.measures[round.snapshot];
  if (!round || !measure || state.write_failure) return null;
  const reasons = judge(state, round).reasons.filter(({ code }) => code === 'mutation_limit');
  if (reasons.length === 0) return null;
  const room = { folder: state.folder, granted: grantedPaths(state, round) };
  return {
    round,
    paths: [...new Set(reasons.flatMap(({ paths }) => paths ?? []))],
    wider: state.contract.needs_approval ? widenedFor(state.contract, measure.written, room) : null,
  };
}

/** The note that sends such an attempt back. */
export function withinLimitsNote({ paths }: Overreach): string {
  return paths.length > 0
    ? `Do the task without changing ${listed(paths, 20)}.`
    : "Do the task within the contract's limits on files and lines.";
}
