import type { StepOf } from '../../core/run/step';
import type { StepContext } from '../../ports/step-context';

/** An approval given in advance is for whatever the workspace holds once the contract is drafted. */
export async function approve({ by }: StepOf<'approve'>, context: StepContext): Promise<void> {
  const { snapshot, changed } = await context.workspace.drift(context.state.start.tree);
  if (changed.length > 0) await context.record({ type: 'start_moved', snapshot });
  const { contract_hash, start } = context.state;
  await context.record({ type: 'contract_approved', contract_hash, snapshot: start.tree, apply: true, by });
}
