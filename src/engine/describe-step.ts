import { seatLabel } from '../core/contract';
import type { CheckRequest } from '../core/gate/check-run';
import type { RunState, StepRecord } from '../core/run/state';
import type { Step } from '../core/run/step';
import { clipped, count } from '../core/wording';

type Description = Pick<StepRecord, 'phase' | 'label' | 'seat'>;

/** A step as the timeline and the progress line show it. */
export function describeStep(step: Step, state: RunState): Description {
  const { contract } = state;
  const own = (phase: Description['phase'], label: string): Description => ({ phase, label, seat: null });
  const by = (seat: string | null, phase: Description['phase'], work: string): Description => {
    const identity = contract.seats.find(({ name }) => name === seat);
    return { phase, seat, label: identity ? `${work}: ${seatLabel(identity)}` : work };
  };
  switch (step.type) {
    case 'check_plan':
      return own('research', 'Looking up what the plan names');
    case 'research':
      return by(contract.researcher, 'research', 'Researching');
    case 'draft':
      return own('contract', 'Drafting the contract');
    case 'review_contract':
      return by(step.reviewer.seat, 'contract', 'Reviewing the contract');
    case 'approve':
      return own('contract', `Approving the contract (${step.by})`);
    case 'prove_copy':
      return own('checks', 'Making sure that tests work in a copy');
    case 'write':
      return by(contract.write.seat, 'write', step.cycle === 1 ? 'Writing the change' : 'Repairing');
    case 'measure':
      return own('checks', 'Reading the change');
    case 'check':
      return own('checks', checkLabel(step.request, state));
    case 'trace':
      return own('checks', 'Accounting for each test');
    case 'explain_tests':
      return own('checks', 'Reading the changed tests');
    case 'static_checks':
      return own('checks', "Running the project's own checks");
    case 'try_new_tests':
      return own('checks', 'Trying the new tests without the change');
    case 'mark_lines':
      return own('checks', 'Finding the changed lines that no test runs');
    case 'probe':
      return own('checks', 'Putting small faults into the changed lines');
    case 'review': {
      const work = contract.subject.type === 'question' ? 'Answering' : 'Reviewing';
      return by(step.reviewer.seat, 'review', step.reviewer.axis ? `${work} ${step.reviewer.axis}` : work);
    }
    case 'falsify':
      return own('review', `Checking ${count(step.findings.length, 'claim')}`);
    case 'reproduce':
      return own('review', `Reproducing "${clipped(step.finding.title, 60)}"`);
    case 'apply':
      return own('apply', 'Applying the change');
    case 'observe':
      return own('verdict', 'Confirming that the workspace is unchanged');
    case 'commit':
      return own('verdict', `Committing to ${step.branch}`);
  }
}

export function checkLabel(
  { tree, place, rerun }: CheckRequest,
  { base, rounds, measures }: RunState,
): string {
  const snapshot = rounds.at(-1)?.snapshot ?? '';
  const split = measures[snapshot]?.split;
  if (rerun) {
    // A failure there is the hoped-for one, and should not read as bad news.
    const isRedProof = tree === split?.new_tests_tree && tree !== snapshot && tree !== base.tree;
    return isRedProof
      ? 'Confirming that the new tests fail on the original code'
      : 'Rerunning failed tests in a cleaned copy';
  }
  if (place === 'workspace') return 'Running the checks in the workspace';
  if (tree === base.tree) return 'Running the checks on the original code';
  if (tree === snapshot) return 'Trying the change in the scratch copy';
  return tree === split?.base_tests_tree
    ? 'Running the original tests on the new code'
    : 'Running the new tests on the original code';
}
