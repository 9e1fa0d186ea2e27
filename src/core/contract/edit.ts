import { InputError } from '../errors';
import { count } from '../wording';
import { mayWrite, type Contract } from './index';
import { contractEditSchema, type ContractEdit } from './preview';

/** A value past a ceiling is refused, never clamped. The profile can raise the one on wall time. */
export const ceilings = { cycles: 3, repairs: 2, attempts: 10, wall_seconds: 3600 } as const;

export function cycleCeiling(firstDraft: boolean): number {
  return firstDraft ? ceilings.attempts : ceilings.cycles;
}

/** A path pattern with forward slashes. A backslash before a bracket escapes it, and stays. */
export function slashed(pattern: string): string {
  return pattern.trim().replace(/\\(?![()[\]{}])/g, '/');
}

/** Paths in an edit are as the contract shows them: from the repository's root. */
export function editContract(
  contract: Contract,
  given: ContractEdit,
  maxWallSeconds: number = ceilings.wall_seconds,
): Contract {
  const parsed = contractEditSchema.safeParse(given);
  if (!parsed.success)
    throw refusal(`${parsed.error.issues[0]?.path.join('.') ?? 'The edit'} has a value of the wrong kind.`);
  const edit = parsed.data;
  checkEdit(contract, edit, maxWallSeconds);

  const { checks, mutation_policy: policy, limits, proof } = contract;
  return {
    ...contract,
    objective: edit.objective?.trim() ?? contract.objective,
    non_goals: filled(edit.non_goals) ?? contract.non_goals,
    constraints: filled(edit.constraints) ?? contract.constraints,
    acceptance_criteria: filled(edit.acceptance_criteria) ?? contract.acceptance_criteria,
    kind: edit.kind === undefined ? contract.kind : edit.kind,
    checks: {
      ...checks,
      commands: filled(edit.verification_commands) ?? checks.commands,
      setup_commands: filled(edit.setup_commands) ?? checks.setup_commands,
      build_commands: filled(edit.build_commands) ?? checks.build_commands,
      carry_files: filled(edit.carry_files)?.map(slashed) ?? checks.carry_files,
    },
    mutation_policy: {
      ...policy,
      allowed_paths: filled(edit.allowed_paths)?.map(slashed) ?? policy.allowed_paths,
      max_changed_files: edit.max_changed_files ?? policy.max_changed_files,
      max_changed_lines: edit.max_changed_lines ?? policy.max_changed_lines,
    },
    limits: {
      cycles: edit.max_cycles ?? limits.cycles,
      wall_seconds: edit.max_wall_seconds ?? limits.wall_seconds,
      cost_usd: edit.max_cost_usd === undefined ? limits.cost_usd : edit.max_cost_usd,
      tokens: edit.max_tokens === undefined ? limits.tokens : edit.max_tokens,
    },
    proof: {
      ...proof,
      try_candidates: edit.try_candidates ?? proof.try_candidates,
      run_reproductions: edit.run_reproductions ?? proof.run_reproductions,
      probe: edit.probe ?? proof.probe,
    },
    review_contract: edit.review_contract ?? contract.review_contract,
  };
}

function checkEdit(contract: Contract, edit: ContractEdit, maxWallSeconds: number): void {
  if (edit.objective?.trim() === '') throw refusal('The objective is empty. Say what the change should do.');
  for (const field of [
    'max_changed_files',
    'max_changed_lines',
    'max_cycles',
    'max_wall_seconds',
    'max_tokens',
  ] as const) {
    const value = edit[field] ?? 1;
    if (!Number.isSafeInteger(value) || value < 1)
      throw refusal(`${field} must be a whole number, 1 or more.`);
  }
  if ((edit.max_cost_usd ?? 1) <= 0)
    throw refusal('max_cost_usd must be more than 0. Leave it empty for no limit.');

  const cycles = edit.max_cycles ?? 1;
  const ceiling = cycleCeiling(contract.write.first_draft);
  if (cycles > ceiling)
    throw refusal(`max_cycles is ${cycles}, past the ceiling of ${count(ceiling, 'cycle')}. Lower it.`);
  if (cycles > 1 && !mayWrite(contract)) {
    throw refusal(
      'This contract allows no repair, so it has one attempt. Set auto_repair.enabled in the task file.',
    );
  }
  if ((edit.max_wall_seconds ?? 0) > maxWallSeconds) {
    throw refusal(
      `max_wall_seconds is past the ceiling of ${maxWallSeconds}. Lower it, or raise max_wall_seconds in your profile.`,
    );
  }
  if (edit.review_contract && contract.review.reviewers.length === 0) {
    throw refusal('This run has no reviewer to read the contract.').advising('set_up_seats');
  }
}

/** A form leaves blank rows, and a blank path pattern would stand for everything. */
function filled(items: string[] | undefined): string[] | undefined {
  return items?.map((item) => item.trim()).filter((item) => item !== '');
}

function refusal(message: string): InputError {
  return new InputError('bad_contract', message);
}
