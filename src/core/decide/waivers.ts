import { copyGap, waivable } from '../gate/weak-evidence';
import type { Entry } from '../run/events';
import { fold } from '../run/fold';
import type { RunState } from '../run/state';
import { judge } from './judge';
import { currentRound } from './loop';

/** The keys of the gaps that the run shows now, which are all that a waiver given now covers. */
export function shownGaps(state: RunState): string[] {
  const round = currentRound(state);
  const gate = round && judge(state, round).gate;
  return gate ? gate.waivable : waivable([copyGap(state)].filter((gap) => gap !== null));
}

/** What the user saw when they gave a waiver of version 0.1 in this run. One that a run only inherited saw nothing. */
export function gapsBehindOldWaivers(entries: readonly Entry[]): string[] {
  return entries.flatMap(({ event }, at) => {
    if (event.type !== 'weak_evidence_waived' || event.causes) return [];
    const before = fold(entries.slice(0, at));
    return before.rest === null ? [] : shownGaps(before);
  });
}
