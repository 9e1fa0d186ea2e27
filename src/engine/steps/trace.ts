import type { CheckRun } from '../../core/gate/check-run';
import { copyRules } from '../../core/gate/mends';
import { checkOf, findRun } from '../../core/gate/runs';
import { executed, failed, intersect, isGreen, outcomes } from '../../core/gate/test-results';
import { copyGap } from '../../core/gate/weak-evidence';
import type { StepOf } from '../../core/run/step';
import type { Accounts } from '../../ports/checks';
import type { StepContext } from '../../ports/step-context';
import { testsNotice } from '../checking/break-files';
import { outdatedOutput, untestedBuilds } from '../checking/stale-builds';

/** Each costs a run. Any further ones are broken together. */
const mostTriedAlone = 3;

/** Lays the runs of a snapshot and its base beside the changed files, and tries whatever that leaves in doubt. */
export async function trace({ request }: StepOf<'trace'>, context: StepContext): Promise<void> {
  const { state, workspace, checks } = context;
  const { tree: snapshot, place } = request;
  const [measure, current] = [state.measures[snapshot], findRun(state, request)];
  if (!measure || !current) throw new Error('A trace follows a measure and a run.');
  const hasCopy = copyGap(state) === null;
  const baseline = hasCopy ? findRun(state, checkOf(state.base.tree)) : undefined;
  const rules = state.contract.checks;
  const accounts = await checks.account(
    {
      trees: workspace,
      folder: state.folder,
      base: state.base.tree,
      snapshot,
      changes: measure.changes,
      rules,
    },
    {
      split: measure.split,
      baseline: baseline ? executed(outcomes(baseline)) : [],
      current: outcomes(current).filter(({ wholeCommand }) => !wholeCommand),
      blind: current.results.some(({ role, tests }) => role === 'test' && tests === null),
      root: workspace.root,
      place,
      outside: await workspace.outside(snapshot, copyRules(state)),
      mended: state.mends.carry,
    },
  );

  const old = baseline ? intersect(failed(outcomes(current)), failed(outcomes(baseline))) : [];
  // A failure of the change's own ends the check, so no run is spent on what a pass would have to show.
  const mayPass = hasCopy && (isGreen(current) || old.length > 0);
  const built = mayPass ? await untestedBuilds(accounts.builds, current, context) : [];
  const outdated = mayPass ? await outdatedOutput(current, context) : [];
  await context.record({
    type: 'tests_traced',
    snapshot,
    place,
    split: accounts.split,
    trace: {
      gaps: [
        ...accounts.gaps,
        ...outdated,
        ...built.map(({ keys, message, untested }) => ({ keys, message, untested })),
      ],
      not_run: [...accounts.unrun, ...(mayPass ? await unnoticed(accounts, current, context) : [])].sort(),
      borrowed: [...accounts.borrowed, ...built.flatMap(({ sources }) => sources)],
      undeclared: accounts.undeclared,
      missing: accounts.missing,
    },
  });
}

async function unnoticed(
  { perhapsUnrun }: Accounts,
  current: CheckRun,
  context: StepContext,
): Promise<string[]> {
  const groups = [
    ...perhapsUnrun.slice(0, mostTriedAlone).map((file) => [file]),
    perhapsUnrun.slice(mostTriedAlone),
  ];
  const files: string[] = [];
  for (const group of groups) {
    if (group.length > 0 && !(await testsNotice(group, current, context))) files.push(...group);
  }
  return files;
}
