import { advised } from '../core/advice';
import { isApproved } from '../core/decide';
import { judge } from '../core/decide/judge';
import { hasOldFailures, ownershipOf } from '../core/decide/ownership';
import { findingsAfter } from '../core/decide/panel';
import { runReport } from '../core/decide/run-report';
import { unseenFiles } from '../core/decide/unseen';
import { unansweredBlockers } from '../core/findings/carried';
import { openHints } from '../core/findings/hints';
import { ledger } from '../core/findings/ledger';
import { grantsText } from '../core/gate/grants';
import { testedLines } from '../core/gate/tested-lines';
import { anyReason, type Reason } from '../core/reasons';
import type { RunState } from '../core/run/state';
import { type Circumstances, reasonsOf } from '../core/run/status';
import type { RunStatus } from '../core/run/status-rules';
import { attemptViews, noAttempts, reasonsBeside, wantedView } from './attempts';
import { changedTestViews } from './changed-tests';
import { gateView } from './gate-view';
import { headline } from './headline';
import { nextSteps } from './next-steps';
import { notesOf } from './notes';
import { consensus, meanScore, reviewViews, seatViews, usageOf } from './panel-view';
import { roundView } from './round-view';
import { runSummary } from './run-summary';
import type { RunView } from './run-view';

/** What the journal alone cannot tell. */
export interface Surroundings extends Circumstances {
  directory: string;
  /** Files in an unapproved contract's scope that have changed. */
  outdated?: string[];
  /** The attempt to show, by its number. */
  attempt?: number;
}

export function buildView(state: RunState, surroundings: Surroundings): RunView {
  const { contract, rounds } = state;
  const summary = runSummary(state, surroundings);
  const isLoop = contract.goal === 'verdict' && (!contract.needs_approval || isApproved(state));
  const atRest = summary.status !== 'running' && state.aborted === null && !surroundings.damage;
  const shown = atRest && isLoop && !state.applying ? attemptViews(state, surroundings.attempt) : noAttempts;
  const round = shown.round ?? rounds.at(-1);
  const snapshot = round?.snapshot ?? state.start.tree;
  const judgements = isLoop ? rounds.map((each) => judge(state, each)) : [];
  const judgement = round && judgements[rounds.indexOf(round)];
  const gate = judgement?.gate ?? null;
  const aboutContract = contract.goal !== 'advice' && !isLoop;
  const findings = aboutContract ? ledger(state, [state.contract_hash]) : findingsAfter(state, round);
  const contractReviews = reviewViews(state, state.contract_hash, aboutContract ? findings : []);
  const reviews = aboutContract ? contractReviews : reviewViews(state, snapshot, findings);
  const final = reasonsOf(state, surroundings);
  const reasons =
    shown.round && summary.status !== 'stopped' ? reasonsBeside(state, shown.round, final) : final;
  const measure = state.measures[snapshot];
  const current = gate?.runs.current;

  const view: Omit<RunView, 'headline' | 'next'> = {
    ...summary,
    root: state.root,
    folder: state.folder,
    unasked: (state.request as { options?: { givesWay?: boolean } } | undefined)?.options?.givesWay === true,
    waiting_on:
      summary.status === 'awaiting_approval' && state.rest?.type === 'waiting' ? state.rest.on : null,
    phase: phaseOf(state, summary.status),
    cycle: Math.max(rounds.at(-1)?.cycle ?? 0, state.steps.at(-1)?.cycle ?? 0),
    reasons: reasons.map((reason) => ({
      ...reason,
      statement: reason.message,
      message: advised(reason.message, reason.advice, 'terminal'),
    })),
    trouble: troubleOf(state, reasons),
    ownership: ownershipOf(reasons, gate),
    notes: notesOf(state, snapshot, judgement, findings, surroundings.damage ?? null),
    base: state.base,
    snapshot,
    changes: round ? (measure?.changes ?? []) : [],
    contract,
    approval: {
      hash: state.contract_hash,
      snapshot: state.start.tree,
      approved: isApproved(state),
      preview: state.preview,
      reviews: contractReviews,
      outdated: surroundings.outdated ?? [],
      widened: state.widened,
    },
    seats: seatViews(state, reviews, summary.status === 'running'),
    usage: usageOf(state.calls),
    anchors: state.brief?.anchors ?? [],
    findings,
    kept_findings: (runReport(state)?.findings ?? []).flatMap(({ finding }) =>
      finding.state === 'fixed' ? [] : finding.id,
    ),
    reviews,
    unseen_files: unseenFiles(state, snapshot),
    unanswered_blockers: unansweredBlockers(state, snapshot).length,
    consensus: consensus(reviews, findings),
    mean_score: meanScore(reviews),
    gate: gate && gateView(state, gate, reasons),
    hints: openHints(state, snapshot),
    tested_lines: testedLines(state, current?.tree === snapshot ? current : null),
    probes: state.probes[snapshot] ?? [],
    test_changes: atRest ? (gate?.acceptance ?? null) : null,
    changed_tests: changedTestViews(gate?.changed_tests ?? [], reviews),
    granted: gate && grantsText(gate.granted),
    candidate: shown.candidate,
    attempts: shown.attempts,
    wanted: atRest && contract.goal === 'verdict' ? wantedView(state, isLoop) : null,
    standing_notes: state.sent_back.map(({ note }) => note),
    undone: state.undone && { restored: state.undone.restored, left: state.undone.left },
    applied: [
      ...new Set([...state.applied.flat(), ...(state.applying?.files ?? [])].map(({ path }) => path)),
    ],
    rounds: rounds.flatMap((each, index) => {
      const own = judgements[index];
      return own ? roundView(state, each, own) : [];
    }),
    timeline: state.steps.map(({ waiting, ...step }) =>
      waiting && step.finished_at === null ? { ...step, label: waiting } : step,
    ),
  };
  const tolerable =
    hasOldFailures(gate) && Boolean(gate?.reasons.some(({ advice }) => advice === 'tolerate'));
  return {
    ...view,
    headline: headline(view),
    next: surroundings.damage
      ? []
      : nextSteps(view, { tolerable, waivable: (gate?.waivable.length ?? 0) > 0 }),
  };
}

function phaseOf({ rest, steps, contract }: RunState, status: RunStatus): RunView['phase'] {
  if (rest?.type === 'waiting') return rest.on === 'apply' ? 'apply' : 'contract';
  if (status === 'revise_required') return 'contract';
  if (rest?.type === 'finished') return 'verdict';
  return (
    steps.at(-1)?.phase ??
    (contract.researcher ? 'research' : contract.goal === 'advice' ? 'review' : 'checks')
  );
}

/** The first seat whose last call failed. */
function troubleOf({ contract, calls }: RunState, reasons: Reason[]): RunView['trouble'] {
  if (!anyReason(reasons, 'retry', 'resume')) return null;
  const troubles = contract.seats.flatMap(({ name }) => {
    const trouble = calls.findLast(({ seat }) => seat === name)?.trouble;
    return trouble ? [{ ...trouble, seat: name }] : [];
  });
  return troubles[0] ?? null;
}
