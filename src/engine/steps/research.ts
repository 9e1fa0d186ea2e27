import { researchBrief } from '../../agents/researcher';
import type { StepOf } from '../../core/run/step';
import type { StepContext } from '../../ports/step-context';

export async function research(_step: StepOf<'research'>, context: StepContext): Promise<void> {
  await context.record({ type: 'research_finished', brief: await researchBrief(context) });
}
