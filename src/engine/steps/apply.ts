import { messageOf } from '../../core/errors';
import type { Reason } from '../../core/reasons';
import type { WrittenFile } from '../../core/run/events';
import type { StepOf } from '../../core/run/step';
import { listed } from '../../core/wording';
import type { StepContext } from '../../ports/step-context';
import { holdsSide, loadSide, saveSide, sideOf } from '../written-files';

/** The only step that writes to the user's folder. */
export async function apply(step: StepOf<'apply'>, context: StepContext): Promise<void> {
  const { state, workspace, journal, signal } = context;
  signal.throwIfAborted();
  if (state.applying) {
    const { files, candidate } = state.applying;
    const { old, written } = await survey(files, context);
    if (candidate === step.candidate && written.length === files.length) return finish(step, files, context);
    if (old.length < files.length)
      return fail(step, interrupted(files, old, 'An apply was cut off'), context);
  }

  const plan = await workspace.planWrites(step.from, step.kept);
  if ('conflicts' in plan) {
    const message = `${listed(plan.conflicts)} changed after this change was written, so it is out of date. Nothing was written. Put back or set aside your edits and apply again, or start a new run.`;
    return fail(step, { code: 'drift', message, paths: plan.conflicts }, context);
  }
  const files: WrittenFile[] = [];
  for (const { path, before, after } of plan.files) {
    files.push({ path, before: await saveSide(journal, before), after: await saveSide(journal, after) });
  }
  signal.throwIfAborted();
  await context.record({ type: 'apply_started', candidate: step.candidate, files });

  // The signal is not consulted again until every file is written or put back.
  const formatted = new Map<string, Uint8Array>();
  let refusal: { refused: string } | null;
  try {
    refusal = await context.writer.write(workspace.root, plan.files, (path, bytes) =>
      formatted.set(path, bytes),
    );
  } catch (error) {
    return fail(step, await rollBack(await asSaved(files, formatted, context), error, context), context);
  }
  return refusal
    ? fail(
        step,
        { code: 'drift', cause: 'nothing was written', message: `Nothing was written: ${refusal.refused}` },
        context,
      )
    : finish(step, await asSaved(files, formatted, context), context);
}

/** What Panda wrote is never read back from the disk, where it cannot be told from a save by the user. */
async function asSaved(
  planned: WrittenFile[],
  formatted: Map<string, Uint8Array>,
  { journal }: StepContext,
): Promise<WrittenFile[]> {
  const files: WrittenFile[] = [];
  for (const file of planned) {
    const bytes = formatted.get(file.path);
    files.push(
      bytes && file.after ? { ...file, after: await saveSide(journal, { ...file.after, bytes }) } : file,
    );
  }
  return files;
}

/** One file at a time, so that one which cannot be put back does not hold up the rest. */
async function rollBack(files: WrittenFile[], error: unknown, context: StepContext): Promise<Reason> {
  const { writer, workspace, journal } = context;
  for (const { path, before, after } of (await survey(files, context)).written) {
    try {
      const write = { path, before: await loadSide(journal, after), after: await loadSide(journal, before) };
      await writer.write(workspace.root, [write]);
    } catch {
      // It is named in the reason, and its old bytes stay in the journal.
    }
  }
  const cause = `The change could not be written (${messageOf(error)})`;
  const { old } = await survey(files, context);
  if (old.length < files.length) return interrupted(files, old, cause);
  return {
    code: 'write_failed',
    cause: 'nothing was written',
    message: `${cause}. Your files are as they were. Fix that, then apply again.`,
  };
}

async function survey(
  files: WrittenFile[],
  { workspace }: StepContext,
): Promise<{ old: WrittenFile[]; written: WrittenFile[] }> {
  const old: WrittenFile[] = [];
  const written: WrittenFile[] = [];
  for (const file of files) {
    const found = sideOf(await workspace.readDisk(file.path));
    if (holdsSide(found, file, 'before')) old.push(file);
    if (holdsSide(found, file, 'after')) written.push(file);
  }
  return { old, written };
}

function interrupted(files: WrittenFile[], old: WrittenFile[], cause: string): Reason {
  const paths = files.filter((file) => !old.includes(file)).map((file) => file.path);
  const rest = old.length > 0 ? `; not yet written: ${listed(old.map((file) => file.path))}` : '';
  return {
    code: 'interrupted_apply',
    message: `${cause}. Changed: ${listed(paths)}${rest}.`,
    advice: 'undo',
    paths,
  };
}

async function fail({ candidate }: StepOf<'apply'>, reason: Reason, context: StepContext): Promise<void> {
  context.signal.throwIfAborted();
  await context.record({ type: 'apply_failed', candidate, reason });
}

async function finish(step: StepOf<'apply'>, files: WrittenFile[], context: StepContext): Promise<void> {
  const { snapshot, changed } = await context.workspace.drift(step.kept);
  const { written } = await survey(files, context);
  const others = new Set([...changed, ...files.map(({ path }) => path)]);
  for (const { path } of written) others.delete(path);
  await context.record({
    type: 'apply_finished',
    candidate: step.candidate,
    files,
    snapshot: snapshot.tree,
    others_changed: [...others],
  });
}
