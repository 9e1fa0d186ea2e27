import { tokensUsed } from '../findings/review';
import type { Reason } from '../reasons';
import { anyReason } from '../reasons';
import type { RunState } from '../run/state';
import type { Step } from '../run/step';

const paidSteps: Step['type'][] = ['research', 'review_contract', 'write', 'review', 'falsify'];
const timedSteps: Step['type'][] = [...paidSteps, 'prove_copy', 'check', 'trace', 'probe', 'reproduce'];

/** Budgets are checked before the work that would spend them. */
export function budgetReason(state: RunState, steps: Step[]): Reason | null {
  const includes = (types: Step['type'][]): boolean => steps.some(({ type }) => types.includes(type));
  return (includes(timedSteps) ? timeUsed(state) : null) ?? (includes(paidSteps) ? moneyUsed(state) : null);
}

/** A check or a seat that a limit cut off has failed because of that limit, so the verdict names it. */
export function limitBehind(state: RunState, reasons: Reason[]): Reason[] {
  if (reasons.some(({ code }) => code === 'budget_exhausted')) return [];
  const seatFailed = anyReason(reasons, 'cutBy', 'time_or_money');
  const limit =
    (seatFailed || anyReason(reasons, 'cutBy', 'time') ? timeUsed(state) : null) ??
    (seatFailed ? moneyUsed(state) : null);
  return limit ? [limit] : [];
}

export const exhausted = (message: string): Reason => ({ code: 'budget_exhausted', message });

export function timeUsed({ contract, spent_ms }: RunState): Reason | null {
  const { wall_seconds } = contract.limits;
  return spent_ms >= wall_seconds * 1000
    ? exhausted(`The run's ${wall_seconds} s of wall time are used.`)
    : null;
}

function moneyUsed({ contract, calls }: RunState): Reason | null {
  const { tokens, cost_usd } = contract.limits;
  const used = tokensUsed(calls);
  if (tokens !== null && used >= tokens)
    return exhausted(`The run has used ${used} tokens, and the contract allows ${tokens}.`);
  const cost = calls.reduce((sum, call) => sum + (call.cost_usd ?? 0), 0);
  if (cost_usd !== null && cost >= cost_usd)
    return exhausted(`The run has cost $${cost.toFixed(2)}, and the contract allows $${cost_usd}.`);
  return null;
}
