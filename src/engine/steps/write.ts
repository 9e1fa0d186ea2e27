import { implement, type Written } from '../../agents/write/implementer';
import { runRepairSteps } from '../../agents/write/repair-steps';
import type { StepOf } from '../../core/run/step';
import type { StepContext } from '../../ports/step-context';

export async function write(step: StepOf<'write'>, context: StepContext): Promise<void> {
  const { cycle, from } = step;
  const written = await writeCandidate(step, context);
  await context.record(
    'reason' in written
      ? { type: 'write_failed', cycle, reason: written.reason }
      : { type: 'write_finished', cycle, from, snapshot: written.tree, summary: written.summary },
  );
}

async function writeCandidate(step: StepOf<'write'>, context: StepContext): Promise<Written> {
  const { seat, steps, first_draft } = context.state.contract.write;
  const edited = seat === null ? { tree: step.from, summary: '' } : await implement(context, step, seat);
  const isFirstDraft = seat !== null && first_draft && step.cycle === 1;
  if ('reason' in edited || isFirstDraft || steps.length === 0) return edited;
  const stepped = await runRepairSteps(context, step.cycle, edited.tree);
  return 'reason' in stepped
    ? stepped
    : { ...stepped, summary: `${edited.summary}\n${stepped.summary}`.trim() };
}
