import type { StepOf } from '../../core/step';
import { recordCheck, recordCheckAgain } from '../checking/evidence';
import type { StepContext } from '../ports/step-context';

export async function check({ request, again }: StepOf<'check'>, context: StepContext): Promise<void> {
  await (again ? recordCheckAgain : recordCheck)(request, context);
}
