import { reviewTerms } from '../../agents/review';
import type { StepOf } from '../../core/run/step';
import type { StepContext } from '../../ports/step-context';

export async function reviewContract(step: StepOf<'review_contract'>, context: StepContext): Promise<void> {
  const subject = context.state.contract_hash;
  const review = await reviewTerms(context, step.reviewer);
  await context.record({ type: 'review_finished', subject, review, rewritten: [] });
}
