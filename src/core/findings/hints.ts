import type { Hint } from '../gate/check-run';
import type { RunState } from '../run/state';
import type { TreeId } from '../snapshot';

/** The hints about a snapshot that the user has not dismissed. */
export function openHints({ measures, dismissed_hints }: RunState, snapshot: TreeId): Hint[] {
  return (measures[snapshot]?.hints ?? []).filter(({ id = '' }) => !dismissed_hints.includes(id));
}
