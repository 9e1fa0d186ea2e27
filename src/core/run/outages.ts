import { reasonRules } from '../reasons';
import type { TreeId } from '../snapshot';
import type { Keyed, RunState } from './state';

/** Drops the failures that say nothing about the code, so that `decide` asks for those steps again. */
export function forgetOutages(state: RunState): Partial<RunState> {
  const latest = [state.rounds.at(-1)?.snapshot, state.contract_hash];
  // Earlier rounds are history: the repairs that followed them rest on what they showed.
  const inLatest = <Value>(map: Keyed<Keyed<Value>>, keep: (value: Value) => boolean): Keyed<Keyed<Value>> =>
    Object.fromEntries(
      Object.entries(map).map(([subject, values = {}]) => [
        subject,
        latest.includes(subject) ? filtered(values, keep) : values,
      ]),
    );
  const copyFailed = Boolean(state.copy_proof?.fault);
  return {
    brief: state.brief?.failure && state.contract.goal !== 'advice' ? null : state.brief,
    copy_proof: copyFailed ? null : state.copy_proof,
    checks: filtered(
      state.checks,
      (run) =>
        (run.moved.length === 0 || !latest.includes(run.tree)) &&
        run.results.every(({ fault }) => fault === null) &&
        !(copyFailed && run.place === 'scratch'),
    ),
    just_checked: [],
    traces: copyFailed ? without(state.traces, latest[0]) : state.traces,
    reviews: inLatest(state.reviews, ({ outcome }) => outcome !== 'failed'),
    claim_checks: inLatest(state.claim_checks, ({ outcome }) => outcome !== 'failed'),
    write_failure:
      state.write_failure && reasonRules[state.write_failure.code].retry === 'resume'
        ? null
        : state.write_failure,
    apply_failure: state.applying ? state.apply_failure : null,
    delivery: state.delivery?.type === 'branch_failed' ? null : state.delivery,
    observed: {},
  };
}

/** Drops what was measured and run for a snapshot, and the runs at the base that it was compared with. */
export function forgetChecks(state: RunState, snapshot: TreeId): Partial<RunState> {
  const trees = [snapshot, state.base.tree, state.measures[snapshot]?.split.base_tests_tree];
  return {
    measures: without(state.measures, snapshot),
    traces: without(state.traces, snapshot),
    static_checks: without(state.static_checks, snapshot),
    checks: filtered(state.checks, ({ tree }) => !trees.includes(tree)),
    copy_proof: null,
    spent_ms: 0,
    rest: null,
  };
}

/** Drops what was run in the copy. Earlier candidates are history, and keep their runs. */
export function forgetCopyRuns({ rounds, checks, traces }: RunState): Partial<RunState> {
  const latest = rounds.at(-1)?.snapshot;
  const history = rounds.flatMap(({ snapshot, place }) =>
    place === 'scratch' && snapshot !== latest ? [snapshot] : [],
  );
  return {
    checks: filtered(checks, ({ place, tree }) => place === 'workspace' || history.includes(tree)),
    traces: without(traces, latest),
  };
}

/** A test that gave no evidence is run again when the user asks for it again. */
export function forgetUnrunReproduction({ rounds, reproductions }: RunState, id: string): Partial<RunState> {
  const latest = rounds.at(-1)?.snapshot ?? '';
  const results = reproductions[latest];
  return results?.[id]?.outcome === 'inconclusive'
    ? { reproductions: { ...reproductions, [latest]: without(results, id) } }
    : {};
}

function without<Value>(map: Keyed<Value>, dropped: string | undefined): Keyed<Value> {
  return Object.fromEntries(Object.entries(map).filter(([key]) => key !== dropped));
}

function filtered<Value>(map: Keyed<Value>, keep: (value: Value) => boolean): Keyed<Value> {
  return Object.fromEntries(Object.entries(map).filter(([, value]) => value !== undefined && keep(value)));
}
