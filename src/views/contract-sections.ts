import type { Contract } from '../core/contract';
import { mayWrite } from '../core/contract';
import { pinWarning } from '../core/gate/pin';
import { clipped, count, listed } from '../core/wording';
import type { RunView } from './run-view';

export interface Section {
  title: string;
  lines: string[];
}

/** The contract in sentences, with nothing left out that approval would allow. */
export function contractSections(view: RunView): Section[] {
  const { contract } = view;
  const sections: Section[] = [
    { title: 'Now also allowed', lines: view.approval.widened },
    { title: 'Objective', lines: [contract.objective, ...(contract.kind ? [kinds[contract.kind]] : [])] },
    { title: 'Acceptance criteria', lines: contract.acceptance_criteria },
    { title: 'Non-goals', lines: contract.non_goals },
    { title: 'Constraints', lines: contract.constraints },
    { title: 'Reminders', lines: contract.plan_reminders },
    { title: 'Required files', lines: contract.required_files },
    { title: 'Commands that will run', lines: commandLines(contract) },
    { title: 'How they run', lines: trialLines(view) },
    { title: 'Seats, and where code goes', lines: seatLines(view) },
    { title: 'What Panda may change', lines: mutationLines(contract) },
    { title: 'Accepted in advance', lines: acceptedLines(contract) },
    { title: 'Stop rules', lines: stopLines(contract) },
  ];
  return sections.filter(({ lines }) => lines.length > 0);
}

/** The first screen of a contract: what will change, where, how it is judged, and what it may cost. */
export function contractSummary(view: RunView): Section[] {
  const { contract, approval, seats } = view;
  const { mutation_policy: policy, proof, review, limits } = contract;
  const reviewers = seats.filter(({ roles }) => roles.includes('reviewer')).map(({ label }) => label);
  const commands = [
    ...contract.checks.setup_commands,
    ...contract.checks.build_commands,
    ...contract.checks.commands,
  ];
  const unread = (mayWrite(contract) && proof.try_candidates) || proof.run_reproductions;
  const others = [
    ...(contract.checks.static_commands ?? []),
    ...contract.write.steps.map(({ command }) => command),
  ];
  return [
    { title: 'What', lines: [clipped(contract.objective, 400)] },
    {
      title: 'Where',
      lines: mayWrite(contract)
        ? [
            `${listed(policy.allowed_paths ?? [], 8)}: at most ${count(policy.max_changed_files, 'file')} and ${count(policy.max_changed_lines, 'line')}.`,
            ...when(approval.widened.length, `New: ${listed(approval.widened, 20)}.`),
            ...when(contract.branch, `Committed to the new branch ${contract.branch ?? ''}.`),
          ]
        : ['Nowhere: this contract only judges.'],
    },
    {
      title: 'Judged by',
      lines: [
        [...commands, ...others].map((command) => `\`${command}\``).join(', ') || 'No command.',
        review.reviewers.length > 0 ? `A review by ${listed(reviewers)}.` : 'No reviewer.',
        ...when(
          unread,
          `Model-written code runs in a copy before you read it, ${approval.preview?.sandbox.on ? 'in a' : 'with no'} sandbox.`,
        ),
        ...acceptedLines(contract).map((line) => `Accepted in advance: ${line}`),
      ],
    },
    {
      title: 'May cost',
      lines: [
        ...stopLines(contract).slice(0, 1),
        ...when(
          limits.cost_usd === null && limits.tokens === null && seats.length > 0,
          'No limit is set on money or tokens.',
        ),
      ],
    },
  ];
}

const kinds = {
  fix: 'A fix: a test must fail without it and pass with it.',
  feature: 'A feature: a test must fail without it and pass with it.',
  refactor: 'A refactor: the existing tests must keep passing.',
};

function when(condition: unknown, line: string): string[] {
  return condition ? [line] : [];
}

function commandLines({ checks, write }: Contract): string[] {
  return [
    ...checks.setup_commands.map((command) => `${command}   (set-up, in the scratch copy)`),
    ...checks.build_commands.map((command) => `${command}   (build)`),
    ...checks.commands,
    ...(checks.static_commands ?? []).map(
      (command) => `${command}   (only new failures count, in the scratch copy)`,
    ),
    ...write.steps.map(({ command }) => `${command}   (repair step, in the scratch copy)`),
  ];
}

function trialLines({ contract, approval: { preview } }: RunView): string[] {
  const { proof, checks } = contract;
  const minutes = preview?.expected_minutes;
  const time =
    typeof minutes === 'number'
      ? `, about ${minutes < 1 ? 'a minute or less' : count(Math.round(minutes), 'minute')}`
      : '';
  const unread = mayWrite(contract) && proof.try_candidates;
  return [
    ...when(preview, `Expect ${count(preview?.expected_runs ?? 0, 'full run')} of the checks${time}.`),
    ...when(unread, 'Model-written code runs in a scratch copy before you have read it.'),
    ...when(mayWrite(contract) && !unread, 'No model-written code runs until you have applied it.'),
    ...when(proof.run_reproductions, "Reviewers' reproduction tests run in the scratch copy."),
    ...when(
      preview && (unread || proof.run_reproductions),
      `Sandbox ${preview?.sandbox.on ? 'on' : 'off'}: ${preview?.sandbox.detail ?? ''}`,
    ),
    ...when(proof.allow_ports.length, `It may reach these local ports: ${proof.allow_ports.join(', ')}.`),
    ...when(proof.probe, 'Small faults are put into the changed lines, to see whether a test notices.'),
    ...when(proof.require_tested_lines, 'A test must run every changed line.'),
    ...when(contract.pin, pinWarning),
    ...when(
      checks.carry_files.length,
      `Carried into the copy, for checks only: ${checks.carry_files.join(', ')}.`,
    ),
  ];
}

function seatLines({ contract, seats }: RunView): string[] {
  if (seats.length === 0) return ['No seat: nothing leaves this machine.'];
  const { policy, reviewers, accepts_needed, blocking } = contract.review;
  const blockers = `${blocking.join(' or ')} finding`;
  const rule = {
    unanimous: `every reviewer must accept, with no ${blockers} open`,
    specialists: `no ${blockers} may be open on any axis`,
    panel: `no ${blockers} may survive the claim check`,
    threshold: `${accepts_needed} of ${reviewers.length} must accept`,
  };
  return [
    ...seats.map(
      ({ label, roles, model, destination }) => `${label}: ${roles.join(', ')}; ${model}; ${destination}`,
    ),
    contract.privacy_mode === 'full-context'
      ? 'Seats see source and diffs, with secrets redacted.'
      : 'Seats see only a summary: no source, diff or log.',
    ...when(contract.excluded_paths.length, `Never sent: ${contract.excluded_paths.join(', ')}.`),
    ...when(reviewers.length, `Policy ${policy}: ${rule[policy]}.`),
  ];
}

function mutationLines(contract: Contract): string[] {
  const { mutation_policy: policy, branch } = contract;
  const commit = when(branch, `The result is committed to the new branch ${branch ?? ''}, and never pushed.`);
  if (!mayWrite(contract)) return ['Nothing: this contract only judges.', ...commit];
  const allows = (allowed: boolean): string => (allowed ? 'allowed' : 'not allowed');
  return [
    `Only: ${policy.allowed_paths?.join(', ') ?? 'to be drafted'}`,
    `At most ${count(policy.max_changed_files, 'file')} and ${count(policy.max_changed_lines, 'line')}, all attempts together.`,
    `Binary files are ${allows(policy.allow_binary_changes)}; symbolic links are ${allows(policy.allow_symlink_changes)}.`,
    ...commit,
  ];
}

function acceptedLines({ accept }: Contract): string[] {
  const named = (title: string, names: string[]): string[] =>
    when(names.length, `${title}: ${names.map((name) => (/^\*+$/.test(name) ? 'all' : name)).join(', ')}`);
  return [
    ...named('Changed tests', accept.test_changes),
    ...named('Tests that already fail', accept.baseline_failures),
    ...named('Flaky tests', accept.flaky_tests),
    ...when(accept.weak_evidence, 'Weak evidence'),
  ];
}

function stopLines(contract: Contract): string[] {
  const { limits, write } = contract;
  const bounds = [
    count(limits.cycles, 'attempt'),
    limits.wall_seconds % 60 === 0
      ? count(limits.wall_seconds / 60, 'minute')
      : count(limits.wall_seconds, 'second'),
    ...when(limits.tokens !== null, `${limits.tokens ?? 0} tokens`),
    ...when(limits.cost_usd !== null, `$${limits.cost_usd ?? 0}`),
  ];
  const sentBack = [
    ...when(write.repair_checks, 'failing checks'),
    ...when(write.repair_findings, 'blocking findings'),
  ];
  return [
    `At most ${bounds.join(', ')}.`,
    ...when(sentBack.length, `Sent back for repair: ${sentBack.join(' and ')}.`),
    ...when(
      mayWrite(contract),
      'Stops early on a repair that changes nothing, returns to an earlier state or makes no progress.',
    ),
  ];
}
