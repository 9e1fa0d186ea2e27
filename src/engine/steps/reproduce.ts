import type { Finding, ReproductionResult } from '../../core/findings/finding';
import type { CheckRun } from '../../core/gate/check-run';
import { checkOf, findRun } from '../../core/gate/runs';
import type { Outcome } from '../../core/gate/test-results';
import { failed, faults, intersect, outcomes, passed, subtract } from '../../core/gate/test-results';
import type { StepOf } from '../../core/run/step';
import type { TreeId } from '../../core/snapshot';
import { clipped } from '../../core/wording';
import type { StepContext } from '../../ports/step-context';
import { executeCheck } from '../checking/execute';

type Test = NonNullable<Finding['reproduction']>;

/** Settles a finding by running the reviewer's test in the scratch copy. */
export async function reproduce(
  { snapshot, finding }: StepOf<'reproduce'>,
  context: StepContext,
): Promise<void> {
  const result = finding.reproduction
    ? await tryReproduction(snapshot, finding.reproduction, finding.reproduction_result !== null, context)
    : noEvidence('The finding has no test.');
  await context.record({ type: 'reproduction_finished', snapshot, finding: finding.id, result });
}

async function tryReproduction(
  snapshot: TreeId,
  test: Test,
  again: boolean,
  context: StepContext,
): Promise<ReproductionResult> {
  const { state, checks } = context;
  const { sandbox } = state.contract.proof;
  if (state.contract.checks.commands.length === 0)
    return noEvidence(
      'No test command was found. Name one as verification_commands in .panda/config.json, then review again.',
    );
  if (state.copy_proof?.fault) return noEvidence(state.copy_proof.fault);
  const confinement = sandbox === 'off' ? null : await checks.sandbox();
  if (sandbox === 'required' && !confinement?.available)
    return noEvidence(`A sandbox is required. ${confinement?.detail ?? ''}`);
  const tree = await withTest(snapshot, test, again, context);
  if (typeof tree !== 'string') return noEvidence(tree.refused);

  const how = { confined: confinement?.available ?? false };
  const run = async (on: TreeId, rerun = false): Promise<CheckRun> => {
    const request = checkOf(on, { only: [test.path], tests_only: true, rerun });
    return findRun(state, request) ?? executeCheck(request, how, context);
  };
  const before =
    findRun(state, checkOf(snapshot, { place: 'workspace' })) ?? findRun(state, checkOf(snapshot));
  const own = (of: CheckRun): Outcome[] => {
    const all = outcomes(of).filter(({ wholeCommand }) => !wholeCommand);
    const unplaced = all.filter(({ file }) => file === null);
    return [
      ...all.filter(({ file }) => file === test.path),
      ...(before ? subtract(unplaced, outcomes(before)) : []),
    ];
  };
  const assertions = (of: CheckRun): Outcome[] =>
    failed(own(of)).filter(({ failure }) => failure === 'assertion');

  const first = await run(tree);
  const [fault] = faults(first);
  if (fault) return noEvidence(fault.message);
  if (assertions(first).length === 0) {
    const [broken] = failed(own(first));
    if (broken)
      return noEvidence(
        `The test fails, but not on an assertion.\n${broken.message ?? broken.command.excerpt}`,
      );
    if (passed(own(first)).length === 0)
      return noEvidence(`The test did not run.\n${first.results.at(-1)?.excerpt ?? ''}`);
    return { outcome: 'not_reproduced', fails_at_base: null, output: 'The test passes.' };
  }
  const twice = intersect(assertions(first), assertions(await run(tree, true)));
  if (twice.length === 0) return noEvidence('The test failed once and not again.');

  const baseTree = await withTest(state.base.tree, test, true, context);
  const atBase = typeof baseTree === 'string' && !state.base.empty ? await run(baseTree) : null;
  const fails_at_base =
    atBase && assertions(atBase).length > 0
      ? true
      : atBase && passed(own(atBase)).length > 0 && failed(own(atBase)).length === 0
        ? false
        : null;
  return {
    outcome: 'reproduced',
    fails_at_base,
    output: clipped(twice.map(({ id, message }) => `${id}\n${message ?? ''}`).join('\n\n'), 4000),
  };
}

/** A reproduction may only add a test file. Once a repair has brought it into the tree, it is run as it was written. */
async function withTest(
  tree: TreeId,
  { path, content }: Test,
  mayExist: boolean,
  context: StepContext,
): Promise<TreeId | { refused: string }> {
  const { workspace, checks, state } = context;
  if (checks.classify(path, state.contract.checks) !== 'test')
    return { refused: `${path} is not the name of a test file.` };
  const existing = await workspace.read(tree, path);
  if (existing !== null && !mayExist && existing !== content)
    return { refused: `${path} already exists, and a reproduction may only add a file.` };
  const edited = await workspace.edit(tree, [{ path, content }]);
  return 'tree' in edited
    ? edited.tree
    : { refused: edited.problems.map(({ message }) => message).join(' ') };
}

function noEvidence(why: string): ReproductionResult {
  return { outcome: 'inconclusive', fails_at_base: null, output: clipped(why.trim(), 4000) };
}
