import { digest } from '../digest';
import type { Gate } from '../gate';
import type { Reason } from '../reasons';
import { anyReason } from '../reasons';

/** Who can do something about a failed verdict on an outside agent's change. */
export interface Ownership {
  owner: 'agent' | 'user';
  /** Names a failure that may be meant, or none of the agent's business, and so is worth one try only. */
  once: string | null;
}

export function ownershipOf(reasons: Reason[], gate: Gate | null): Ownership {
  const baseTests = gate?.runs.baseline?.results.flatMap(({ tests }) => tests ?? []) ?? [];
  const baseRan = baseTests.some(({ status }) => status !== 'skipped');
  const mendable =
    anyReason(reasons, 'owner', 'agent') || (baseRan && anyReason(reasons, 'owner', 'agent_if_base_ran'));
  const codes = new Set(reasons.map(({ code }) => code));
  const doubtful =
    anyReason(reasons, 'owner', 'agent_once') || (codes.has('tests_failed') && hasOldFailures(gate));
  return {
    owner: mendable && !anyReason(reasons, 'owner', 'machine') ? 'agent' : 'user',
    once: codes.size === 1 && doubtful ? digest(reasons.map(({ code, tests }) => [code, tests])) : null,
  };
}

/** Whether the gate objects to a test that the user could tolerate. */
export function hasOldFailures(gate: Gate | null): boolean {
  return gate !== null && gate.reasons.some(({ tests }) => tests?.some((id) => gate.tolerable.includes(id)));
}
