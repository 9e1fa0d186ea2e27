import { landed } from '../../core/decide/candidate';
import { isListed } from '../../core/paths';
import type { StepOf } from '../../core/run/step';
import type { FileChange, TreeId } from '../../core/snapshot';
import type { StepContext } from '../../ports/step-context';
import { revealSetUp } from '../checking/hidden-setup';

export async function measure({ snapshot }: StepOf<'measure'>, context: StepContext): Promise<void> {
  const { state, workspace, checks } = context;
  const base = state.base.tree;
  const isWritten = state.rounds.some((round) => round.snapshot === snapshot && round.origin === 'written');
  const [changes, hidden] = await Promise.all([workspace.changes(base, snapshot), workspace.hidden(base)]);
  const written = !isWritten
    ? []
    : base === state.start.tree
      ? changes
      : await workspace.changes(state.start.tree, snapshot);
  const request = {
    trees: workspace,
    folder: state.folder,
    base,
    snapshot,
    changes,
    rules: state.contract.checks,
  };
  const split = await checks.split(request);
  const [unmerged, marked, hints, hidden_setup, merged, missing_files, reverted] = await Promise.all([
    workspace.unmerged(),
    checks.conflictMarkers(request),
    checks.hints(request, split, (text) => context.redact(text)),
    revealSetUp(snapshot, hidden, context),
    checks.mergedTests(request, split),
    missingFiles(snapshot, context),
    isWritten ? revertedFiles(snapshot, context) : [],
  ]);
  const conflicts = { unmerged, marked };
  hints.unshift(...(await checks.weakenedTests(request, split, (text) => context.redact(text))));
  await context.record({
    type: 'change_measured',
    snapshot,
    measure: {
      changes,
      written,
      split,
      hidden,
      hidden_setup,
      merged,
      conflicts,
      missing_files,
      reverted,
      hints,
    },
  });
}

async function missingFiles(snapshot: TreeId, { state, workspace }: StepContext): Promise<string[]> {
  const required = state.contract.required_files;
  if (required.length === 0) return [];
  const files = await workspace.list(snapshot);
  const texts = await Promise.all(required.map((path) => workspace.read(snapshot, path)));
  return required.filter((path, index) => !isListed(files, path) || texts[index]?.trim() === '');
}

/** Files in which nothing is left of the change that the workspace holds. Rewriting it is not undoing it. */
async function revertedFiles(snapshot: TreeId, { state, workspace }: StepContext): Promise<string[]> {
  const [base, own] = [state.base.tree, landed(state)];
  if (own === base) return [];
  const touched = new Set((await workspace.changes(own, snapshot)).map(({ path }) => path));
  const shared: FileChange[] = (await workspace.changes(base, own)).filter(({ path }) => touched.has(path));
  if (shared.length === 0) return [];

  const options = { paths: shared.map(({ path }) => path), context: 0 };
  const [before, after] = await Promise.all([
    workspace.diff(base, own, options),
    workspace.diff(base, snapshot, options),
  ]);
  return before.flatMap(({ path, patch }) => {
    const now = after.find((file) => file.path === path);
    if (!now) return [path];
    const [made, left] = [changedLines(patch), new Set(changedLines(now.patch))];
    const onlyAdded = made.every((line) => line.startsWith('+'));
    const rewritten = onlyAdded && [...left].some((line) => line.startsWith('+'));
    return made.length > 0 && !rewritten && !made.some((line) => left.has(line)) ? [path] : [];
  });
}

function changedLines(patch: string | null): string[] {
  // An empty file or a new mode has a header and no hunk.
  const hunks = /(^|\n)@@[^]*/.exec(patch ?? '')?.[0] ?? '';
  return hunks.split('\n').filter((line) => /^[+-]\s*\S/.test(line));
}
