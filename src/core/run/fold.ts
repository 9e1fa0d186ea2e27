import type { Contract } from '../contract';
import { digest } from '../digest';
import { checkKey } from '../gate/check-run';
import { noMends } from '../gate/mends';
import { isGreen } from '../gate/test-results';
import type { Snapshot } from '../snapshot';
import type { Entry, EventOf, RunEvent } from './events';
import { forgetChecks, forgetCopyRuns, forgetOutages } from './outages';
import type { Keyed, Round, RunState } from './state';

/** The only way to a run's state. */
export function fold(entries: readonly Entry[]): RunState {
  const [first, ...rest] = entries;
  if (first?.event.type !== 'run_started') throw new Error('A journal begins with run_started.');
  return rest.reduce(foldEntry, initialState(first.event, first.at));
}

export function foldEntry(state: RunState, { at, event }: Entry): RunState {
  return { ...state, ...changeBy(event, state, at), updated_at: at };
}

function initialState(event: EventOf<'run_started'>, at: string): RunState {
  return {
    id: event.run_id,
    root: event.root,
    folder: event.folder,
    host: event.host,
    started_at: at,
    updated_at: at,
    fresh: event.fresh,
    tier: event.tier,
    request: event.request,
    notes: event.notes,
    ...withContract(event.contract),
    base: event.base,
    ...startingFrom(event.snapshot, event.contract),
    consented: false,
    plan_claims: null,
    brief: null,
    drafted: false,
    preview: null,
    advance_approval: null,
    approval: null,
    mends: noMends,
    copy_proof: null,
    repair_command: null,
    write_failure: null,
    measures: {},
    checks: {},
    just_checked: [],
    traces: {},
    explanations: {},
    static_checks: {},
    new_tests: {},
    marked_lines: {},
    probes: {},
    mutations: {},
    reviews: {},
    claim_checks: {},
    reproductions: {},
    observed: {},
    dismissals: [],
    dismissed_hints: [],
    accepted: {
      test_digests: [],
      test_keys: [],
      flaky_tests: [],
      baseline_failures: [],
      gaps: [],
      weak_evidence: false,
    },
    requested: { reproductions: [], probe: false },
    sent_back: [],
    apply_request: null,
    applying: null,
    apply_failure: null,
    applied: [],
    undone: null,
    delivery: null,
    calls: [],
    open_calls: {},
    steps: [],
    spent_ms: 0,
    aborted: null,
    rest: null,
  };
}

/** Once the user has chosen a way on, a write that failed earlier no longer ends the run. */
const noFailure = { write_failure: null, apply_failure: null, repair_command: null };

function changeBy(event: RunEvent, state: RunState, at: string): Partial<RunState> {
  const { accepted, requested } = state;
  switch (event.type) {
    case 'run_started':
      throw new Error('A run starts once.');

    case 'step_started': {
      const { key, phase, label, seat } = event;
      const cycle = (state.rounds.at(-1)?.cycle ?? 0) + (phase === 'write' ? 1 : 0);
      const record = {
        key,
        phase,
        label,
        seat,
        cycle,
        started_at: at,
        finished_at: null,
        interrupted: false,
      };
      return { steps: [...endSteps(state, key, true, at), record], rest: null };
    }
    case 'step_waiting':
      return {
        steps: state.steps.map((step) =>
          step.key === event.step && step.finished_at === null ? { ...step, waiting: event.why } : step,
        ),
      };
    case 'step_finished':
      return {
        steps: endSteps(state, event.key, false, at),
        open_calls: Object.fromEntries(Object.entries(state.open_calls).filter(([key]) => key !== event.key)),
      };
    case 'time_spent':
      return { spent_ms: state.spent_ms + event.ms };
    case 'run_waiting':
      return {
        steps: endSteps(state, null, true, at),
        rest: { type: 'waiting', on: event.on },
        just_checked: [],
      };
    case 'run_stopped':
      return { steps: endSteps(state, null, true, at), rest: { type: 'stopped' } };
    case 'run_resumed':
      return forgetOutages(state);
    case 'run_finished':
      return {
        steps: endSteps(state, null, true, at),
        rest: { type: 'finished', status: event.status, reasons: event.reasons, at },
        // A look at the workspace serves one verdict. The next one needs its own.
        observed: {},
        just_checked: [],
      };

    case 'consent_given':
      return { consented: true };
    case 'contract_edited': {
      const edited = withContract(event.contract);
      const same = edited.contract_hash === state.contract_hash;
      return { ...edited, preview: null, advance_approval: same ? state.advance_approval : null };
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
      return { requested: { ...requested, reproductions: [...requested.reproductions, event.finding] } };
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

function withContract(contract: Contract): Pick<RunState, 'contract' | 'contract_hash'> {
  return { contract, contract_hash: digest(contract) };
}

function startingFrom(start: Snapshot, contract: Contract): Pick<RunState, 'start' | 'uncovered' | 'rounds'> {
  const rounds = contract.write.first_draft
    ? []
    : withRound({ rounds: [] }, { snapshot: start.tree, origin: 'user' });
  return { start, uncovered: start.uncovered, rounds };
}

function withRound(
  { rounds }: Pick<RunState, 'rounds'>,
  round: Pick<Round, 'snapshot' | 'origin'> & Partial<Round>,
): Round[] {
  const cycle = rounds.at(-1)?.cycle ?? 1;
  return [...rounds, { cycle, place: 'workspace', from: null, summary: '', others_changed: [], ...round }];
}

/** Ends the open step with this key, or all of them. */
function endSteps(
  { steps }: RunState,
  key: string | null,
  interrupted: boolean,
  at: string,
): RunState['steps'] {
  return steps.map((step) =>
    step.finished_at === null && (key === null || step.key === key)
      ? { ...step, finished_at: at, interrupted }
      : step,
  );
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
