import { anyReason } from '../reasons';
import type { Round, RunState } from '../run/state';
import type { TreeId } from '../snapshot';
import { judge } from './judge';
import { isClear } from './judgement';
import { isTried } from './panel';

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

/** What the writer has made since the workspace was last judged, oldest first. Going nowhere is no attempt. */
export function attemptsOf(state: RunState): Round[] {
  const from = landed(state);
  return state.rounds
    .slice(state.rounds.findLastIndex(({ place }) => place === 'workspace') + 1)
    .filter((round) => round.snapshot !== from && state.measures[round.snapshot])
    .filter((round) => !anyReason(judge(state, round).reasons, 'kind', 'stall'));
}

/** The attempts that the user can apply. The first is the one that passed, or has the fewest new failures, then the fewest. */
export function candidatesOf(state: RunState): Candidate[] {
  const from = landed(state);
  const scored = attemptsOf(state).flatMap((round) => {
    const judgement = judge(state, round);
    const clear = isClear(judgement);
    if (anyReason(judgement.reasons, 'unfit', true) || (state.contract.pin !== undefined && !clear))
      return [];
    const ran = Boolean(judgement.gate?.runs.current?.results.every(({ fault }) => !fault));
    const gateOpen = judgement.gate === null || !isClear(judgement.gate);
    const score = [clear ? 0 : 1, ran ? 0 : 1, ...(judgement.gate?.failures ?? [0, 0]), Number(gateOpen)];
    return [{ round, score, clear }];
  });
  // Of equal attempts the later one has had more feedback.
  return scored
    .reverse()
    .sort((a, b) => a.score.map((value, index) => value - (b.score[index] ?? 0)).find(Boolean) ?? 0)
    .map(({ round, clear }) => ({
      round,
      from,
      standing: !clear ? 'not_ready' : isTried(state, round) ? 'passed' : 'untried',
    }));
}

/** Whether the writer has produced anything. From then on, evidence rests on the contract and its start. */
export function hasWritten({ rounds }: RunState): boolean {
  return rounds.some(({ origin }) => origin === 'written');
}
