import type { Reviewer } from '../../core/contract';
import type { Review } from '../../core/findings/review';
import type { Seat } from '../../ports/seat';
import type { StepContext } from '../../ports/step-context';
import { planOf } from '../anchoring';
import { fenced, joined, records, section } from '../prompts/fence';
import { contractInstructions, reviewerSection } from '../prompts/review';
import { planSection, share } from '../prompts/shared';
import { reviewFormat } from '../reply-formats';
import { dismissedSection } from './history';
import { reviewInOneSitting } from './outcome';

/** The reviewer sees the contract's terms alone: no code, no tools, and not who else sits on the panel. */
export async function criticiseContract(
  context: StepContext,
  reviewer: Reviewer,
  seat: Seat,
): Promise<Review> {
  const { contract, preview, start } = context.state;
  const { objective, kind, acceptance_criteria, non_goals, constraints, plan_reminders, required_files } =
    contract;
  const { checks, write, review } = contract;
  const terms = {
    objective,
    kind,
    acceptance_criteria,
    non_goals,
    constraints,
    plan_reminders,
    required_files,
    verification_commands: checks.commands,
    setup_commands: checks.setup_commands,
    build_commands: checks.build_commands,
    paths_that_need_no_check: checks.no_check_paths,
    accepted_in_advance: contract.accept,
    model_writes_the_change: write.first_draft,
    model_repairs: { failing_checks: write.repair_checks, findings: write.repair_findings },
    repair_steps: write.steps,
    mutation_policy: contract.mutation_policy,
    limits: contract.limits,
    review: { policy: review.policy, reviewers: review.reviewers.length, blocking: review.blocking },
    proof: contract.proof,
    privacy_mode: contract.privacy_mode,
  };
  const plan = planOf(context);
  const warnings = (preview?.guardrails ?? []).map(({ message }) => ({ warning: message }));
  const shared = joined([
    contractInstructions,
    planSection(plan),
    section('The contract', fenced('contract', JSON.stringify(terms, null, 2))),
    section('Warnings that the user already sees', records('warnings', warnings)),
    dismissedSection(context, (path) => path === 'contract', share(seat, 0.06, 8000)),
  ]);
  const evidence = ['contract'];
  const own = reviewerSection(contract, { ...reviewer, seat, seesSource: false }, evidence);
  return reviewInOneSitting(context, reviewer, {
    seat,
    role: 'preflight',
    prompt: { shared, own, paths: [] },
    evidence,
    tree: null,
    format: reviewFormat,
    sides: { new: start.tree, base: null, plan },
    mendsAnchors: false,
  });
}
