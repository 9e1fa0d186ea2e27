import type { StepOf } from '../../core/step';
import { recordCheck } from '../checking/evidence';
import type { StepContext } from '../ports/step-context';

export async function check({ request }: StepOf<'check'>, context: StepContext): Promise<void> {
  await recordCheck(request, context);
}
