import type { Finding } from '../findings/finding';
import { isReproduced } from '../findings/ledger';
import type { Reason } from '../reasons';
import { reasonRules } from '../reasons';
import type { Round, RunState } from '../run/state';
import { count, listed } from '../wording';
import { exhausted } from './budget';
import { judge } from './judge';
import { findingsAfter } from './panel';
import { blockers } from './tally';

/** Whether the contract lets this reason go back to the implementer. */
export function maySendBack(state: RunState, round: Round, { code }: Reason): boolean {
  const { write } = state.contract;
  switch (reasonRules[code].remedy) {
    case 'repair':
      return write.repair_checks;
    case 'repair_finding':
      return (
        write.repair_findings ||
        (write.repair_checks && code === 'blocking_finding' && openBlockers(state, round).every(isReproduced))
      );
    case 'repair_once':
      return (
        (round.origin === 'written' || round.origin === 'applied') &&
        !earlierRounds(state, round).some((earlier) =>
          judge(state, earlier).reasons.some((reason) => reason.code === code),
        )
      );
    case 'user':
      return false;
  }
}

/** Why another cycle would be wasted or is not allowed. */
export function stopReasons(state: RunState, round: Round): Reason[] {
  return [lackOfProgress(state, round), lastCycle(state, round)].filter((reason) => reason !== null);
}

function lackOfProgress(state: RunState, round: Round): Reason | null {
  const { review } = state.contract;
  const reviewed = [...earlierRounds(state, round), round].filter(
    (candidate) => state.reviews[candidate.snapshot] && candidate.origin !== 'applied',
  );
  const counts = reviewed.slice(-3).map((candidate) => openBlockers(state, candidate).length);
  const [first = 0, ...later] = counts;
  if (reviewed.includes(round) && counts.length === 3 && first > 0 && later.every((open) => open >= first)) {
    return {
      code: 'stalled',
      message: `The open blockers did not fall over two rounds (${counts.join(', ')}).`,
    };
  }
  if (!review.adversarial || !reviewed.includes(round)) return null;
  return repeatedConcern(state, round, reviewed.at(-2)) ?? growingScope(state, round);
}

function lastCycle(state: RunState, round: Round): Reason | null {
  // Each note from the user buys the cycle that answers it.
  const cycles = state.contract.limits.cycles + state.sent_back.length;
  return round.cycle >= cycles
    ? exhausted(`The contract allows ${count(cycles, 'attempt')}, and all are used. Only you can add one.`)
    : null;
}

function earlierRounds({ rounds }: RunState, round: Round): Round[] {
  return rounds.slice(0, rounds.indexOf(round));
}

function openBlockers(state: RunState, round: Round): Finding[] {
  return blockers(state.contract.review, findingsAfter(state, round));
}

function repeatedConcern(state: RunState, round: Round, previous: Round | undefined): Reason | null {
  const before = previous ? openBlockers(state, previous) : [];
  const open = openBlockers(state, round);
  const isRepeat = (finding: Finding): boolean =>
    before.some(
      (old) =>
        old.id === finding.id &&
        old.anchor.quote === finding.anchor.quote &&
        isReproduced(old) === isReproduced(finding),
    );
  if (open.length === 0 || !open.every(isRepeat)) return null;
  const message = `The same concern came back with no new evidence: ${listed(open.map(({ title }) => `"${title}"`))}.`;
  return { code: 'stalled', message, findings: open.map(({ id }) => id) };
}

/** Repairs that have more than doubled the change, beyond room for a few regression tests, are new work. */
function growingScope({ measures, rounds }: RunState, round: Round): Reason | null {
  const size = (of: Round | undefined): number =>
    (of && measures[of.snapshot]?.changes.reduce((sum, { added, removed }) => sum + added + removed, 0)) ?? 0;
  const [first, now] = [size(rounds[0]), size(round)];
  return now > 2 * first + 100
    ? { code: 'scope_growth', message: `Repairs have grown the change from ${first} to ${now} lines.` }
    : null;
}
