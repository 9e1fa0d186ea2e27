import type { RoundJudgement } from '../core/decide/judge';
import { findingsAfter } from '../core/decide/panel';
import type { Round, RunState } from '../core/run/state';
import { gateView } from './gate-view';
import { consensus, reviewViews } from './panel-view';
import type { RoundView } from './run-view';

export function roundView(state: RunState, round: Round, judgement: RoundJudgement): RoundView {
  const { cycle, snapshot, place, summary } = round;
  const { reasons } = judgement;
  const { policy, adversarial, reviewers } = state.contract.review;
  const measure = state.measures[snapshot];
  const findings = findingsAfter(state, round);
  const reviews = reviewViews(state, snapshot, findings);
  const gate = judgement.gate && gateView(state, judgement.gate, reasons);
  const preset = [policy, state.tier, adversarial && cycle > 1 && 'adversarial'].filter(Boolean).join(', ');
  return {
    cycle,
    snapshot,
    place,
    summary,
    written: measure?.written.map(({ path }) => path) ?? [],
    reasons,
    reviews,
    preset: reviewers.length > 0 ? preset : 'checks only',
    consensus: consensus(reviews, findings),
    changes: measure?.changes.map(({ path, added, removed }) => ({ path, added, removed })) ?? [],
    tests: gate && {
      commands: gate.commands.map(({ command, exit_code, passed, failed, skipped }) => ({
        command,
        exit_code,
        passed,
        failed,
        skipped,
      })),
      cross_check: gate.state,
      red_to_green: gate.red_to_green,
    },
  };
}
