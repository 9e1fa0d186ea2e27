// A diff, its reasons and its test results are of one attempt. This picks it.
import { attemptsOf, candidatesOf, landed } from '../core/decide/candidate';
import { judge } from '../core/decide/judge';
import { overreachOf } from '../core/decide/overreach';
import { causeOf, reasonRules, type Reason } from '../core/reasons';
import type { Round, RunState } from '../core/run/state';
import type { AttemptView, CandidateView, WantedView } from './run-view';

interface Attempts {
  /** Undefined where the writer has nothing to show. */
  round?: Round;
  attempts: AttemptView[];
  candidate: CandidateView | null;
}

export const noAttempts: Attempts = { attempts: [], candidate: null };

/** The attempt that was asked for, or else the best. */
export function attemptViews(state: RunState, asked: number | undefined): Attempts {
  const [rounds, candidates] = [attemptsOf(state), candidatesOf(state)];
  const best = candidates[0]?.round;
  const round = rounds.find(({ cycle }) => cycle === asked) ?? best;
  const last = state.rounds.at(-1);
  const attempts = rounds.map((each): AttemptView => {
    const standing = candidates.find((candidate) => candidate.round === each)?.standing;
    const [reason] = judge(state, each).reasons;
    const unjudged = {
      passed: 'it passes',
      untried: 'it was not tested',
      not_ready: 'it was not judged to the end',
    };
    const isBest = each === best && rounds.length > 1;
    const passed = standing === 'passed';
    return {
      number: each.cycle,
      label: `Attempt ${each.cycle} of ${last?.cycle ?? each.cycle}${isBest ? ', the best' : ''}`,
      outcome: reason ? causeOf(reason) : unjudged[standing ?? 'not_ready'],
      passed,
      best: each === best,
      shown: each === (round ?? last),
    };
  });
  const standing = candidates.find((candidate) => candidate.round === round)?.standing;
  return { round, attempts, candidate: round && standing ? { ...changeOf(state, round), standing } : null };
}

/** The shown attempt's own reasons, then why the run went no further. */
export function reasonsBeside(state: RunState, shown: Round, final: Reason[]): Reason[] {
  const last = state.rounds.at(-1);
  if (shown === last || state.apply_failure || state.undone) return final;
  const endings = final
    .filter(({ code }) => reasonRules[code].ends)
    .map((reason) =>
      reason.code === 'mutation_limit'
        ? { ...reason, message: `Attempt ${last?.cycle ?? 0}: ${reason.message}` }
        : reason,
    );
  const own = judge(state, shown).reasons;
  return own.length + endings.length > 0
    ? [...own, ...endings]
    : final.map((reason) => ofAttempt(reason, last));
}

function ofAttempt({ code, message }: Reason, round: Round | undefined): Reason {
  const attempt = `ttempt ${round?.cycle ?? 0}`;
  return { code, cause: `a${attempt} is not ready`, message: `A${attempt}: ${message}` };
}

/** Also while a contract that would allow it waits for approval. */
export function wantedView(state: RunState, approved: boolean): WantedView | null {
  const last = state.rounds.at(-1);
  if (!approved)
    return last && state.widened.length > 0 ? { ...changeOf(state, last), paths: [], allowable: true } : null;
  const overreach = overreachOf(state);
  return (
    overreach && {
      ...changeOf(state, overreach.round),
      paths: overreach.paths,
      allowable: overreach.wider !== null,
    }
  );
}

function changeOf(state: RunState, round: Round): Omit<CandidateView, 'standing'> {
  const measure = state.measures[round.snapshot];
  const summaries = state.rounds.slice(0, state.rounds.indexOf(round) + 1).map(({ summary }) => summary);
  return {
    attempt: round.cycle,
    from: landed(state),
    tree: round.snapshot,
    summary: summaries.findLast(Boolean) ?? '',
    files:
      measure?.written.map((file) => ({ ...file, test: measure.split.setup_paths.includes(file.path) })) ??
      [],
  };
}
