import { posix } from 'node:path';
import { mayWrite, type Contract } from '../../core/contract';
import { coach } from '../../core/contract/coach';
import { guardrailsOf, type Surroundings } from '../../core/contract/guardrails';
import type { Preview } from '../../core/contract/preview';
import { deriveScope, isWithin } from '../../core/contract/scope';
import { InputError } from '../../core/errors';
import { pathMatcher } from '../../core/paths';
import type { RunState } from '../../core/run/state';
import type { StepOf } from '../../core/run/step';
import type { StepContext } from '../../ports/step-context';
import { suiteDurationKey } from '../checking/execute';
import { filterInTurns } from '../in-turns';

/** Fills the contract's open fields and previews it. Nothing is approved yet, so it runs no command. */
export async function draft(_step: StepOf<'draft'>, context: StepContext): Promise<void> {
  const { state, workspace, checks } = context;
  const [files, changes] = await Promise.all([
    workspace.list(state.start.tree),
    workspace.changes(state.base.tree, state.start.tree),
  ]);
  const changed = changes.map(({ path }) => path);
  const { summary, required_files, objective, acceptance_criteria, subject } = state.contract;
  const derived = deriveScope({
    folder: state.folder,
    files,
    isTest: (path) => checks.isTest(path, state.contract.checks),
    conventionOf: (path) => checks.conventionOf(path),
    concerned: [
      ...(summary?.content.changed_files ?? [
        ...changed,
        ...(state.brief?.anchors.map(({ path }) => path) ?? []),
      ]),
      ...required_files,
    ],
    text: state.contract.write.first_draft
      ? [objective, ...acceptance_criteria, subject.type === 'change' ? (subject.plan?.text ?? '') : ''].join(
          '\n',
        )
      : '',
  });

  const contract = filledIn(state, derived);
  const around = await surroundings(contract, files, context);
  const expected_runs = expectedRuns(contract, changed, context);
  const preview: Preview = {
    guardrails: guardrailsOf(contract, around),
    coach: coach(contract, { ...around, derived, expected_runs }),
    expected_runs,
    expected_minutes:
      around.suite_ms === null ? null : Math.ceil((around.suite_ms * expected_runs) / 6000) / 10,
    sandbox:
      contract.proof.sandbox === 'off'
        ? { on: false, detail: 'The contract turns the sandbox off.' }
        : { on: around.sandbox.available, detail: around.sandbox.detail },
  };
  context.signal.throwIfAborted();
  await context.record({ type: 'contract_drafted', contract, preview });
}

function filledIn({ contract, brief, drafted }: RunState, derived: string[]): Contract {
  const { kind, acceptance_criteria: criteria, mutation_policy: policy } = contract;
  // After the first draft, a field is empty because the user emptied it.
  const proposal = drafted ? null : brief;
  return {
    ...contract,
    kind: kind ?? proposal?.kind ?? null,
    acceptance_criteria: criteria.length > 0 ? criteria : (proposal?.acceptance_criteria ?? []),
    mutation_policy: {
      ...policy,
      allowed_paths: policy.allowed_paths ?? (mayWrite(contract) ? derived : []),
    },
  };
}

async function surroundings(
  contract: Contract,
  everyFile: readonly string[],
  context: StepContext,
): Promise<Surroundings> {
  const { state, checks, cache } = context;
  const allowed = contract.mutation_policy.allowed_paths ?? [];
  const inScope = pathMatcher(allowed);
  const roleOf = (path: string): string => checks.classify(path, contract.checks);
  const files = everyFile.filter((path) => isWithin(state.folder, path));
  const in_scope = await filterInTurns(files, inScope);
  const setUp = await filterInTurns(in_scope, (path) => roleOf(path) !== 'code');
  const having = (...wanted: string[]): string[] => setUp.filter((path) => wanted.includes(roleOf(path)));
  const [edits, sandbox, duration] = await Promise.all([
    // A run that may only add tests changes no line that is there.
    contract.write.first_draft && !contract.pin ? uncommittedEdits(context) : [],
    checks.sandbox(),
    cache.get(suiteDurationKey(contract.checks.commands)),
  ]);
  return {
    folder: state.folder,
    files,
    in_scope,
    tests_in_scope: having('test', 'support'),
    room_for_tests:
      having('test').length > 0 ||
      allowed.some(
        (pattern) =>
          /test|spec/i.test(pattern) || posix.extname(pattern) === '' || checks.conventionOf(pattern)?.inline,
      ),
    runner_files_in_scope: having('configuration', 'mixed'),
    edits_in_scope: edits.filter(inScope),
    risks: checks.risks,
    sandbox,
    suite_ms: typeof duration === 'number' ? duration : null,
  };
}

/** A first draft's base is the starting snapshot, so the user's edits show only against HEAD. */
async function uncommittedEdits({ workspace, state }: StepContext): Promise<string[]> {
  try {
    const { base } = await workspace.resolve({ type: 'uncommitted', base: null });
    return base.empty ? [] : (await workspace.changes(base.tree, state.start.tree)).map(({ path }) => path);
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** Full runs if the first attempt passes and nothing is cached. The red proof runs only the changed test files. */
function expectedRuns(contract: Contract, changed: string[], { checks }: StepContext): number {
  const { write, proof, kind, checks: rules } = contract;
  if (rules.commands.length === 0) return 0;
  const unchecked = pathMatcher(rules.no_check_paths);
  if (!write.first_draft && changed.length > 0 && changed.every(unchecked)) return 0;

  const testsChange = write.first_draft
    ? kind !== 'refactor'
    : changed.some((path) => checks.classify(path, rules) !== 'code');
  const baseline = 1;
  const inWorkspace = 1;
  const baseTestsOnNewCode = testsChange ? 1 : 0;
  const copyProof = 1;
  const trial = write.first_draft && proof.try_candidates ? 1 : 0;
  return baseline + inWorkspace + baseTestsOnNewCode + copyProof + trial;
}
