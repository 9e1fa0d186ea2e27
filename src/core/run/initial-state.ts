import type { Contract } from '../contract';
import { digest } from '../digest';
import { noMends } from '../gate/mends';
import type { Snapshot } from '../snapshot';
import type { EventOf } from './events';
import type { Round, RunState } from './state';

export function initialState(event: EventOf<'run_started'>, at: string): RunState {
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
    branch: event.branch,
    files: event.files ?? [],
    carried: { findings: [], to_fix: false },
    widened: [],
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
export const noFailure = { write_failure: null, apply_failure: null, repair_command: null };

export function withContract(contract: Contract): Pick<RunState, 'contract' | 'contract_hash'> {
  return { contract, contract_hash: digest(contract) };
}

export function startingFrom(
  start: Snapshot,
  contract: Contract,
): Pick<RunState, 'start' | 'uncovered' | 'rounds'> {
  const rounds = contract.write.first_draft
    ? []
    : withRound(
        { rounds: [] },
        { snapshot: start.tree, origin: 'user', place: contract.in_copy ? 'scratch' : 'workspace' },
      );
  return { start, uncovered: start.uncovered, rounds };
}

export function withRound(
  { rounds }: Pick<RunState, 'rounds'>,
  round: Pick<Round, 'snapshot' | 'origin'> & Partial<Round>,
): Round[] {
  const cycle = rounds.at(-1)?.cycle ?? 1;
  return [...rounds, { cycle, place: 'workspace', from: null, summary: '', others_changed: [], ...round }];
}
