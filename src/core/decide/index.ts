import { sendsCode } from '../contract';
import { ledger, reviewsOf } from '../findings/ledger';
import type { Reason, Status } from '../reasons';
import type { RunState } from '../run/state';
import type { Decision } from '../run/step';
import { budgetReason, limitBehind } from './budget';
import type { Judgement } from './judgement';
import { against, inTurn, needs, noted } from './judgement';
import { decideLoop } from './loop';
import { gatherReviews } from './panel';
import { judgeQuorum, tally } from './tally';

/** Code decides, models advise: the one function from recorded evidence to what happens next. */
export function decide(state: RunState): Decision {
  if (state.aborted !== null) {
    return { type: 'finish', status: 'aborted', reasons: [{ code: 'aborted', message: state.aborted }] };
  }
  if (sendsCode(state.contract) && !state.consented) return { type: 'wait', on: 'consent', reasons: [] };

  const decision =
    state.contract.goal === 'advice'
      ? conclude(consult(state), 'advised', 'incomplete')
      : decideContract(state);
  if (decision.type === 'finish')
    return { ...decision, reasons: [...decision.reasons, ...limitBehind(state, decision.reasons)] };
  const exhausted = decision.type === 'run' && budgetReason(state, decision.steps);
  if (!exhausted) return decision;
  const unfinished = { advice: 'incomplete', contract: 'revise_required', verdict: 'escalate' } as const;
  return {
    type: 'finish',
    status: unfinished[state.contract.goal],
    reasons: [...lastReasons(decision), exhausted],
  };
}

export function isApproved({ approval, contract_hash, start }: RunState): boolean {
  return approval?.contract_hash === contract_hash && approval.snapshot === start.tree;
}

/** Advice ends once enough reviewers have answered, whatever they said. */
function consult(state: RunState): Judgement {
  const { contract, plan_claims, rounds } = state;
  const [round] = rounds;
  if (!round) throw new Error('A consultation has one round.');
  return inTurn(
    () => (contract.subject.type === 'plan' && !plan_claims ? needs({ type: 'check_plan' }) : noted()),
    () => (contract.researcher && !state.brief ? needs({ type: 'research' }) : noted()),
    () => gatherReviews(state, round, null, []),
    () => judgeQuorum(contract.review, reviewsOf(state, round.snapshot)),
  );
}

/** Nothing from a contract runs until it is researched, drafted, within the guardrails and approved. */
function decideContract(state: RunState): Decision {
  const { contract, brief } = state;
  if (contract.researcher && !brief) return { type: 'run', steps: [{ type: 'research' }] };
  if (brief?.failure) {
    const status = contract.goal === 'contract' ? 'revise_required' : 'escalate';
    return { type: 'finish', status, reasons: [{ code: 'research_failed', message: brief.failure }] };
  }
  if (contract.goal === 'contract')
    return conclude(
      inTurn(
        () => preflight(state),
        () => unmoved(state),
      ),
      'approvable',
      'revise_required',
    );
  if (!contract.needs_approval) return decideLoop(state);

  const checked = conclude(preflight(state), 'approvable', 'revise_required');
  if (checked.type !== 'finish' || checked.status !== 'approvable') return checked;
  if (isApproved(state)) return decideLoop(state);
  return state.advance_approval === null
    ? { type: 'wait', on: 'approval', reasons: [] }
    : { type: 'run', steps: [{ type: 'approve', by: state.advance_approval }] };
}

function preflight(state: RunState): Judgement {
  const { contract, contract_hash, preview } = state;
  if (!preview) return needs({ type: 'draft' });
  const blocks = preview.guardrails.filter(({ level }) => level === 'block');
  if (blocks.length > 0)
    return against(...blocks.map(({ message }): Reason => ({ code: 'guardrail', message })));
  if (!contract.review_contract) return noted();

  const missing = contract.review.reviewers.filter(({ id }) => !state.reviews[contract_hash]?.[id]);
  if (missing.length > 0)
    return needs(...missing.map((reviewer) => ({ type: 'review_contract' as const, reviewer })));
  // Whatever the policy for code, a failed reviewer or any blocker keeps a contract from approval.
  const rules = {
    ...contract.review,
    reviews_needed: contract.review.reviewers.length,
    accepts_needed: 0,
    veto: 'open' as const,
  };
  // These findings are about the contract's words, so they need no anchor in the code.
  const findings = ledger(state, [contract_hash]).map((finding) => ({
    ...finding,
    anchor: { ...finding.anchor, verified: true },
  }));
  return tally(rules, reviewsOf(state, contract_hash), findings);
}

function unmoved({ observed, start }: RunState): Judgement {
  const changed = observed[start.tree];
  if (!changed) return needs({ type: 'observe', snapshot: start.tree });
  if (changed.length === 0) return noted();
  return against({
    code: 'drift',
    message: `The workspace changed during the preflight: ${changed.slice(0, 5).join(', ')}. Run it again.`,
    paths: changed,
  });
}

function conclude({ steps, reasons }: Judgement, good: Status, bad: Status): Decision {
  if (steps.length > 0) return { type: 'run', steps };
  return { type: 'finish', status: reasons.length > 0 ? bad : good, reasons };
}

function lastReasons(decision: Decision): Reason[] {
  return decision.type === 'run'
    ? decision.steps.flatMap((step) => (step.type === 'write' ? step.reasons : []))
    : [];
}
