import { findingsToFix } from '../../core/findings/carried';
import type { Finding } from '../../core/findings/finding';
import { isReproduced, ledger } from '../../core/findings/ledger';
import { isListed } from '../../core/paths';
import type { StepOf } from '../../core/run/step';
import type { TreeId } from '../../core/snapshot';
import type { StepContext } from '../../ports/step-context';

/** The tree that a repair starts from, and the reviewers' tests in it, which the repair may not edit. */
export async function withReproducedTests(
  { workspace, state }: StepContext,
  { from, findings }: StepOf<'write'>,
): Promise<{ seeded: TreeId; locked: string[] }> {
  const snapshots = state.rounds.map(({ snapshot }) => snapshot);
  // A test that an earlier repair turned green stays the judge of the later ones.
  const mended = ledger(state, snapshots).filter(
    ({ id, state: standing }) =>
      standing === 'fixed' &&
      snapshots.some((snapshot) => state.reproductions[snapshot]?.[id]?.outcome === 'reproduced'),
  );
  const testsOf = (some: Finding[]): { path: string; text: string }[] =>
    some.flatMap(({ reproduction }) =>
      reproduction ? [{ path: reproduction.path, text: reproduction.content }] : [],
    );
  const [wanted, kept] = [
    testsOf(findings.filter(isReproduced)),
    testsOf([...mended, ...findingsToFix(state).filter(isReproduced)]),
  ];
  if (wanted.length + kept.length === 0) return { seeded: from, locked: [] };

  // A reproduction may only add a file, so one that names a file of the user's is left out.
  const users = await workspace.list(state.start.tree);
  const added = wanted.filter(({ path }) => !isListed(users, path));
  const seeded = await workspace.compose(from, added);
  const present = await workspace.list(seeded);
  const locked = [...added, ...kept]
    .map(({ path }) => path)
    .filter((path) => isListed(present, path) && !isListed(users, path));
  return { seeded, locked };
}
