import { posix } from 'node:path';
import { count, listed } from '../wording';
import { whyCannotFail } from './command-risks';
import { cycleCeiling } from './edit';
import { isWide, type Surroundings } from './guardrails';
import { mayWrite, type Contract } from './index';
import type { CoachNote, ContractEdit } from './preview';
import { isWithin } from './scope';

/** `derived` is the scope that drafting gives when the task states none. */
export interface CoachFacts extends Surroundings {
  derived: string[];
  expected_runs: number;
}

type Advice = Omit<CoachNote, 'topic'>;

const good = (suggestion: string): Advice => ({ rating: 'good', suggestion, edit: null });
const fair = (suggestion: string, edit: ContractEdit | null = null): Advice => ({
  rating: 'fair',
  suggestion,
  edit,
});
const weak = (suggestion: string, edit: ContractEdit | null = null): Advice => ({
  rating: 'weak',
  suggestion,
  edit,
});

const topics: Record<CoachNote['topic'], (contract: Contract, facts: CoachFacts) => Advice> = {
  scope,
  boundaries,
  verifiers,
  repair_bounds: repairBounds,
  stop_rules: stopRules,
  privacy,
  maintainability,
};

/** One rating for each topic, with the most useful next step. It never blocks. */
export function coach(contract: Contract, facts: CoachFacts): CoachNote[] {
  return (Object.keys(topics) as CoachNote['topic'][]).map((topic) => ({
    topic,
    ...topics[topic](contract, facts),
  }));
}

function scope({ objective, acceptance_criteria: criteria }: Contract): Advice {
  if (criteria.length === 0) {
    const advice = 'Add acceptance criteria that name an input and its result; reviewers answer each one.';
    return objective.length < 20 ? weak(`The objective says little. ${advice}`) : fair(advice);
  }
  if (criteria.length > 12)
    return fair(`${criteria.length} criteria are more than one change can show. Split the task.`);
  const vague = criteria.find((criterion) =>
    /\b(better|cleaner|nicer|properly|as expected|improved?|robust)\b/i.test(criterion),
  );
  if (vague) return fair(`Nobody can check "${vague}". Name an input and its result.`);
  return good(
    `Reviewers will answer ${count(criteria.length, 'criterion', 'criteria')}. Add any edge case that you already know.`,
  );
}

function boundaries(contract: Contract, facts: CoachFacts): Advice {
  const { non_goals, mutation_policy, kind, write } = contract;
  const allowed = mutation_policy.allowed_paths ?? [];
  if (mayWrite(contract) && isWide(contract, facts)) {
    const narrower = !isWide(
      { ...contract, mutation_policy: { ...mutation_policy, allowed_paths: facts.derived } },
      { ...facts, in_scope: [] },
    );
    return narrower && facts.derived.join() !== allowed.join()
      ? weak(`Narrow allowed_paths to ${listed(facts.derived)}.`, { allowed_paths: facts.derived })
      : weak('Narrow allowed_paths to the folders that the task concerns.');
  }
  if (write.first_draft && kind === 'feature') {
    const sources = facts.in_scope.filter(
      (path) => allowed.includes(path) && !facts.tests_in_scope.includes(path),
    );
    const folders = [...new Set(sources.map((path) => posix.dirname(path)))]
      .filter(
        (folder) =>
          folder !== '.' &&
          folder !== facts.folder &&
          !allowed.some((place) => isWithin(place.replace(/\/$/, ''), folder)),
      )
      .map((folder) => `${folder}/`);
    if (folders.length > 0) {
      const rest = allowed.filter((path) => !folders.some((folder) => path.startsWith(folder)));
      return fair(
        `If the feature needs a new source file, allow ${listed(folders)}; the scope names only certain files there.`,
        {
          allowed_paths: [...folders, ...rest],
        },
      );
    }
  }
  if (non_goals.length === 0) {
    return fair('Add a non-goal, so that reviewers can tell extra work from the task.', {
      non_goals: ['Changes to behaviour or code that the objective does not need.'],
    });
  }
  return good('The task says what to leave alone. Add any interface that must not change as a constraint.');
}

function verifiers({ checks, kind, accept, proof }: Contract): Advice {
  const real = checks.commands.filter((command) => whyCannotFail(command) === null);
  if (real.length === 0) return weak('Add the command that runs the tests, so that the work can fail.');
  if (real.length < checks.commands.length)
    return weak('Drop the commands that cannot fail.', { verification_commands: real });
  if (accept.weak_evidence)
    return weak(
      'Weak evidence is waived, so no test has to fail without the change. Have the runner write JUnit XML instead.',
    );
  if ([...accept.test_changes, ...accept.baseline_failures].includes('*')) {
    return fair(
      'Changed or failing tests are accepted wholesale. Name the files or tests under "accept" instead.',
    );
  }
  if (kind === null)
    return fair(
      'If this changes behaviour, set kind to fix or feature: a test must then fail without the change.',
      { kind: 'fix' },
    );
  return good(
    proof.probe || kind === 'refactor'
      ? 'The existing tests must pass on the new code. Add your linter or type check if they are not part of the command.'
      : 'A test must fail without the change and pass with it. Turn on the probe to find hunks that no test holds.',
  );
}

function repairBounds(contract: Contract): Advice {
  const { write, limits, mutation_policy: policy } = contract;
  if (!mayWrite(contract))
    return good(
      'Panda will only judge. Set auto_repair.enabled in the task file to let it repair failing checks.',
    );
  if (policy.max_changed_files > 50 || policy.max_changed_lines > 2000) {
    const edit = {
      max_changed_files: Math.min(policy.max_changed_files, 20),
      max_changed_lines: Math.min(policy.max_changed_lines, 1000),
    };
    return weak(
      `A change of that size is hard to review. Hold it to ${count(edit.max_changed_files, 'file')} and ${edit.max_changed_lines} lines.`,
      edit,
    );
  }
  if (limits.cycles === 1) {
    const cycles = Math.min(write.first_draft ? 3 : 2, cycleCeiling(write.first_draft));
    return fair(`One attempt leaves no room for a repair. Allow ${cycles}.`, { max_cycles: cycles });
  }
  if (policy.allow_binary_changes || policy.allow_symlink_changes) {
    return fair(
      'Reviewers cannot read binary files or follow links. Allow them only if the task needs them.',
    );
  }
  const unreported = write.steps.find(({ report_artifact }) => report_artifact === null);
  if (unreported)
    return fair(
      `Give "${unreported.command}" a report_artifact, so that its account is compared with the real diff.`,
    );
  return good(
    `At most ${count(limits.cycles, 'cycle')}, ${count(policy.max_changed_files, 'file')} and ${count(policy.max_changed_lines, 'line')}. Lower them if you expect a small change.`,
  );
}

function stopRules({ limits, review, seats }: Contract, { suite_ms, expected_runs }: CoachFacts): Advice {
  const needed = Math.ceil(((suite_ms ?? 0) * expected_runs) / 1000);
  if (needed > limits.wall_seconds) {
    return weak(
      `The checks alone take about ${needed} s, and the run has ${limits.wall_seconds} s. Raise max_wall_seconds, in the profile too if it is past the ceiling.`,
    );
  }
  const lenient = (['critical', 'major'] as const).filter((severity) => !review.blocking.includes(severity));
  if (lenient.length > 0)
    return weak(
      `Findings rated ${lenient.join(' or ')} will not block. Add them to stop_when.blocking_findings.`,
    );
  if (review.blocking.includes('nit'))
    return fair(
      'Nits block, so the run may spend its attempts on taste. Take "nit" out of stop_when.blocking_findings.',
    );
  if (limits.cost_usd === null && limits.tokens === null && seats.some(({ scripted }) => !scripted)) {
    return fair(
      'Nothing limits what the seats may use. Set a limit on tokens, which every seat reports, or on cost.',
      { max_tokens: 2_000_000 },
    );
  }
  return good(
    `The run stops after ${limits.wall_seconds} s, or earlier on a no-op or a stall. Lower that if you will be waiting.`,
  );
}

function privacy(contract: Contract, facts: CoachFacts): Advice {
  const { seats, privacy_mode, proof, excluded_paths, review } = contract;
  const destinations = listed(seats.map(({ destination }) => destination));
  if (seats.length === 0 || review.stand_in)
    return good('No model is called, so nothing leaves this machine. Set up seats to get reviews.');
  if (privacy_mode === 'advisory-summary')
    return good(
      `Only a summary goes to ${destinations}. Supply your own implementation summary to tell them more.`,
    );
  const secrets = facts.files.filter((path) =>
    /(^|\/)(\.env(\.(?!example|sample|template)\w+)?|id_(rsa|ed25519)|credentials\.json|[^/]*\.(pem|key|p12|pfx))$/.test(
      path,
    ),
  );
  if (secrets.length > 0 && excluded_paths.length === 0) {
    return weak(
      `Seats can read ${listed(secrets)}. Add what is private to excluded_paths in .panda/config.json.`,
    );
  }
  const confined = proof.sandbox !== 'off' && facts.sandbox.available;
  if (contract.write.seat !== null && proof.try_candidates && !confined) {
    return fair(
      `Code goes to ${destinations}, and what the model writes runs unconfined before you read it. Turn trials off to read it first.`,
      { try_candidates: false },
    );
  }
  return good(
    `Code goes to ${destinations}, with secrets redacted. List private files under excluded_paths in .panda/config.json.`,
  );
}

function maintainability(contract: Contract, facts: CoachFacts): Advice {
  const { constraints, kind, mutation_policy } = contract;
  if (mayWrite(contract) && !facts.room_for_tests && kind !== 'refactor') {
    const allowed = mutation_policy.allowed_paths ?? [];
    const room = facts.derived.filter((place) => /test|spec/i.test(place) && !allowed.includes(place));
    const advice = 'The scope has no room for a test, so nothing would keep this change working.';
    return room.length > 0
      ? weak(`${advice} Allow ${listed(room)}.`, { allowed_paths: [...allowed, ...room] })
      : weak(`${advice} Add the test folder to allowed_paths.`);
  }
  if (constraints.length === 0) {
    return fair('Add a constraint, so that the change fits the code around it.', {
      constraints: ['Follow the patterns of the surrounding code, and add no dependency.'],
    });
  }
  return good(
    'The task has constraints. Put those that always hold in AGENTS.md, where every review reads them.',
  );
}
