import { type SeatCall, tokensUsed } from '../core/findings/review';
import type { StepContext } from '../ports/step-context';

type Spending = Pick<SeatCall, 'input_tokens' | 'output_tokens' | 'cost_usd' | 'billing'>;

/** Which of the run's limits is reached, counting the turns of a request that is not yet recorded. */
export function exhaustedLimit(context: StepContext, unrecorded: Spending[]): string | null {
  const { limits } = context.state.contract;
  const spent = [...context.state.calls, ...unrecorded];
  const tokens = tokensUsed(spent);
  const cost = spent.reduce((sum, call) => sum + (call.cost_usd ?? 0), 0);
  if (limits.tokens !== null && tokens >= limits.tokens) {
    return `the run has used ${tokens} of its ${limits.tokens} tokens. Raise stop_when.max_tokens`;
  }
  if (limits.cost_usd !== null && cost >= limits.cost_usd) {
    return `the run has spent $${cost.toFixed(2)} of its $${limits.cost_usd}. Raise stop_when.max_cost_usd`;
  }
  return context.now() >= context.deadline
    ? `the run's ${limits.wall_seconds} s are over. Raise stop_when.max_wall_seconds`
    : null;
}
