// Reviews that a hook asks for. A hook cannot ask for consent, so it sends code only where that was given before.
import { seatLabel } from '../../core/contract';
import { InputError } from '../../core/errors';
import { listed } from '../../core/wording';
import { blockersOf, planObjection } from '../../views/agent-advice';
import type { Panda } from '../api';
import { pandaAt } from '../panda';
import type { RunRequest } from '../request';
import { sitesOf } from './begin-turn';
import type { HookCall, Ruling } from './hook-call';
import { maxBlocks, seeRun } from './rulings';
import { readWatch, writeWatch } from './watch-record';

/** Null where the reviewers may be asked. */
export async function whyNoReview(panda: Panda, request: RunRequest): Promise<Ruling> {
  try {
    const seats = await panda.needsConsent(request);
    if (seats.length === 0) return null;
    const where = listed(seats.map((seat) => `${seatLabel(seat)} (${seat.destination})`));
    return {
      notice: `Panda asked no reviewer, since you have not allowed this project's code to go to ${where}. To allow it, run "panda review" once in ${panda.root}.`,
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { notice: `Panda asked no reviewer. ${error.message}` };
  }
}

/** Has a plan read before the agent puts it to the person. */
export async function ruleOnPlan(call: HookCall, text: string, signal: AbortSignal): Promise<Ruling> {
  const [site] = await sitesOf(call);
  if (!site || text.trim() === '') return null;
  const panda = pandaAt(site);
  const request: RunRequest = {
    workflow: 'consult',
    subject: { type: 'plan', plan: { text, path: null, first_line: 1 } },
    target: { type: 'uncommitted', base: null },
    options: {},
  };
  const unreviewed = await whyNoReview(panda, request);
  if (unreviewed) return unreviewed;

  const view = await panda.redacted(await panda.advance((await panda.create(request)).id, { signal }));
  const blockers = blockersOf(view);
  // Without a watch nothing would count the times, so nothing is sent back.
  const watch = readWatch(site.home, call.session);
  const used = (watch?.plans ?? 0) + 1;
  const sendsBack = watch !== null && blockers.length > 0 && used <= maxBlocks;
  if (watch) writeWatch(site.home, call.session, { ...watch, plans: sendsBack ? used : 0 });
  const notice = `Panda's review of the plan: ${view.headline}. ${seeRun(view)}`;
  return sendsBack ? { block: planObjection(blockers, { used, allowed: maxBlocks }), notice } : { notice };
}
