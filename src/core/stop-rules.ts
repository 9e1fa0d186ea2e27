import type { Finding } from './finding';
import { judge } from './judge';
import { isReproduced } from './ledger';
import { findingsAfter } from './panel';
import type { Reason } from './reasons';
import { remedies } from './reasons';
import type { Round, RunState } from './state';
import type { Step } from './step';
import { blockers } from './tally';
import { count, listed } from './wording';

/** Whether the contract lets this reason go back to the implementer. */
export function maySendBack(state: RunState, round: Round, { code }: Reason): boolean {
  const { write } = state.contract;
  switch (remedies[code]) {
    case 'repair':
      return write.repair_checks;
    case 'repair_finding':
      return (
        write.repair_findings ||
        (write.repair_checks && code === 'blocking_finding' && openBlockers(state, round).every(isReproduced))
      );
    case 'repair_once':
      return (
        round.origin === 'written' &&
        !earlierRounds(state, round).some((earlier) =>
          judge(state, earlier).reasons.some((reason) => reason.code === code),
        )
      );
    case 'user':
      return false;
  }
}

/** Why another cycle would be wasted or is not allowed. */
export function stopReason(state: RunState, round: Round): Reason | null {
  const { limits, review } = state.contract;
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
  if (review.adversarial && reviewed.includes(round)) {
    const stop = repeatedConcern(state, round, reviewed.at(-2)) ?? growingScope(state, round);
    if (stop) return stop;
  }
  // Each note from the user buys the cycle that answers it.
  const cycles = limits.cycles + state.sent_back.length;
  return round.cycle >= cycles
    ? {
        code: 'budget_exhausted',
        message: `The contract allows ${count(cycles, 'cycle')}, and all are used.`,
      }
    : null;
}

const paidSteps: Step['type'][] = ['research', 'review_contract', 'write', 'review', 'falsify'];
const timedSteps: Step['type'][] = [...paidSteps, 'prove_copy', 'check', 'probe', 'reproduce'];

/** Budgets are checked before the work that would spend them. */
export function budgetReason({ contract, spent_ms, calls }: RunState, steps: Step[]): Reason | null {
  const { wall_seconds, tokens, cost_usd } = contract.limits;
  const includes = (types: Step['type'][]): boolean => steps.some(({ type }) => types.includes(type));
  const exhausted = (message: string): Reason => ({ code: 'budget_exhausted', message });
  if (includes(timedSteps) && spent_ms >= wall_seconds * 1000)
    return exhausted(`The run's ${wall_seconds} s of wall time are used.`);
  if (!includes(paidSteps)) return null;
  const used = calls.reduce((sum, call) => sum + call.input_tokens + call.output_tokens, 0);
  if (tokens !== null && used >= tokens)
    return exhausted(`The run has used ${used} tokens, and the contract allows ${tokens}.`);
  const cost = calls.reduce((sum, call) => sum + (call.cost_usd ?? 0), 0);
  if (cost_usd !== null && cost >= cost_usd)
    return exhausted(`The run has cost $${cost.toFixed(2)}, and the contract allows $${cost_usd}.`);
  return null;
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
