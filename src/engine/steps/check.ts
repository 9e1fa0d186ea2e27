import type { StepOf } from '../../core/run/step';
import type { StepContext } from '../../ports/step-context';
import { recordCheck, recordCheckAgain } from '../checking/evidence';

export async function check({ request, again }: StepOf<'check'>, context: StepContext): Promise<void> {
  await (again ? recordCheckAgain : recordCheck)(request, context);
}
