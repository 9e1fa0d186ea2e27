import type { StepOf } from '../../core/run/step';
import type { StepContext } from '../../ports/step-context';

export async function observe({ snapshot }: StepOf<'observe'>, context: StepContext): Promise<void> {
  const { changed } = await context.workspace.drift(snapshot);
  await context.record({ type: 'workspace_observed', snapshot, changed });
}
