import type { FileLines, Mutant, Mutation } from '../../core/gate/line-record';
import type { TreeId } from '../../core/snapshot';
import type { PlannedMutant } from '../../ports/lines';
import type { StepContext } from '../../ports/step-context';
import type { TryFault } from './faulty-runs';
import { changedLinesOf } from './lines';

interface Planned {
  mutant: Mutant;
  text: string;
  /** The test files that reach it. Null stands for all. */
  only: string[] | null;
}

/** Tries the mutants of the changed lines that ran. For pinned lines, one that is caught is enough. */
export async function mutate(
  snapshot: TreeId,
  lines: FileLines[],
  tryFault: TryFault,
  deadline: number,
  context: StepContext,
): Promise<Mutation> {
  const mutation: Mutation = { tried: 0, caught: 0, survivors: [], untried: 0 };
  for (const { mutant, text, only } of await plan(snapshot, lines, context)) {
    if (context.state.contract.pin && mutation.caught > 0) break;
    const { path, edit } = mutant;
    const mutated = text.slice(0, edit.start) + edit.code + text.slice(edit.end);
    const { outcome } = await tryFault([{ path, text: mutated }], only, deadline);
    if (outcome === 'late' || outcome === 'unknown') mutation.untried++;
    else if (outcome !== 'unbuilt') mutation.tried++;
    if (outcome === 'caught' || outcome === 'hung') mutation.caught++;
    if (outcome === 'unnoticed') mutation.survivors.push(mutant);
  }
  mutation.survivors.sort((a, b) => a.path.localeCompare(b.path, 'en') || a.edit.start - b.edit.start);
  return mutation;
}

/** The likeliest survivors first, and one on every line before a second on any. */
async function plan(snapshot: TreeId, lines: FileLines[], context: StepContext): Promise<Planned[]> {
  const { watched = [], marked = [] } = (await changedLinesOf(snapshot, context)) ?? {};
  const pinned = context.state.contract.pin?.mutant?.edit;
  const planned: (Planned & { rank: number; turn: number })[] = [];
  for (const file of [...watched, ...marked]) {
    const { ran = [], why } = lines.find(({ path }) => path === file.path) ?? {};
    const [own, shown] = [file.text.split('\n'), (await context.redact(file.text)).split('\n')];
    // A survivor is quoted, so a line with a secret gets none.
    const isQuotable = ({ line, edit }: PlannedMutant): boolean =>
      file.text
        .slice(edit.start, edit.end)
        .split('\n')
        .every((_, index) => own[line - 1 + index] === shown[line - 1 + index]);
    const turns = new Map<number, number>();
    for (const each of (await context.checks.mutants(file))
      .filter(isQuotable)
      .sort((a, b) => a.rank - b.rank)) {
      const { statement, rank, inFunction, ...mutant } = each;
      const reach = ran.find(({ line }) => line === statement);
      // Where it is not known which lines ran, any may have.
      if (!reach && why === undefined) continue;
      if (pinned && (pinned.start !== mutant.edit.start || pinned.code !== mutant.edit.code)) continue;
      const turn = turns.get(mutant.line) ?? 0;
      turns.set(mutant.line, turn + 1);
      const isExact = inFunction && why === undefined && !context.state.contract.pin;
      planned.push({ mutant, text: file.text, only: (isExact ? reach?.tests : null) ?? null, rank, turn });
    }
  }
  return planned.sort((a, b) => a.turn - b.turn || a.rank - b.rank);
}
