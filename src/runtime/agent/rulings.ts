// What a verdict, or a quick check, means for the agent and for its watch.
import type { Pin } from '../../core/agent-change';
import type { Quick } from '../../core/gate/quick';
import { anyReason } from '../../core/reasons';
import { isPass } from '../../core/run/status-rules';
import type { Redacted } from '../../core/secrets';
import { adviceOf, adviceText, blockersOf, objectionText, quickObjection } from '../../views/agent-advice';
import type { RunView } from '../../views/run-view';
import type { Watch } from './watch-record';

export const maxBlocks = 3;
const mostRemembered = 500;

export interface Ruled {
  watch: Watch;
  block?: string;
  /** For the person, also where the agent is sent back. */
  notice?: string;
}

export const seeRun = ({ id }: RunView): string => `See run ${id} in the editor, or "panda inspect ${id}".`;

function lacksVerdict({ status, reasons }: RunView): boolean {
  return (
    ['stopped', 'stale', 'running', 'awaiting_approval'].includes(status) ||
    reasons.some(({ code }) => code === 'check_timeout') ||
    anyReason(reasons, 'kind', 'halt')
  );
}

/** `due` is the watch with the work unjudged, and `earned` the pin that a pass moves it to. */
export function ruleOnVerdict(view: Redacted<RunView>, due: Watch, earned: Pin): Ruled {
  const left: Watch = { ...due, settled: view.snapshot, blocks: 0, advised: false, failing: false };
  const passed: Watch = { ...left, state: 'clear', pin: earned };
  if (view.reasons.some(({ code }) => code === 'empty_change')) return { watch: passed };
  if (lacksVerdict(view)) {
    const why = view.status === 'stopped' ? 'The checks did not finish in time' : view.headline;
    return {
      watch: { ...due, blocks: 0 },
      notice: `Panda let the agent stop. ${why}. It will check this work at the next finish. ${seeRun(view)}`,
    };
  }

  const advice = adviceOf(view);
  const fresh = advice.filter(({ key }) => !due.raised.includes(key));
  const told = (...more: string[]): string[] =>
    [...due.raised, ...fresh.map(({ key }) => key), ...more].slice(-mostRemembered);
  const forPerson = (lead: string): string => [lead, ...advice.map(({ text }) => `- ${text}`)].join('\n');
  if (isPass(view.status)) {
    const notice = forPerson(`Panda: ${view.headline}.`);
    return fresh.length > 0 && !due.advised
      ? { watch: { ...passed, advised: true, raised: told() }, block: adviceText(fresh), notice }
      : { watch: passed, notice };
  }

  const { owner, once } = view.ownership;
  const isOpinion = anyReason(view.reasons, 'kind', 'objection') && blockersOf(view).length === 0;
  const isAgents = (owner === 'agent' || once !== null) && !isOpinion;
  if (!isAgents || due.blocks >= maxBlocks || (once !== null && due.raised.includes(once))) {
    return {
      watch: { ...left, failing: isAgents },
      notice: forPerson(`Panda let the agent stop. ${view.headline}. ${seeRun(view)}`),
    };
  }
  const blocks = due.blocks + 1;
  return {
    watch: {
      ...due,
      state: 'working',
      blocks,
      failing: true,
      raised: told(...(once === null ? [] : [once])),
    },
    block: objectionText(view, { used: blocks, allowed: maxBlocks }, fresh),
  };
}

export function ruleOnQuickFailure({ failures }: Extract<Quick, { outcome: 'failed' }>, due: Watch): Ruled {
  const blocks = due.blocks + 1;
  return {
    watch: { ...due, state: 'working', blocks },
    block: quickObjection(failures, { used: blocks, allowed: maxBlocks }),
  };
}

/** The full check has ended while the agent rested or worked on. What it found waits for the next hook. */
export function withLateVerdict(view: Redacted<RunView>, { pending, ...due }: Watch): Watch {
  if (pending?.run !== view.id) return { ...due, pending };
  if (lacksVerdict(view)) {
    const notice = `Panda's full check gave no verdict, so the agent's last change is still unchecked. It will be checked at the next finish. ${seeRun(view)}`;
    return due.state === 'working' ? due : { ...due, news: { notice, failed: true } };
  }
  const { watch, block, notice } = ruleOnVerdict(view, due, pending.pin);
  const failed = !isPass(view.status);
  const news = {
    block,
    notice:
      notice ?? `Panda's full check failed after the agent had finished. ${view.headline}. ${seeRun(view)}`,
    failed,
  };
  // Whether the agent is at work is not for a verdict to say.
  const state = due.state === 'working' || watch.state === 'working' ? due.state : watch.state;
  return { ...watch, state, news };
}
