// What the Stop hook says to an agent.
import { digest } from '../core/digest';
import type { Finding } from '../core/findings/finding';
import type { TestCase } from '../core/gate/check-run';
import type { Quick } from '../core/gate/quick';
import { rangeText } from '../core/gate/tested-lines';
import { reasonRules } from '../core/reasons';
import { clipped, count } from '../core/wording';
import { failureText, failuresOf, honesty, type Attempts } from './agent-brief';
import { testRows } from './changed-tests';
import { gapsOf } from './line-text';
import { placeOf } from './phrases';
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
  const isRepeat = ({ code, path, line }: RunView['hints'][number]): boolean =>
    code === 'weakened_assertion' && tests.some((test) => test.path === path && test.line === line);
  return [
    hints
      .filter((hint) => !isRepeat(hint))
      .map(({ id, path, line, message }) => ({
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
      'Fix what is a real fault of your change. For anything else, tell the user in a sentence, and finish.',
    ].join('\n'),
  );
}

/** Why an agent may not finish yet. */
export function objectionText(view: RunView, { used, allowed }: Attempts, advice: Advice[]): string {
  return plain(
    [
      `Panda's check fails, so this work is not done (run ${view.id}, block ${used} of at most ${allowed}).`,
      ...view.reasons
        .filter(({ code }) => reasonRules[code].kind !== 'objection')
        // What to do about a reason is advice for the person, such as a flag that accepts it.
        .map(({ code, statement }) => `- ${code}: ${clipped(statement, 700)}`),
      ...blockersOf(view).map(blockerText),
      ...failuresOf(view),
      ...(advice.length > 0 ? ['Also:', ...listOf(advice)] : []),
      `Fix the cause in the code, then finish again. ${honesty} If the user asked for a test to change, or a failure is not yours, tell the user so. The flags that accept such things are the user's alone.`,
    ].join('\n'),
  );
}

/** The findings that an agent is sent back for: grave, found in the text by their quote, and not the user's to decide. */
export function blockersOf({ goal, findings, reasons, contract }: RunView): Finding[] {
  const vetoes = reasons.flatMap(({ code, findings = [] }) => (code === 'blocking_finding' ? findings : []));
  return findings.filter(({ id, state, severity, anchor, needs_decision, claim_check }) =>
    goal === 'verdict'
      ? vetoes.includes(id)
      : state === 'open' &&
        contract.review.blocking.includes(severity) &&
        anchor.verified &&
        !needs_decision &&
        (claim_check?.outcome ?? 'confirmed') === 'confirmed',
  );
}

const blockerText = ({ anchor, title, detail }: Finding): string =>
  `- A reviewer, at ${placeOf(anchor)}: ${clipped(title, 200)}. ${clipped(detail, 600)}`;

export function planObjection(blockers: Finding[], { used, allowed }: Attempts): string {
  return plain(
    [
      `Panda's review found faults in this plan (time ${used} of at most ${allowed}):`,
      ...blockers.slice(0, 10).map(blockerText),
      'Check each against the code. Fix the plan, or say in it why the finding is wrong, then present it again.',
    ].join('\n'),
  );
}

export function quickObjection(failures: TestCase[], { used, allowed }: Attempts): string {
  return plain(
    [
      `Panda's quick check ran tests that reach your change. ${count(failures.length, 'test')} failed, twice over, so this work is not done (block ${used} of at most ${allowed}).`,
      ...failures.slice(0, mostOfAKind).map(failureText),
      `Fix the cause in the code, then finish again. ${honesty}`,
    ].join('\n'),
  );
}

export function quickNotice(
  { tests, files, reached, total }: Extract<Quick, { outcome: 'no_failure' }>,
  run: string,
): string {
  const which =
    reached > files ? `nearest to the change, which can reach ${reached}` : 'that the change can reach';
  const ran =
    tests === 0
      ? 'No test loads the changed files, so none has run'
      : `A quick check found no failure in ${count(tests, 'test')}, from the ${files} of ${count(total, 'test file')} ${which}`;
  return `Panda has no verdict yet. ${ran}. The full check goes on in the background, as run ${run}.`;
}
