import type { Subject } from '../../core/contract';
import { clipped } from '../../core/wording';
import { bullets, dataRule, fenced, joined, section } from './fence';
import { quoteRule } from './shared';

type Asked = Extract<Subject, { type: 'question' }>;

export const questionInstructions = joined([
  'You are answering a question about a repository for Panda. Other advisers answer it too, and none sees another, so give your own view. You only advise: nothing will be edited. Ground the answer in the real code, keep what you saw apart from what you infer, and say so when you do not know.',
  dataRule,
  section(
    'Your reply',
    'One JSON object, and nothing else:',
    bullets([
      '"answer": the answer in Markdown, with its conclusion first.',
      '"recommendation": what you would do next, in a sentence or two.',
      '"alternatives", "risks" and "verification": lists of other options, of what could go wrong, and of ways to check your answer. Leave out what is generic.',
      '"findings": [{"severity", "title", "detail", "path", "line_start", "line_end", "quote"}], only for faults that you saw in the code. Severity is "critical", "major", "minor" or "nit". None is a good answer.',
    ]),
    quoteRule,
  ),
]);

const roles: Record<Asked['role'], string> = {
  research:
    'Explain how the code works today. Trace the real path from its entry point, name files and functions, and note what surprised you. Propose no change unless asked.',
  planning:
    'Propose the smallest plan that reaches the goal: ordered steps, the files that each touches, what can be reused, and how each is verified. Name the decisions that only the user can take.',
  debugging:
    'Find the cause, not the symptom. Rank the hypotheses with the evidence for and against each, give the cheapest experiment that tells them apart, and then the fix for the likeliest.',
  brainstorm:
    'Offer several options that differ in kind, among them the simplest and an unconventional one. Give the cost and the benefit of each in this codebase, then choose.',
  'test-plan':
    "List the tests to write, most valuable first, each with its set-up, input and expected result, and the fault that it would catch. Cover boundaries and failures, use the project's test tools, and say what is tested already.",
};

export function roleSection({ role }: Asked): string {
  return section(`Your role: ${role}`, roles[role]);
}

/** A seat sees only its own earlier answers. The newest turns are kept when not all fit. */
export function historySection({ history }: Asked, seat: string, limit: number): string {
  const turns: string[] = [];
  let room = limit;
  for (const { question, answers } of history.toReversed()) {
    if (room <= 200) break;
    const answer = answers[seat];
    const turn = joined([
      `The user asked: ${clipped(question, Math.floor(room / 2))}`,
      answer === undefined
        ? 'You gave no answer.'
        : fenced('your answer', clipped(answer, Math.floor(room / 2))),
    ]);
    turns.unshift(turn);
    room -= turn.length;
  }
  return section('Earlier in this conversation', ...turns);
}
