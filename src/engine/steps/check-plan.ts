import { planOf } from '../../agents/anchoring';
import { missingFromSnapshot } from '../../agents/plan/check';
import type { StepOf } from '../../core/run/step';
import type { StepContext } from '../../ports/step-context';

export async function checkPlan(_step: StepOf<'check_plan'>, context: StepContext): Promise<void> {
  const plan = planOf(context);
  const claims = plan ? await missingFromSnapshot(context, plan) : [];
  await context.record({ type: 'plan_checked', claims });
}
