import { checkFindings } from '../../agents/falsifier';
import type { StepOf } from '../../core/run/step';
import type { StepContext } from '../../ports/step-context';

export async function falsify(
  { snapshot, findings }: StepOf<'falsify'>,
  context: StepContext,
): Promise<void> {
  await checkFindings(context, snapshot, findings, ({ id }, check) =>
    context.record({ type: 'claim_checked', snapshot, finding: id, check }),
  );
}
