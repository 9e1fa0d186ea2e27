import { InputError } from '../core/errors';
import { clipped } from '../core/wording';
import type { Seat } from '../ports/seat';
import type { StepContext } from '../ports/step-context';
import { type Answered, type Call, callSeat } from './call';
import type { Failure } from './conversation';
import { fenced, joined } from './prompts/fence';
import { type Reading, readReply, type ReplyFormat } from './reply';

export interface Question<Value> extends Call {
  format: ReplyFormat<Value>;
  /** What makes a well-formed reply invalid all the same. */
  fault?: (value: Value) => string | null;
  /** Stands in for a reply that is not the object asked for, where the text is not what matters. */
  fallback?: (text: string) => Value;
}

type Answer<Value> = (Answered & { value: Value }) | { failure: Failure };

/** Asks, and asks once more if the reply cannot be used, saying what was wrong with it. */
export async function ask<Value>(context: StepContext, question: Question<Value>): Promise<Answer<Value>> {
  const first = await askOnce(context, question);
  if (!('problem' in first)) return first;
  const second = await askOnce(
    context,
    sentBack(question, first.text, `Your last reply could not be used: ${first.problem}`),
  );
  if (!('problem' in second)) return second;
  // A seat's own failure may end in advice already.
  const advice = second.problem.includes('Try again') ? '' : ' Try again, or choose another seat.';
  const message = `${question.seat.identity.name} gave no usable reply in two tries: ${second.problem.replace(/\.$/, '')}.${advice}`;
  return { failure: { kind: 'unusable', message: await context.redact(message) } };
}

async function askOnce<Value>(
  context: StepContext,
  question: Question<Value>,
): Promise<Answer<Value> | { problem: string; text: string }> {
  const answered = await callSeat(context, question, question.format.wire);
  if ('failure' in answered) {
    return answered.failure.kind === 'unusable' ? { problem: answered.failure.message, text: '' } : answered;
  }
  const { text } = answered;
  const read = readReply(text, question.format);
  const reading: Reading<Value> =
    'problem' in read && question.fallback ? { value: question.fallback(text) } : read;
  if ('problem' in reading) return { problem: reading.problem, text };
  const problem = question.fault?.(reading.value);
  return problem ? { problem: clipped(problem, 2000), text } : { ...answered, value: reading.value };
}

/** The same question with an objection to the last reply. Each request stands alone, so the reply goes along. */
export function sentBack<Value>(
  question: Question<Value>,
  reply: string,
  objection: string,
): Question<Value> {
  const { prompt, seat } = question;
  const room = Math.max(400, seat.promptLimit - prompt.shared.length - prompt.own.length - 600);
  const said = clipped(objection, Math.floor(room / 2));
  const shown = clipped(reply, Math.min(40_000, Math.floor((room - said.length) / 2)));
  const own = joined([
    prompt.own,
    '## Sent back',
    reply !== '' && fenced('your last reply', shown),
    said,
    'Reply again with the whole JSON object, and nothing else.',
  ]);
  return { ...question, prompt: { ...prompt, own } };
}

/** A seat that cannot be set up has failed like any other, and the rest of the panel goes on. */
export async function seatNamed(context: StepContext, name: string): Promise<Seat | { failure: Failure }> {
  try {
    return await context.seat(name);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { failure: { kind: 'fatal', message: error.message } };
  }
}

export function aliasWarning({ identity }: Seat, answeredBy: string | null): string[] {
  if (!/(^|[^a-z])latest($|[^a-z])/i.test(identity.model)) return [];
  const actual = answeredBy && answeredBy !== identity.model ? ` (${answeredBy} answered)` : '';
  return [
    `${identity.name} uses the alias "${identity.model}"${actual}, which can change without notice. Name a fixed model for reviews that can be repeated.`,
  ];
}
