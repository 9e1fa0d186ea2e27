import { mayWrite } from '../contract';
import { findingsToFix } from '../findings/carried';
import { reviewsOf } from '../findings/ledger';
import type { Gate } from '../gate';
import { judgeGate } from '../gate';
import type { Measure } from '../gate/check-run';
import { judgeNewTests } from '../gate/new-tests';
import { judgePin } from '../gate/pin';
import { movedDuringChecks } from '../gate/runs';
import { judgeStaticChecks } from '../gate/static-checks';
import { judgeTestedLines } from '../gate/tested-lines';
import type { Reason } from '../reasons';
import type { Round, RunState } from '../run/state';
import type { Step } from '../run/step';
import { listed } from '../wording';
import { timeUsed } from './budget';
import type { Judgement } from './judgement';
import { against, inTurn, isClear, needs, noted } from './judgement';
import { mutationReasons } from './mutation';
import { findingsAfter, gatherReviews, isTried } from './panel';
import { staleReason } from './staleness';
import { tally } from './tally';

export interface RoundJudgement extends Judgement {
  /** Null where no test was run. */
  gate: Gate | null;
}

/** Is this snapshot good? Limits first, then the tests, then the reviewers: a failure costs nothing further. */
export function judge(state: RunState, round: Round): RoundJudgement {
  const { snapshot } = round;
  if (round.others_changed.length > 0) {
    return {
      ...against(staleReason(round.others_changed, 'since the change was tested')),
      gate: null,
    };
  }
  const repeated = repetition(state, round);
  if (repeated) return repeated;
  const measure = state.measures[snapshot];
  if (!measure) return { ...needs({ type: 'measure', snapshot }), gate: null };
  const limits = round.origin === 'written' ? limitReasons(state, round, measure) : [];
  const breaches = [...limits, ...conflictReasons(round, measure)];
  if (breaches.length > 0) return { ...against(...breaches), gate: null };

  const lacks = completenessReasons(state, measure);
  // The user's unchanged workspace is still run, since its failing tests are what a repair would work from.
  const worthRunning = isTried(state, round) && (lacks.length === 0 || round.origin !== 'written');
  const gate = worthRunning ? judgeGate(state, placed(state, round), measure) : null;
  const tests = gate ?? noted();
  const judgement = inTurn(
    () => ({ ...tests, reasons: tests.steps.length > 0 ? [] : [...tests.reasons, ...lacks] }),
    () => judgeStaticChecks(state, gate?.runs.current ?? null),
    () => judgeTestedLines(state, gate?.runs.current ?? null),
    () => judgePin(state, snapshot, measure, gate?.runs.current ?? null),
    () => judgeNewTests(state, gate),
    () => (gate?.runs.current && wantsProbes(state, round) ? needs({ type: 'probe', snapshot }) : noted()),
    () => reviewsOn(state, round, gate),
    () => tally(state.contract.review, reviewsOf(state, snapshot), findingsAfter(state, round)),
  );
  return { ...judgement, gate };
}

function reviewsOn(state: RunState, round: Round, gate: Gate | null): Judgement {
  const changed = gate?.changed_tests.filter(({ kind }) => kind !== 'followed');
  return gatherReviews(state, round, gate?.runs.current ?? null, gateNotes(gate), changed);
}

/** Before the user is asked about changed tests, the reviewers give their opinion. The same reviews count afterwards. */
export function adviceWanted(state: RunState, round: Round, { gate }: RoundJudgement): Step[] {
  if (!gate?.awaits_acceptance || gate.changed_tests.length === 0 || timeUsed(state)) return [];
  return reviewsOn(state, round, gate).steps.filter(({ type }) => type === 'review');
}

/** Typing does not stop a repair: once the workspace has moved on, the user's snapshot is judged in the copy. */
function placed(state: RunState, round: Round): Round {
  const moved = movedDuringChecks(state, round.snapshot).length > 0;
  const inCopy = round.origin === 'user' && moved && mayWrite(state.contract) && !state.copy_proof?.fault;
  return inCopy ? { ...round, place: 'scratch' } : round;
}

/** A write that leads to a state seen before is not judged again. */
function repetition(state: RunState, round: Round): RoundJudgement | null {
  const earlier = state.rounds.slice(0, state.rounds.indexOf(round));
  const previous = earlier.at(-1);
  if (round.origin !== 'written' || !previous) return null;
  const seen = earlier.find(({ snapshot }) => snapshot === round.snapshot);
  if (!seen && round.snapshot !== state.base.tree) return null;
  const stop: Reason =
    round.snapshot === round.from
      ? { code: 'no_op_repair', message: 'The repair changed nothing.' }
      : {
          code: 'oscillation',
          message: seen
            ? `The repair went back to the code of attempt ${seen.cycle}.`
            : 'The repair undid the whole change.',
        };
  const before = judge(state, previous);
  return { ...before, steps: [], reasons: [...before.reasons, stop] };
}

function limitReasons(state: RunState, round: Round, { written }: Measure): Reason[] {
  return mutationReasons(state.contract.mutation_policy, written, grantedPaths(state, round));
}

/** The reviewers' tests that Panda itself may have put into a round. */
export function grantedPaths(state: RunState, round: Round): string[] {
  const previous = state.rounds[state.rounds.indexOf(round) - 1];
  return [...findingsAfter(state, previous), ...findingsToFix(state)].flatMap(
    ({ reproduction, reproduction_result }) =>
      reproduction && reproduction_result ? [reproduction.path] : [],
  );
}

/** A candidate can take markers out, but only the user tells git that a path is merged. */
function conflictReasons({ place }: Round, { conflicts }: Measure): Reason[] {
  const { marked = [], unmerged = [] } = conflicts ?? {};
  const unstaged = place === 'workspace' ? unmerged.filter((path) => !marked.includes(path)) : [];
  const reasons: [string[], string][] = [
    [
      marked,
      `Conflict markers are left in ${listed(marked)}. Resolve the conflict, and take the markers out.`,
    ],
    [
      unstaged,
      `Git still holds ${listed(unstaged)} as unmerged. Resolve the conflict, then say so with "git add".`,
    ],
  ];
  return reasons.flatMap(([paths, message]) =>
    paths.length > 0 ? [{ code: 'unresolved_conflict', message, paths }] : [],
  );
}

function completenessReasons(
  { contract, base, uncovered }: RunState,
  { changes, missing_files }: Measure,
): Reason[] {
  const reasons: Reason[] = [];
  // A stand-in writes nothing, and all that it is asked to show is that the rest works.
  const expected = contract.review.stand_in && contract.write.first_draft;
  if (changes.length === 0 && !expected && !contract.summary?.content.no_code_change_reason) {
    const unseen = uncovered.map(({ path, why }) => `${path} (${why})`);
    const beside = unseen.length > 0 ? ` Not covered: ${listed(unseen)}.` : '';
    reasons.push({
      code: 'empty_change',
      cause: 'nothing has changed',
      message: `There is nothing to review: no file differs from ${base.label}.${beside}`,
      ...(!contract.write.first_draft && { advice: 'check_commits' as const }),
    });
  }
  if (missing_files.length > 0) {
    reasons.push({
      code: 'missing_file',
      message: `Required, but missing or empty: ${listed(missing_files)}.`,
      paths: missing_files,
    });
  }
  return reasons;
}

function wantsProbes({ contract, requested, probes, copy_proof, rounds }: RunState, round: Round): boolean {
  const wanted = contract.proof.probe || (requested.probe && round === rounds.at(-1));
  return wanted && !probes[round.snapshot] && copy_proof?.fault === null;
}

function gateNotes(gate: Gate | null): string[] {
  if (!gate || !isClear(gate)) return [];
  const red =
    gate.red_to_green.length > 0
      ? [`These tests fail without the change and pass with it: ${listed(gate.red_to_green, 20)}.`]
      : [];
  return [...red, ...gate.notes];
}
