// What the Stop hook says to an agent.
import { digest } from '../core/digest';
import { rangeText } from '../core/gate/tested-lines';
import { clipped } from '../core/wording';
import { failuresOf, honesty, type Attempts } from './agent-brief';
import { testRows } from './changed-tests';
import { gapsOf } from './line-text';
import { plain } from './plain-text';
import type { RunView } from './run-view';

/** Something worth knowing that does not fail the check. Its key is the same when it is found again. */
export interface Advice {
  key: string;
  text: string;
}

const mostOfAKind = 5;

export function adviceOf(view: RunView): Advice[] {
  const { hints, changed_tests } = view;
  // A weakened test that still passes is among the hints.
  const tests = testRows(changed_tests).filter(({ needs_acceptance }) => needs_acceptance);
  return [
    hints.map(({ id, path, line, message }) => ({
      key: id ?? digest([path, message]),
      text: `${path}:${line} ${message}`,
    })),
    gapsOf(view).map((gap) => ({ key: digest(rangeText(gap)), text: `${rangeText(gap)} ${gap.text}` })),
    tests.map(({ row, path, line, sentence }) => ({ key: row, text: `${path}:${line} ${sentence}` })),
  ].flatMap((kind) => kind.slice(0, mostOfAKind));
}

const listOf = (advice: Advice[]): string[] => advice.map(({ text }) => `- ${clipped(text, 400)}`);

export function adviceText(advice: Advice[]): string {
  return plain(
    [
      "Panda's checks pass. It also noticed the following, and will not say so again:",
      ...listOf(advice),
      'Mend what is a real fault of your change. For anything else, tell the user in a sentence, and finish.',
    ].join('\n'),
  );
}

/** Why an agent may not finish yet. */
export function objectionText(view: RunView, { used, allowed }: Attempts, advice: Advice[]): string {
  return plain(
    [
      `Panda's gate fails against ${view.base.label}, so this work is not done (run ${view.id}, block ${used} of at most ${allowed}).`,
      ...view.reasons.map(({ code, message }) => `- ${code}: ${clipped(message, 700)}`),
      ...failuresOf(view),
      ...(advice.length > 0 ? ['Also:', ...listOf(advice)] : []),
      `Fix the cause in the code, then finish again. ${honesty} If the user asked for a test to change, or a failure is not yours, tell the user so. The flags that accept such things are the user's alone.`,
    ].join('\n'),
  );
}
