import { decide } from '../decide';
import { exhausted } from '../decide/budget';
import { staleReason } from '../decide/staleness';
import type { Reason, Status } from '../reasons';
import type { RunState } from './state';
import type { RunStatus } from './status-rules';
import { isPass } from './status-rules';

/** What bears on a run's status and is not in its journal. */
export interface Circumstances {
  /** A process holds the run. */
  live: boolean;
  /** A process is about to take the run up, so how it last came to rest no longer counts. */
  starting?: boolean;
  damage?: string | null;
  /** Files that differ from the last judged snapshot, where the workspace was looked at. */
  changed?: string[];
  /** The workspace, or the judged snapshot, is not here to be compared. */
  unseen?: boolean;
}

export function statusOf(
  { rest }: RunState,
  { live, starting, changed = [], unseen, damage }: Circumstances,
): RunStatus {
  if (starting) return 'running';
  // What followed the damage is unknown, so no verdict before it stands.
  if (damage) return 'stopped';
  if (rest === null) return live ? 'running' : 'stopped';
  if (rest.type !== 'finished') return rest.type === 'waiting' ? 'awaiting_approval' : 'stopped';
  return isPass(rest.status) && (unseen || changed.length > 0) ? 'stale' : rest.status;
}

export function reasonsOf(state: RunState, circumstances: Circumstances): Reason[] {
  const { rest } = state;
  const status = statusOf(state, circumstances);
  if (rest?.type === 'finished' && status === rest.status) return rest.reasons;
  if (rest?.type === 'finished' && status === 'stale') {
    const message = `The run ended as ${rest.status}, but ${state.root} cannot be compared with what passed. Check again there.`;
    if (circumstances.unseen) return [{ code: 'stale', message }];
    const time = new Date(rest.at).toLocaleTimeString('en-GB', { hour: '2-digit', minute: '2-digit' });
    return [staleReason(circumstances.changed ?? [], `since it passed at ${time}`)];
  }
  const decision = status === 'awaiting_approval' ? decide(state) : null;
  return decision?.type === 'wait' ? decision.reasons : [];
}

/** The verdict on files that an agent changed after its last attempt. */
export const outOfAttempts: { status: Status; reasons: Reason[] } = {
  status: 'escalate',
  reasons: [exhausted('No attempt is left, so the files as they are now were not judged.')],
};
