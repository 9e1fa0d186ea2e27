import { widenings } from '../contract/widen';
import type { AnswerEvent } from './events';
import { noFailure, startingFrom, withContract, withRound } from './initial-state';
import { forgetChecks, forgetUnrunReproduction } from './outages';
import type { RunState } from './state';

/** What the user's word changes. */
export function changeByAnswer(event: AnswerEvent, state: RunState): Partial<RunState> {
  const { accepted, requested } = state;
  switch (event.type) {
    case 'consent_given':
      return { consented: true };
    case 'contract_edited': {
      const edited = withContract(event.contract);
      const same = edited.contract_hash === state.contract_hash;
      const widened = state.approval ? widenings(state.contract, event.contract) : [];
      return { ...edited, widened, preview: null, advance_approval: same ? state.advance_approval : null };
    }
    case 'start_moved':
      return {
        ...startingFrom(event.snapshot, state.contract),
        base: state.contract.write.first_draft ? { ...state.base, tree: event.snapshot.tree } : state.base,
      };
    case 'approved_in_advance':
      return { advance_approval: event.by };
    case 'contract_approved':
      return { approval: event, rest: null };
    case 'apply_approved':
      return {
        apply_request: { candidate: event.candidate, kept: event.kept },
        apply_failure: null,
        undone: null,
        // What is written must be checked, even if writing it took all of the run's time.
        spent_ms: 0,
        rest: null,
      };
    case 'sent_back': {
      const note = {
        candidate: event.candidate,
        note: event.note,
        cycle: (state.rounds.at(-1)?.cycle ?? 0) + 1,
      };
      return { sent_back: [...state.sent_back, note], ...noFailure, undone: null, rest: null };
    }
    case 'tests_accepted':
      return { accepted: { ...accepted, test_digests: [...accepted.test_digests, event.digest] } };
    case 'changed_tests_accepted':
      return { accepted: { ...accepted, test_keys: [...accepted.test_keys, ...event.keys] } };
    case 'flaky_accepted':
      return { accepted: { ...accepted, flaky_tests: [...accepted.flaky_tests, ...event.tests] } };
    case 'baseline_failures_accepted':
      return {
        accepted: { ...accepted, baseline_failures: [...accepted.baseline_failures, ...event.tests] },
      };
    case 'weak_evidence_waived':
      return {
        accepted: event.causes
          ? { ...accepted, gaps: [...accepted.gaps, ...event.causes] }
          : { ...accepted, weak_evidence: true },
      };
    case 'hints_dismissed':
      return { dismissed_hints: [...state.dismissed_hints, ...event.ids] };
    case 'finding_dismissed':
      return { dismissals: [...state.dismissals, event.dismissal] };
    case 'finding_reopened':
      return {
        dismissals: state.dismissals.filter(({ id }) => id !== event.id),
        dismissed_hints: state.dismissed_hints.filter((id) => id !== event.id),
        rest: null,
      };
    case 'reproduction_requested':
      return {
        ...forgetUnrunReproduction(state, event.finding),
        requested: { ...requested, reproductions: [...requested.reproductions, event.finding] },
      };
    case 'probe_requested':
      return { requested: { ...requested, probe: true } };
    case 'recheck_requested':
      return {
        rounds: withRound(state, { snapshot: event.snapshot, origin: 'recheck' }),
        uncovered: event.uncovered ?? state.uncovered,
        ...noFailure,
        undone: null,
        copy_proof: null,
        spent_ms: 0,
        rest: null,
      };
    case 'evidence_expired':
      return forgetChecks(state, event.snapshot);
    case 'run_aborted':
      return { aborted: event.reason, rest: null };
  }
}
