import { findingsToFix } from '../findings/carried';
import { reviewsOf } from '../findings/ledger';
import { checkOf, findRun, movedDuringChecks } from '../gate/runs';
import { faults } from '../gate/test-results';
import type { Reason, Status } from '../reasons';
import { reasonRules } from '../reasons';
import type { Round, RunState } from '../run/state';
import type { Decision, Step } from '../run/step';
import { listed } from '../wording';
import { timeUsed } from './budget';
import { landed } from './candidate';
import type { RoundJudgement } from './judge';
import { adviceWanted, judge } from './judge';
import { findingsAfter, isTried } from './panel';
import { staleReason, undoneReason } from './staleness';
import { maySendBack, stopReasons } from './stop-rules';
import { unansweredBlockers } from '../findings/carried';
import { unseenFiles } from './unseen';

const run = (...steps: Step[]): Decision => ({ type: 'run', steps });
const finish = (status: Status, ...reasons: Reason[]): Decision => ({ type: 'finish', status, reasons });

/** Write, judge, repair within the limits, apply, and judge the real workspace. */
export function decideLoop(state: RunState): Decision {
  const interrupted = unfinishedBusiness(state);
  if (interrupted) return interrupted;

  const round = currentRound(state);
  if (!round) return firstDraft(state);
  const unproved = state.contract.in_copy && copyFirst(state, round);
  if (unproved) return unproved;

  const judgement = judge(state, round);
  if (state.write_failure) return finish('escalate', ...judgement.reasons, state.write_failure);
  const sent = state.sent_back.findLast(({ cycle }) => cycle > (state.rounds.at(-1)?.cycle ?? 0));
  const returned =
    sent && round.place === 'scratch' && state.rounds.find(({ snapshot }) => snapshot === sent.candidate);
  if (returned) return run(repair(state, returned, judge(state, returned), [sent.note]));
  if (judgement.steps.length > 0) return run(...judgement.steps);
  if (judgement.reasons.length > 0) return repairOrStop(state, round, judgement);
  if (state.contract.in_copy) return pass(state, round.snapshot);
  return round.place === 'scratch' ? offer(state, round) : deliver(state, round);
}

/**
 * The last round, unless it is a repair that changed nothing and the user has since accepted what was sent back:
 * the round before it then stands.
 */
export function currentRound(state: RunState): Round | undefined {
  const [last, previous] = [state.rounds.at(-1), state.rounds.at(-2)];
  if (last?.origin !== 'written' || last.snapshot !== previous?.snapshot) return last;
  const askedFor = state.sent_back.some(({ cycle }) => cycle === last.cycle);
  return !askedFor && judge(state, previous).reasons.length === 0 ? previous : last;
}

function unfinishedBusiness(state: RunState): Decision | null {
  const { undone, apply_failure, apply_request, applying, repair_command } = state;
  if (undone) return finish('stale', undoneReason(undone));
  if (apply_failure) return finish('escalate', apply_failure);
  const request = apply_request ?? (applying && { candidate: applying.candidate, kept: applying.candidate });
  if (request) return run({ type: 'apply', ...request, from: landed(state) });
  if (repair_command === null) return null;
  const message = `"${repair_command}" was interrupted, and Panda cannot know what it had done. Your files are untouched. Start a new run.`;
  return finish('escalate', { code: 'interrupted_repair', message });
}

/** A fault of the environment is found before any model is paid to write. */
function firstDraft(state: RunState): Decision {
  const { tree } = state.start;
  if (state.write_failure) return finish('escalate', state.write_failure);
  if (state.contract.proof.try_candidates) {
    const measure = state.measures[tree];
    if (!measure) return run({ type: 'measure', snapshot: tree });
    if (!state.copy_proof) return run({ type: 'prove_copy' });
    if (!state.copy_proof.fault) {
      const baseline = findRun(state, checkOf(tree));
      if (!baseline) return run({ type: 'check', request: checkOf(tree) });
      if (measure.split.base_has_tests && faults(baseline).length > 0)
        return finish('escalate', ...faults(baseline));
    }
  }
  const findings = findingsToFix(state).filter((finding) => finding.state === 'open');
  // A finding's test can close it only if it is seen to fail first.
  const unrun = findings.find(
    ({ id, reproduction, reproduction_result: result }) =>
      reproduction &&
      (result?.outcome ?? 'inconclusive') === 'inconclusive' &&
      !state.reproductions[tree]?.[id],
  );
  if (unrun && state.contract.proof.run_reproductions)
    return run({ type: 'reproduce', snapshot: tree, finding: unrun });
  return run({ type: 'write', cycle: 1, from: tree, reasons: [], findings, checks: [], notes: [] });
}

/** What runs only in the copy can be judged only if the copy is faithful. */
function copyFirst({ measures, copy_proof }: RunState, { snapshot }: Round): Decision | null {
  if (!measures[snapshot]) return run({ type: 'measure', snapshot });
  if (!copy_proof) return run({ type: 'prove_copy' });
  if (!copy_proof.fault) return null;
  const message = `${copy_proof.fault} Your working files differ from what is to be judged, so it can only run in a copy. Stash the rest, then try again.`;
  return finish('escalate', { code: 'weak_evidence', message });
}

function repairOrStop(state: RunState, round: Round, judgement: RoundJudgement): Decision {
  const { reasons } = judgement;
  if (reasons.some(({ code }) => code === 'stale')) return finish('stale', ...reasons);
  // Once the user has taken a tried candidate or asked for a new check, Panda only judges.
  const mayRepair =
    round.origin === 'applied' ? !isTried(state, { ...round, place: 'scratch' }) : round.origin !== 'recheck';
  const isRepairable = mayRepair && reasons.every((reason) => maySendBack(state, round, reason));
  const stops = isRepairable ? stopReasons(state, round) : [];
  if (isRepairable && stops.length === 0) return run(repair(state, round, judgement, []));
  const advice = adviceWanted(state, round, judgement);
  if (advice.length > 0) return run(...advice);
  if (isRepairable) return finish('escalate', ...reasons, ...stops);
  return finish(
    reasons.every(({ code }) => reasonRules[code].remedy === 'repair') ? 'repair_required' : 'escalate',
    ...reasons,
  );
}

function repair(state: RunState, round: Round, { reasons, gate }: RoundJudgement, notes: string[]): Step {
  const named = reasons.flatMap(({ findings }) => findings ?? []);
  const dissent = reasons.some(({ code }) => code === 'below_threshold')
    ? reviewsOf(state, round.snapshot).filter(({ outcome }) => outcome === 'revise')
    : [];
  const { current, base_tests } = gate?.runs ?? {};
  return {
    type: 'write',
    cycle: (state.rounds.at(-1)?.cycle ?? 0) + 1,
    from: round.snapshot,
    reasons,
    findings: findingsAfter(state, round).filter(({ id }) => named.includes(id)),
    checks: [...new Set([current, base_tests])].flatMap((check) => check ?? []),
    notes: [
      ...notes,
      ...dissent.flatMap(({ summary, criteria }) => [
        summary,
        ...criteria.filter(({ met }) => !met).map(({ criterion, why }) => `Not met: ${criterion} ${why}`),
      ]),
    ],
  };
}

/** Approval in advance covers only a candidate that passed its trial and keeps the user's own work. */
function offer(state: RunState, round: Round): Decision {
  const reverted = state.measures[round.snapshot]?.reverted ?? [];
  const fault = state.copy_proof?.fault;
  const reasons: Reason[] = [];
  if (fault) reasons.push({ code: 'weak_evidence', message: `The change has not been tested. ${fault}` });
  if (reverted.length > 0) {
    reasons.push({
      code: 'reverts_user_change',
      message: `The repair takes back your own change to ${listed(reverted)}. Apply it only if you want that.`,
      paths: reverted,
    });
  }
  if (!state.approval?.apply || !isTried(state, round) || reasons.length > 0)
    return { type: 'wait', on: 'apply', reasons };
  // With no time left to check it, the change stays on offer.
  const late = timeUsed(state);
  if (late) return finish('escalate', late);
  return run({ type: 'apply', candidate: round.snapshot, kept: round.snapshot, from: landed(state) });
}

/** `ready` is only ever said of the real workspace, as it is now. */
function deliver(state: RunState, { snapshot }: Round): Decision {
  const { branch } = state.contract;
  // Tests read variables, databases and ignored files, any of which may have changed while the run rested.
  const request = checkOf(snapshot, { place: 'workspace' });
  if (findRun(state, request) && !state.just_checked.includes(snapshot))
    return run({ type: 'check', request, again: true });
  const changed = state.observed[snapshot];
  if (!changed) return run({ type: 'observe', snapshot });
  if (changed.length > 0) return finish('stale', staleReason(changed, 'since the checks passed'));
  // Typing that was undone again leaves the snapshot as it was, but its checks then passed only in the copy.
  const moved = movedDuringChecks(state, snapshot);
  if (moved.length > 0) return finish('stale', staleReason(moved, 'while the checks ran'));
  if (branch && !state.delivery) return run({ type: 'commit', branch, snapshot });
  if (state.delivery?.type === 'branch_failed')
    return finish('escalate', { code: 'delivery_failed', message: state.delivery.message });
  return pass(state, snapshot);
}

function pass(state: RunState, snapshot: string): Decision {
  const { review } = state.contract;
  const reviewed = review.reviewers.length > 0 && !review.stand_in;
  const isCleared = unseenFiles(state, snapshot).length + unansweredBlockers(state, snapshot).length === 0;
  return finish(reviewed && isCleared ? 'ready' : 'checks_passed');
}
