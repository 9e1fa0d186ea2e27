import type { ReasonCode } from '../core/reasons';
import { anyReason } from '../core/reasons';
import type { NextAction, RunView } from './run-view';

/** What the user can do now, the likeliest first. */
export function nextSteps(
  view: Omit<RunView, 'headline' | 'next'>,
  { tolerable, waivable }: Record<'tolerable' | 'waivable', boolean>,
): NextAction[] {
  const { status, waiting_on, candidate, contract, wanted, trouble } = view;
  if (status === 'running') return ['stop'];
  if (waiting_on === 'consent') return ['consent', 'reject'];
  if (waiting_on === 'approval')
    return view.wanted ? ['approve', 'reject'] : ['approve', 'edit_contract', 'reject'];
  const undo: NextAction[] = view.applied.length > 0 ? ['undo'] : [];
  if (status === 'aborted') return undo;
  if (status === 'stopped') return ['resume', ...undo, 'reject'];

  const has = (code: ReasonCode): boolean => view.reasons.some((reason) => reason.code === code);
  const outage = anyReason(view.reasons, 'retry', 'resume');
  const judgedWorkspace = view.rounds.at(-1)?.place === 'workspace';
  const unchanged = view.reasons.some(({ advice }) => advice === 'check_commits');
  const maySendBack = candidate !== null && contract.write.seat !== null;
  const fixable = view.findings.some(
    ({ state, anchor, seats }) => state === 'open' && anchor.verified && seats.length > 0,
  );
  const aboutCode = contract.subject.type === 'change' && (view.goal === 'advice' || judgedWorkspace);
  const failed = status === 'escalate' || status === 'repair_required';
  const beyond = view.approval.approved || !contract.needs_approval ? wanted : null;
  // What sets a failure aside comes after all that mends it.
  const offers: [NextAction, boolean][] = [
    ['edit_contract', status === 'revise_required' && !has('research_failed') && !wanted],
    ['accept_tests', view.test_changes !== null],
    ['set_key', view.seats.some(({ name, takes_key }) => takes_key && name === trouble?.seat && trouble.key)],
    ['resume', outage],
    ['check_last_commit', unchanged],
    ['check_branch', unchanged],
    ['widen', beyond?.allowable === true],
    ['keep_within', beyond !== null && contract.write.seat !== null],
    ['draft_contract', contract.subject.type === 'plan'],
    ['apply', candidate !== null && candidate.standing !== 'not_ready'],
    ['send_back', maySendBack],
    ['fix_findings', fixable && aboutCode && status !== 'stale'],
    ['recheck', status === 'stale' || (failed && judgedWorkspace && !outage)],
    ['apply', candidate?.standing === 'not_ready'],
    ['accept_flaky_tests', has('flaky_test')],
    ['accept_baseline_failures', failed && tolerable],
    ['waive_weak_evidence', failed && waivable && has('weak_evidence')],
    ['reject', view.attempts.length > 0 || (status === 'revise_required' && view.goal === 'verdict')],
  ];
  return [...offers.flatMap(([action, offered]) => (offered ? [action] : [])), ...undo];
}
