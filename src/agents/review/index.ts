import type { Reviewer } from '../../core/contract';
import type { Review } from '../../core/findings/review';
import type { StepOf } from '../../core/run/step';
import type { Seat } from '../../ports/seat';
import type { StepContext } from '../../ports/step-context';
import { seatNamed } from '../ask';
import { sendsSource } from '../visible-tree';
import { answerQuestion, reviewPlan } from './advice';
import { reviewChange } from './change';
import { criticiseContract } from './contract';
import { failedReview } from './outcome';
import { reviewSummary } from './summary';

export { presentLines, rewrittenFindings } from './history';

export async function reviewSubject(context: StepContext, step: StepOf<'review'>): Promise<Review> {
  const { contract, base } = context.state;
  const { subject, goal } = contract;
  if (goal === 'advice' && subject.type === 'change' && step.snapshot === base.tree) {
    return failedReview(step.reviewer, `There is nothing to review: no file differs from ${base.label}.`);
  }
  const seat = await seatNamed(context, step.reviewer.seat);
  if ('failure' in seat) return failedReview(step.reviewer, seat.failure.message);
  const limit = seat.promptLimit;
  const review = await reviewBy(context, step, seat);
  // The server has said how much it really takes, and the request can be cut to that.
  return review.outcome === 'failed' && seat.promptLimit < limit ? reviewBy(context, step, seat) : review;
}

function reviewBy(context: StepContext, step: StepOf<'review'>, seat: Seat): Promise<Review> {
  const { subject, goal } = context.state.contract;
  if (subject.type === 'question') return answerQuestion(context, step, seat, subject);
  // A verdict is always about code, whatever the contract was drafted from.
  if (subject.type === 'plan' && goal === 'advice') return reviewPlan(context, step, seat, subject.plan);
  return sendsSource(context) ? reviewChange(context, step, seat) : reviewSummary(context, step, seat);
}

export async function reviewTerms(context: StepContext, reviewer: Reviewer): Promise<Review> {
  const seat = await seatNamed(context, reviewer.seat);
  return 'failure' in seat
    ? failedReview(reviewer, seat.failure.message)
    : criticiseContract(context, reviewer, seat);
}
