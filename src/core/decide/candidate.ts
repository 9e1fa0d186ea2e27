import { anyReason } from '../reasons';
import type { Round, RunState } from '../run/state';
import type { TreeId } from '../snapshot';
import { isTried, judge } from './judge';
import { isClear } from './judgement';

export interface Candidate {
  round: Round;
  /** The snapshot that the workspace is taken to hold. */
  from: TreeId;
  standing: 'passed' | 'untried' | 'not_ready';
}

/** The last snapshot of the real workspace that the run knows. */
export function landed({ rounds, start }: RunState): TreeId {
  return rounds.findLast(({ place }) => place === 'workspace')?.snapshot ?? start.tree;
}

/** What the user can apply: the attempt that passed, or else the one with the fewest new failures, then the fewest. */
export function bestCandidate(state: RunState): Candidate | null {
  const from = landed(state);
  const since = state.rounds.slice(state.rounds.findLastIndex(({ place }) => place === 'workspace') + 1);
  const attempts = since.flatMap((round) => {
    const judgement = judge(state, round);
    const unfit =
      anyReason(judgement.reasons, 'unfit', true) ||
      (state.contract.pin !== undefined && !isClear(judgement));
    if (unfit || round.snapshot === from || !state.measures[round.snapshot]) return [];
    const ran = Boolean(judgement.gate?.runs.current?.results.every(({ fault }) => !fault));
    const gateOpen = judgement.gate === null || !isClear(judgement.gate);
    const score = [
      isClear(judgement) ? 0 : 1,
      ran ? 0 : 1,
      ...(judgement.gate?.failures ?? [0, 0]),
      Number(gateOpen),
    ];
    return [{ round, score, clear: isClear(judgement) }];
  });
  // Of equal attempts the later one has had more feedback.
  const [best] = attempts
    .reverse()
    .sort((a, b) => a.score.map((value, index) => value - (b.score[index] ?? 0)).find(Boolean) ?? 0);
  if (!best) return null;
  const standing = !best.clear ? 'not_ready' : isTried(state, best.round) ? 'passed' : 'untried';
  return { round: best.round, from, standing };
}
