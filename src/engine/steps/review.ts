import { presentLines, reviewSubject, rewrittenFindings } from '../../agents/review';
import type { StepOf } from '../../core/run/step';
import type { StepContext } from '../../ports/step-context';

export async function review(step: StepOf<'review'>, context: StepContext): Promise<void> {
  const result = await reviewSubject(context, step);
  const covered = result.outcome === 'accept' || result.outcome === 'revise' ? step.open : [];
  const rewritten = await rewrittenFindings(context, step.snapshot, covered);
  const lines = await presentLines(context, step.snapshot, step.open);
  await context.record({ type: 'review_finished', subject: step.snapshot, review: result, rewritten, lines });
}
