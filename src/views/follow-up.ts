import type { Subject } from '../core/contract';
import { placeOf } from './phrases';
import type { RunView } from './run-view';

type Question = Extract<Subject, { type: 'question' }>;

/** What a question that follows this run carries with it: each seat's own earlier words. */
export function followUp({ contract, reviews, findings }: RunView): Pick<Question, 'role' | 'history'> {
  const { subject } = contract;
  const answers: Record<string, string> = {};
  for (const review of reviews.filter(({ outcome }) => outcome !== 'failed')) {
    const own = findings.filter(({ id }) => review.findings.includes(id));
    const said = [
      answers[review.seat],
      review.summary,
      review.advice?.recommendation,
      ...own.map(({ anchor, title, detail }) => `${placeOf(anchor)}: ${title}. ${detail}`),
    ];
    answers[review.seat] = said.filter(Boolean).join('\n\n');
  }
  if (subject.type === 'question')
    return { role: subject.role, history: [...subject.history, { question: subject.question, answers }] };
  const question =
    subject.type === 'plan'
      ? `Review this plan.\n\n${subject.plan.text}`
      : `Review this change: ${contract.objective}`;
  return { role: subject.type === 'plan' ? 'planning' : 'debugging', history: [{ question, answers }] };
}
