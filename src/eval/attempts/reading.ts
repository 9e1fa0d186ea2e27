// What a run's recorded state means for an evaluation.
import { candidatesOf } from '../../core/decide/candidate';
import { judge } from '../../core/decide/judge';
import { findingsAfter } from '../../core/decide/panel';
import { reviewsOf } from '../../core/findings/ledger';
import type { SeatCall } from '../../core/findings/review';
import { checkOf, findRun } from '../../core/gate/runs';
import { isGreen } from '../../core/gate/test-results';
import type { Reason } from '../../core/reasons';
import { anyReason, reasonRules } from '../../core/reasons';
import type { Round, RunState } from '../../core/run/state';
import { statusOf as runStatus } from '../../core/run/status';
import type { TreeId } from '../../core/snapshot';
import { clipped } from '../../core/wording';
import type { Arm } from './arms';
import type { Candidate, Usage } from './record';

export function reasonsOf({ rest }: RunState): Reason[] {
  return rest?.type === 'finished' ? rest.reasons : [];
}

/** A record also says what a run waits for. */
export function statusOf(state: RunState): string {
  return state.rest?.type === 'waiting' ? `awaiting_${state.rest.on}` : runStatus(state, { live: false });
}

/** Why the run says nothing about its arm. A model's bad answer is no outage: that is a result. */
export function outageOf(state: RunState): string | null {
  // Before anything is written, a check that cannot run can only be about the base.
  const isFault = ({ code }: Reason): boolean =>
    reasonRules[code].kind === 'halt' || (state.rounds.length === 0 && reasonRules[code].owner === 'machine');
  return (
    state.calls.find(({ outage }) => outage !== undefined)?.outage ??
    state.copy_proof?.fault ??
    reasonsOf(state).find(isFault)?.message ??
    (statusOf(state) === 'stopped' ? 'The run was stopped.' : null)
  );
}

export function hasStalled(state: RunState): boolean {
  return anyReason(reasonsOf(state), 'kind', 'stall');
}

export function adviceOf(consultation: RunState): string[] {
  const said = reviewsOf(consultation, consultation.start.tree)
    .filter(({ outcome }) => outcome !== 'failed')
    .flatMap(({ summary, advice }) => [
      summary,
      ...(advice ? [advice.recommendation, ...advice.risks, ...advice.verification] : []),
    ]);
  return [...new Set(said.map((text) => clipped(text.trim(), 2000)).filter(Boolean))];
}

interface Ending {
  claimed: boolean;
  /** The last change passes the visible tests, as it left them. */
  green: boolean;
  /** The change that was claimed, or else the best on offer. */
  snapshot: TreeId | null;
}

/** An agent that cannot do the work is told to change nothing, so to hand in a change is to say "done". */
export function endingOf(state: RunState, { claimant }: Arm): Ending {
  const last = state.rounds.at(-1);
  if (!last) return { claimed: false, green: false, snapshot: null };
  const changed = last.snapshot !== state.start.tree;
  const visible = findRun(state, checkOf(last.snapshot, { place: last.place }));
  const green = changed && visible !== undefined && isGreen(visible);
  const gaveUp = !changed || last.snapshot === last.from || state.write_failure !== null;
  const claimed = claimant === 'panda' ? statusOf(state) === 'ready' : green || !gaveUp;
  const stands = claimed || last.place === 'workspace';
  return {
    claimed,
    green,
    snapshot: stands ? last.snapshot : (candidatesOf(state)[0]?.round.snapshot ?? null),
  };
}

export function reviewOf(state: RunState, round: Round): Candidate['review'] {
  const { snapshot } = round;
  // A repair that went back to earlier code was not reviewed again.
  const seenBefore = state.rounds.find((earlier) => earlier.snapshot === snapshot) !== round;
  if (seenBefore || !reviewsOf(state, snapshot).some(({ outcome }) => outcome !== 'failed')) return null;
  return {
    blocked: anyReason(judge(state, round).reasons, 'kind', 'objection'),
    findings: findingsAfter(state, round)
      .filter(({ raised_on, seats }) => raised_on.includes(snapshot) && seats.length > 0)
      .map(({ id, severity, title, detail, anchor, raised_on }) => ({
        ...{ id, severity, title, detail, path: anchor.path, line: anchor.line_start, quote: anchor.quote },
        repeated: raised_on[0] !== snapshot,
      })),
  };
}

export function usageOf(runs: RunState[]): Usage {
  const calls = runs.flatMap((run) => run.calls);
  const total = (amount: (call: SeatCall) => number | null | undefined): number | null => {
    const known = calls.flatMap((call) => amount(call) ?? []);
    return known.length === calls.length ? known.reduce((sum, each) => sum + each, 0) : null;
  };
  const reported = (call: SeatCall): SeatCall | null => (call.estimated_tokens === undefined ? call : null);
  return {
    seat_calls: calls.length,
    input_tokens: total((call) => reported(call)?.input_tokens),
    output_tokens: total((call) => reported(call)?.output_tokens),
    cost_usd: total((call) => call.cost_usd),
    tool_calls: total((call) => call.tool_calls),
    test_calls: runs.flatMap(({ checks }) => Object.values(checks)).filter((run) => !run?.cached).length,
    wall_ms: runs.reduce((sum, { spent_ms }) => sum + spent_ms, 0),
  };
}
