import type { Probe } from '../../core/gate/check-run';
import { hunksToProbe } from '../../core/gate/hunks-to-probe';
import type { FileLines } from '../../core/gate/line-record';
import { checkOf, findRun } from '../../core/gate/runs';
import { linesOf } from '../../core/gate/tested-lines';
import type { StepOf } from '../../core/run/step';
import type { TreeId } from '../../core/snapshot';
import { listed } from '../../core/wording';
import type { StepContext } from '../../ports/step-context';
import { faultyRuns, type Notice, type TryFault } from '../checking/faulty-runs';
import { mutate } from '../checking/mutate';

const budgetMs = 10 * 60_000;
const notRunByTests = /(\.(md|mdx|rst|txt|adoc|lock|svg)|(^|\/)(LICENSE|CHANGELOG|\.[\w.-]+))$/i;

/** Mutates the changed lines that ran, then takes back each source hunk in turn, to see whether any test notices. */
export async function probe({ snapshot }: StepOf<'probe'>, context: StepContext): Promise<void> {
  const { state } = context;
  const current = findRun(state, checkOf(snapshot, { place: state.rounds.at(-1)?.place ?? 'workspace' }));
  const lines = current && linesOf(state, current);
  // Half of the remaining time stays for the reviewers.
  const time = Math.min(budgetMs, (context.deadline - context.now()) / 2);
  const [forMutants, deadline] = [context.now() + time * 0.75, context.now() + time];
  const tryFault = faultyRuns(snapshot, context);
  const mutation = lines && (await mutate(snapshot, lines, tryFault, forMutants, context));
  const probes = await revertHunks(snapshot, lines ?? [], tryFault, deadline, context);
  await context.record({ type: 'probe_finished', snapshot, probes, mutation });
}

async function revertHunks(
  snapshot: TreeId,
  reached: FileLines[],
  tryFault: TryFault,
  deadline: number,
  { state, workspace, checks }: StepContext,
): Promise<Probe[]> {
  // The base's code under the new tests differs from the snapshot in source alone.
  const before = state.measures[snapshot]?.split.new_tests_tree ?? state.base.tree;
  const probes: Probe[] = [];
  for (const { path, status, binary } of await workspace.changes(before, snapshot)) {
    if (status === 'deleted' || binary || notRunByTests.test(path) || checks.describesProject(path)) continue;
    const [old, text] = await Promise.all([workspace.read(before, path), workspace.read(snapshot, path)]);
    const hunks = await hunksToProbe(old ?? '', text ?? '', (each) => checks.meaningOf(path, each));
    for (const { text: reverted, ...lines } of hunks) {
      const fault = [{ path, text: reverted }];
      const near = testsReaching(reached, { path, ...lines });
      const first = near && (await tryFault(fault, near, deadline));
      // The old lines may matter to tests that the new ones never meet.
      const notice = first?.outcome === 'caught' ? first : await tryFault(fault, null, deadline);
      probes.push({ path, ...lines, ...verdictOn(notice) });
    }
  }
  return probes;
}

/** The test files that ran the hunk's lines, where they are known. */
function testsReaching(
  reached: FileLines[],
  { path, line_start, line_end }: Pick<Probe, 'path' | 'line_start' | 'line_end'>,
): string[] | null {
  const ran = reached.find((file) => file.path === path)?.ran ?? [];
  const tests = ran.flatMap(({ line, tests = [] }) => (line_start <= line && line <= line_end ? tests : []));
  return tests.length > 0 ? [...new Set(tests)].sort() : null;
}

function verdictOn(notice: Notice): Pick<Probe, 'outcome' | 'detail'> {
  switch (notice.outcome) {
    case 'caught':
      return { outcome: 'held', detail: `Fails without it: ${listed(notice.tests, 3)}.` };
    case 'unnoticed':
      return { outcome: 'unproven', detail: 'Every test passes without it.' };
    case 'unbuilt':
      return { outcome: 'build_failed', detail: 'The code does not build or load without it.' };
    case 'hung':
      return { outcome: 'unprobed', detail: 'The tests do not end without it.' };
    case 'late':
      return { outcome: 'unprobed', detail: 'The time for probes ran out.' };
    case 'unknown':
      return { outcome: 'unprobed', detail: notice.why };
  }
}
