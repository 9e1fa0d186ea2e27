import { isApproved } from '../core/decide';
import { bestCandidate } from '../core/decide/candidate';
import { judge } from '../core/decide/judge';
import { hasOldFailures, ownershipOf } from '../core/decide/ownership';
import { findingsAfter } from '../core/decide/panel';
import { unseenFiles } from '../core/decide/unseen';
import { openHints } from '../core/findings/hints';
import { ledger } from '../core/findings/ledger';
import { grantsText } from '../core/gate/grants';
import { testedLines } from '../core/gate/tested-lines';
import type { RunState } from '../core/run/state';
import { type Circumstances, reasonsOf, statusOf } from '../core/run/status';
import type { RunStatus } from '../core/run/status-rules';
import { clipped } from '../core/wording';
import { changedTestViews } from './changed-tests';
import { gateView } from './gate-view';
import { headline } from './headline';
import { nextSteps } from './next-steps';
import { notesOf } from './notes';
import { consensus, meanScore, reviewViews, seatViews, usageOf } from './panel-view';
import { roundView } from './round-view';
import type { CandidateView, RunSummary, RunView } from './run-view';

/** What the journal alone cannot tell. */
export interface Surroundings extends Circumstances {
  directory: string;
  /** Files in an unapproved contract's scope that have changed. */
  outdated?: string[];
}

export function runSummary(state: RunState, surroundings: Surroundings): RunSummary {
  const { id, host, started_at, updated_at, contract } = state;
  const title = clipped(contract.objective.trim().split('\n')[0] ?? '', 100);
  return {
    id,
    goal: contract.goal,
    title,
    status: statusOf(state, surroundings),
    host,
    started_at,
    updated_at,
    directory: surroundings.directory,
  };
}

export function buildView(state: RunState, surroundings: Surroundings): RunView {
  const { contract, rounds } = state;
  const summary = runSummary(state, surroundings);
  const round = rounds.at(-1);
  const snapshot = round?.snapshot ?? state.start.tree;
  const isLoop = contract.goal === 'verdict' && (!contract.needs_approval || isApproved(state));
  const judgements = isLoop ? rounds.map((each) => judge(state, each)) : [];
  const gate = judgements.findLast((each) => each.gate !== null)?.gate ?? null;
  const aboutContract = contract.goal !== 'advice' && !isLoop;
  const findings = aboutContract ? ledger(state, [state.contract_hash]) : findingsAfter(state, round);
  const contractReviews = reviewViews(state, state.contract_hash, aboutContract ? findings : []);
  const reviews = aboutContract ? contractReviews : reviewViews(state, snapshot, findings);
  const reasons = reasonsOf(state, surroundings);
  const atRest = summary.status !== 'running' && state.aborted === null && !surroundings.damage;
  const measure = state.measures[snapshot];
  const current = gate?.runs.current;

  const view: Omit<RunView, 'headline' | 'next'> = {
    ...summary,
    root: state.root,
    folder: state.folder,
    waiting_on:
      summary.status === 'awaiting_approval' && state.rest?.type === 'waiting' ? state.rest.on : null,
    phase: phaseOf(state, summary.status),
    cycle: Math.max(round?.cycle ?? 0, state.steps.at(-1)?.cycle ?? 0),
    reasons,
    ownership: ownershipOf(reasons, gate),
    notes: notesOf(state, judgements.at(-1), findings, surroundings.damage ?? null),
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
    },
    seats: seatViews(state, reviews, summary.status === 'running'),
    usage: usageOf(state.calls),
    anchors: state.brief?.anchors ?? [],
    findings,
    reviews,
    unseen_files: unseenFiles(state, snapshot),
    consensus: consensus(reviews, findings),
    mean_score: meanScore(reviews),
    gate: gate && gateView(state, gate, reasons),
    hints: openHints(state, snapshot),
    tested_lines: testedLines(state, current?.tree === snapshot ? current : null),
    probes: state.probes[snapshot] ?? [],
    test_changes: atRest ? (judgements.at(-1)?.gate?.acceptance ?? null) : null,
    changed_tests: changedTestViews(judgements.at(-1)?.gate?.changed_tests ?? [], reviews),
    granted: gate && grantsText(gate.granted),
    candidate: atRest && isLoop ? candidateView(state) : null,
    applied: [
      ...new Set([...state.applied.flat(), ...(state.applying?.files ?? [])].map(({ path }) => path)),
    ],
    rounds: rounds.flatMap((each, index) => {
      const judgement = judgements[index];
      return judgement ? roundView(state, each, judgement) : [];
    }),
    timeline: state.steps.map(({ waiting, ...step }) =>
      waiting && step.finished_at === null ? { ...step, label: waiting } : step,
    ),
  };
  return {
    ...view,
    headline: headline(view),
    next: surroundings.damage
      ? []
      : nextSteps(view, { tolerable: hasOldFailures(gate), waivable: (gate?.waivable.length ?? 0) > 0 }),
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

function candidateView(state: RunState): CandidateView | null {
  const best = state.applying ? null : bestCandidate(state);
  const measure = best && state.measures[best.round.snapshot];
  if (!best || !measure) return null;
  const files = measure.written.map((file) => ({
    ...file,
    test: measure.split.setup_paths.includes(file.path),
  }));
  const summary = state.rounds.slice(0, state.rounds.indexOf(best.round) + 1).map((round) => round.summary);
  return {
    from: best.from,
    tree: best.round.snapshot,
    standing: best.standing,
    summary: summary.findLast(Boolean) ?? '',
    files,
  };
}
