import { checkKey } from '../gate/check-run';
import { isGreen } from '../gate/test-results';
import type { EvidenceEvent } from './events';
import { noFailure, withContract, withRound } from './initial-state';
import { forgetCopyRuns } from './outages';
import type { Keyed, RunState } from './state';

/** What a step's result changes. */
export function changeByEvidence(event: EvidenceEvent, state: RunState): Partial<RunState> {
  switch (event.type) {
    case 'findings_carried':
      return { carried: { findings: event.findings, to_fix: event.to_fix } };
    case 'seat_called': {
      const { call, step = '' } = event;
      return {
        calls: [...state.calls, call],
        open_calls: { ...state.open_calls, [step]: [...(state.open_calls[step] ?? []), call] },
      };
    }
    case 'plan_checked':
      return { plan_claims: event.claims };
    case 'research_finished':
      return { brief: event.brief };
    case 'contract_drafted':
      return { ...withContract(event.contract), preview: event.preview, drafted: true };
    case 'copy_mended':
      return { ...forgetCopyRuns(state), mends: event.mends };
    case 'copy_proved':
      return { copy_proof: { fault: event.fault, untested: event.untested, ignored: event.ignored } };
    case 'repair_command_started':
      return { repair_command: event.command };
    case 'write_finished': {
      const { cycle, snapshot, from, summary } = event;
      return {
        rounds: withRound(state, { cycle, snapshot, from, summary, origin: 'written', place: 'scratch' }),
        repair_command: null,
      };
    }
    case 'write_failed':
      return { write_failure: event.reason, repair_command: null };
    case 'change_measured':
      return { measures: { ...state.measures, [event.snapshot]: event.measure } };
    case 'check_finished': {
      const { run } = event;
      const checks = { ...state.checks, [checkKey(run)]: run };
      if (run.place === 'scratch' || run.rerun) return { checks };
      const replaced = state.checks[checkKey(run)];
      // A pass that is made again says nothing any more, but a failure still shows a flake.
      if (replaced && !isGreen(replaced) && !event.replaces_watched)
        checks[`replaced ${Object.keys(checks).length}`] = replaced;
      // A trace speaks of the run that this one replaces.
      const traces = replaced ? nest(state.traces, run.tree, run.place, undefined) : state.traces;
      return { checks, traces, just_checked: [...state.just_checked, run.tree] };
    }
    case 'tests_traced': {
      const { snapshot, place, trace, split } = event;
      const measure = state.measures[snapshot];
      return {
        traces: nest(state.traces, snapshot, place, trace),
        measures:
          measure && split ? { ...state.measures, [snapshot]: { ...measure, split } } : state.measures,
      };
    }
    case 'tests_explained':
      return { explanations: { ...state.explanations, [event.key]: event.explanation } };
    case 'static_checks_finished':
      return { static_checks: { ...state.static_checks, [event.snapshot]: event.results } };
    case 'new_tests_tried':
      return { new_tests: { ...state.new_tests, [event.snapshot]: event.result } };
    case 'lines_marked':
      return { marked_lines: { ...state.marked_lines, [event.snapshot]: event.lines } };
    case 'probe_finished':
      return {
        probes: { ...state.probes, [event.snapshot]: event.probes },
        mutations: { ...state.mutations, [event.snapshot]: event.mutation },
      };
    case 'review_finished': {
      const { subject, review, rewritten, lines } = event;
      return { reviews: nest(state.reviews, subject, review.reviewer, { ...review, rewritten, lines }) };
    }
    case 'claim_checked':
      return { claim_checks: nest(state.claim_checks, event.snapshot, event.finding, event.check) };
    case 'reproduction_finished':
      return { reproductions: nest(state.reproductions, event.snapshot, event.finding, event.result) };
    case 'apply_started':
      return { applying: event };
    case 'apply_finished': {
      const { snapshot, others_changed } = event;
      return {
        rounds: withRound(state, { snapshot, others_changed, from: event.candidate, origin: 'applied' }),
        applied: [...state.applied, event.files],
        applying: null,
        apply_request: null,
        ...noFailure,
      };
    }
    case 'apply_failed':
      return {
        apply_failure: event.reason,
        apply_request: null,
        applying: event.reason.code === 'interrupted_apply' ? state.applying : null,
      };
    case 'apply_undone':
      return {
        undone: event,
        applied: [],
        applying: null,
        apply_request: null,
        apply_failure: null,
        rest: null,
      };
    case 'workspace_observed':
      return { observed: { ...state.observed, [event.snapshot]: event.changed } };
    case 'branch_committed':
    case 'branch_failed':
      return { delivery: event };
  }
}

type Nested<Value> = Keyed<Keyed<Value>>;

function nest<Value>(
  map: Nested<Value>,
  outer: string,
  inner: string,
  value: Value | undefined,
): Nested<Value> {
  return { ...map, [outer]: { ...map[outer], [inner]: value } };
}
