import { clipped, count, listed } from '../wording';
import { riskOf, whyCannotFail, type Risk } from './command-risks';
import { mayWrite, type Contract } from './index';
import type { Guardrail } from './preview';
import { isProtected, isWithin, leavesRoot } from './scope';

/** What the starting snapshot and the machine say about a contract. */
export interface Surroundings {
  folder: string;
  /** The workspace's files, and those of them that `allowed_paths` covers. */
  files: readonly string[];
  in_scope: readonly string[];
  tests_in_scope: readonly string[];
  /** Whether `allowed_paths` leaves room for a test. */
  room_for_tests: boolean;
  runner_files_in_scope: readonly string[];
  /** The user's uncommitted edits. */
  edits_in_scope: readonly string[];
  risks: Risk[];
  sandbox: { available: boolean; detail: string };
  /** One run of the checks, when an earlier run tells. */
  suite_ms: number | null;
}

type Field = Guardrail['field'];

const widestScope = 200;

const block = (code: string, field: Field, message: string): Guardrail => ({
  level: 'block',
  code,
  message,
  field,
});
const warn = (code: string, field: Field, message: string): Guardrail => ({
  level: 'warn',
  code,
  message,
  field,
});
const quoted = (command: string): string => `"${clipped(command, 120)}"`;

/** Blocks come first. */
export function guardrailsOf(contract: Contract, around: Surroundings): Guardrail[] {
  const all = [
    ...verifierGuardrails(contract),
    ...pathGuardrails(contract, around.folder),
    ...sandboxGuardrails(contract, around),
    ...commandGuardrails(contract, around),
    ...(mayWrite(contract) ? scopeGuardrails(contract, around) : []),
  ];
  return [...all.filter(({ level }) => level === 'block'), ...all.filter(({ level }) => level === 'warn')];
}

function verifierGuardrails({ checks: { commands } }: Contract): Guardrail[] {
  const field = 'verification_commands';
  if (commands.length === 0) {
    return [
      block(
        'no_verifier',
        field,
        'The contract has no verification command, so nothing could show that the work is done. Add the command that runs the tests.',
      ),
    ];
  }
  return commands.flatMap((command) => {
    const why = whyCannotFail(command);
    if (!why) return [];
    const message = `The verification command ${quoted(command)} cannot fail: ${why}. Use one that exits with an error when the code is wrong.`;
    return block('verifier_cannot_fail', field, message);
  });
}

/** Panda writes only inside `folder`, and reads only inside the repository. */
export function pathGuardrails(
  { mutation_policy, required_files, checks, write }: Contract,
  folder: string,
): Guardrail[] {
  const lists: { key: string; field: Field; paths: string[]; written: boolean }[] = [
    {
      key: 'allowed_paths',
      field: 'allowed_paths',
      paths: mutation_policy.allowed_paths ?? [],
      written: true,
    },
    {
      key: 'report_artifact',
      field: null,
      paths: write.steps.flatMap((step) => step.report_artifact ?? []),
      written: true,
    },
    { key: 'required_files', field: null, paths: required_files, written: false },
    { key: 'carry_files', field: 'carry_files', paths: checks.carry_files, written: false },
  ];
  return lists.flatMap(({ key, field, paths, written }) =>
    paths.flatMap((path) => {
      if (leavesRoot(path) || (written && !isWithin(folder, path))) {
        return block(
          'path_outside_workspace',
          field,
          `"${path}" in ${key} is outside the workspace. Give a path inside it, or work from a folder that holds it.`,
        );
      }
      if (!isProtected(path) || (!written && !/(^|\/)\.git(\/|$)/i.test(path))) return [];
      return block(
        'protected_path',
        field,
        `"${path}" in ${key} is git's or Panda's own configuration, which no run may change. Remove it.`,
      );
    }),
  );
}

function sandboxGuardrails({ proof }: Contract, { sandbox }: Surroundings): Guardrail[] {
  if (proof.sandbox !== 'required' || sandbox.available) return [];
  return [
    block(
      'sandbox_unavailable',
      null,
      `proof.sandbox is "required", and there is no sandbox here. ${sandbox.detail} Fix that, or set it to "auto".`,
    ),
  ];
}

function commandGuardrails({ checks, write }: Contract, { risks }: Surroundings): Guardrail[] {
  const lists: [Field, string[]][] = [
    ['verification_commands', checks.commands],
    ['setup_commands', checks.setup_commands],
    ['build_commands', checks.build_commands],
    [null, checks.static_commands ?? []],
    [null, write.steps.map(({ command }) => command)],
  ];
  return lists.flatMap(([field, commands]) =>
    commands.flatMap((command) => {
      const risk = riskOf(command, risks);
      return risk
        ? warn('risky_command', field, `${quoted(command)} ${risk}. Approve it only if you mean that.`)
        : [];
    }),
  );
}

export function isWide(
  { mutation_policy }: Contract,
  { in_scope, tests_in_scope, folder }: Surroundings,
): boolean {
  const everything = (pattern: string): boolean => /^[./*]*$/.test(pattern.slice(folder.length));
  return (
    (mutation_policy.allowed_paths ?? []).some(everything) ||
    in_scope.length - tests_in_scope.length > widestScope
  );
}

function scopeGuardrails(contract: Contract, around: Surroundings): Guardrail[] {
  const { in_scope, runner_files_in_scope: runners, edits_in_scope: edits } = around;
  const field = 'allowed_paths';
  if (contract.mutation_policy.allowed_paths?.length === 0) {
    return [
      block(
        'empty_scope',
        field,
        'allowed_paths is empty, so Panda could change nothing. Name the files or folders that it may change.',
      ),
    ];
  }
  return [
    isWide(contract, around) &&
      warn(
        'wide_scope',
        field,
        `The scope is very wide: allowed_paths covers ${in_scope.length} of ${count(around.files.length, 'file')}. Narrow it to what the task concerns.`,
      ),
    runners.length > 0 &&
      warn(
        'runner_configuration_in_scope',
        field,
        `Panda may change how the tests run, through ${listed(runners)}. Leave that out of allowed_paths unless the task needs it.`,
      ),
    contract.write.first_draft &&
      edits.length > 0 &&
      warn(
        'uncommitted_edits_in_scope',
        field,
        `Your own uncommitted edits to ${listed(edits)} are in scope. Panda starts from them, may change them, and does not have them reviewed. Commit them first to keep them apart.`,
      ),
  ].filter((guardrail) => guardrail !== false);
}
