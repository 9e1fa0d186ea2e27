// How a watch moves on at the start of a turn, and at a finish with nothing to judge.
import type { Pin } from '../../core/agent-change';
import type { Base, TreeId } from '../../core/snapshot';
import type { Watch } from './watch-record';

export const baseAt = (tree: TreeId): Base => ({
  tree,
  commit: null,
  label: 'where the agent began',
  empty: false,
});

/** `pin` has taken in what the person did meanwhile, and `tree` is the workspace now. */
export function afterRest(watch: Watch | null, pin: Pin, tree: TreeId, turn: boolean): Watch {
  // Work that has had no verdict is still due one.
  const isDue = watch?.rested !== undefined && watch.rested !== watch.settled;
  return {
    pin,
    base: baseAt(pin.tree),
    state: turn ? 'working' : (watch?.state ?? 'clear'),
    settled: isDue || (watch?.state !== 'left' && pin.tree !== tree) ? pin.tree : tree,
    rested: tree,
    blocks: 0,
    raised: watch?.raised ?? [],
    pending: watch?.pending,
    failing: watch?.failing,
  };
}

/** For a checkout that is as it was at `rested`. Null if there is work to judge all the same. */
export function afterIdleTurn(watch: Watch, pin: Pin): Watch | null {
  if (watch.rested !== watch.settled || watch.pending || watch.news) return null;
  return { ...watch, pin, state: watch.settled === pin.tree ? 'clear' : 'left', blocks: 0, advised: false };
}
