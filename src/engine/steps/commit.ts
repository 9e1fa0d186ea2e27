import type { StepOf } from '../../core/run/step';
import { reshaped } from '../../core/secrets';
import type { TreeId } from '../../core/snapshot';
import { clipped } from '../../core/wording';
import type { StepContext } from '../../ports/step-context';

const MAX_SUBJECT = 72;

/** Safe to repeat: the workspace recognises a branch that already holds this commit. */
export async function commit({ branch, snapshot }: StepOf<'commit'>, context: StepContext): Promise<void> {
  const { state, workspace } = context;
  const objective = await context.redact(state.contract.objective.trim() || 'Apply the checked change');
  const subject = clipped(objective.split('\n', 1)[0]?.trim() ?? '', MAX_SUBJECT);
  const message = [subject, ...(subject === objective ? [] : [objective]), `Panda-Run: ${state.id}`].join(
    '\n\n',
  );
  const outcome = await workspace.commit(
    await startOfChange(context),
    await endOfChange(snapshot, context),
    branch,
    reshaped([objective], () => message),
  );
  await context.record(
    'commit' in outcome
      ? { type: 'branch_committed', branch, commit: outcome.commit }
      : { type: 'branch_failed', message: outcome.failure },
  );
}

async function startOfChange({ state, workspace }: StepContext): Promise<TreeId> {
  if (state.contract.write.first_draft) return state.start.tree;
  if (state.base.commit === null) return state.base.tree;
  // The user's change may be partly committed already, between its base and HEAD. The rest starts at HEAD.
  return (await workspace.resolve({ type: 'uncommitted', base: null })).base.tree;
}

/** A snapshot that was judged anew also holds what the user did meanwhile, which is no part of Panda's change. */
async function endOfChange(snapshot: TreeId, { state, workspace }: StepContext): Promise<TreeId> {
  if (!state.contract.write.first_draft || state.applied.length === 0) return snapshot;
  const own = new Set(state.applied.flat().map(({ path }) => path));
  return workspace.compose(
    state.start.tree,
    [...own].map((path) => ({ path, from: snapshot })),
  );
}
