import { setTimeout as pause } from 'node:timers/promises';
import { reshaped } from '../core/secrets';
import { clipped } from '../core/wording';
import type { Seat, SeatFailure, SeatRequest, Turn, TurnInput, TurnUsage } from '../ports/seat';
import type { StepContext } from '../ports/step-context';
import { exhaustedLimit } from './budget';
import { fenced } from './prompts/fence';
import { runTool } from './tools';
import type { VisibleTree } from './visible-tree';

export interface Failure {
  /** Only an `unusable` reply is worth asking for again. `void` also discredits what the seat said before. */
  kind: 'unusable' | 'fatal' | 'budget' | 'void';
  message: string;
  trouble?: SeatFailure['trouble'];
}

export interface Exchange {
  outcome: { text: string } | { failure: Failure };
  turns: TurnUsage[];
  /** Files whose content went out in tool results. */
  paths: string[];
  toolCalls: number;
}

const limits = { turns: 12, calls: 40, result: 24_000, allResults: 240_000, smallestResult: 500 };
const firstBackoffMs = 1000;
/** A seat that watches the deadline itself gets this long to say why it is late. */
const graceMs = 500;

/** One request with all its tool turns. */
export async function converse(
  context: StepContext,
  seat: Seat,
  request: SeatRequest,
  tree: VisibleTree,
): Promise<Exchange> {
  const turns: TurnUsage[] = [];
  const paths: string[] = [];
  let toolCalls = 0;
  const { name } = seat.identity;
  const late = AbortSignal.timeout(
    Math.min(2 ** 31 - 1, Math.ceil(Math.max(0, request.deadline - context.now())) + graceMs),
  );
  const signal = AbortSignal.any([context.signal, late]);
  const conversation = seat.converse(request);
  const allowance = {
    calls: request.tools.length > 0 ? limits.calls : 0,
    characters: Math.min(limits.allResults, seat.promptLimit - request.prompt.length),
  };
  const mayCall = (): boolean => allowance.calls > 0 && allowance.characters >= limits.smallestResult;
  const failed = (kind: Failure['kind'], message: string, trouble?: Failure['trouble']): Exchange => ({
    outcome: { failure: { kind, message, trouble } },
    turns,
    paths,
    toolCalls,
  });

  async function answerCalls({ calls }: Extract<Turn, { calls: unknown }>): Promise<TurnInput['results']> {
    const results: TurnInput['results'] = [];
    for (const call of calls) {
      let output = reshaped([], () => 'The tool budget is spent. Answer with what you have.');
      if (mayCall()) {
        const result = await runTool(tree, call.name, call.input);
        const room = Math.min(limits.result, allowance.characters);
        output = reshaped([await context.redact(result.output)], (text) =>
          fenced('tool result', clipped(text, room)),
        );
        paths.push(...result.paths);
        toolCalls += 1;
        allowance.calls -= 1;
        allowance.characters -= output.length;
      }
      results.push({ id: call.id, output });
    }
    return results;
  }

  let input: TurnInput = { results: [], last: !mayCall() };
  let failures = 0;
  let answered = 0;
  try {
    for (;;) {
      signal.throwIfAborted();
      const limit = exhaustedLimit(context, turns);
      if (limit) return failed('budget', `${name} was cut short: ${limit}.`);
      const turn = await conversation(input, signal);
      turns.push(turn.usage);
      if ('text' in turn) return { outcome: { text: turn.text }, turns, paths, toolCalls };
      if ('calls' in turn) {
        if (input.last) return failed('unusable', `${name} kept calling tools when it had to answer.`);
        failures = 0;
        answered += 1;
        input = { results: await answerCalls(turn), last: !mayCall() || answered >= limits.turns };
        continue;
      }
      const { kind, message, cause = message, retries = 1, retryAfterMs = 0, trouble } = turn.failure;
      if (kind !== 'transient') return failed(kind, message, trouble);
      const left = request.deadline - context.now();
      if (failures >= retries || left <= 0) return failed('fatal', message, trouble);
      if (retryAfterMs >= left) {
        const wait = Math.ceil(retryAfterMs / 1000);
        return failed(
          'fatal',
          `${message} It is unavailable for ${wait} s, which is past the deadline; resume the run later.`,
        );
      }
      // Reviewers that share a key would otherwise come back at the same moment.
      const backoff = firstBackoffMs * 2 ** failures * (1 + Math.random() / 4);
      const waitMs = retryAfterMs > 0 ? retryAfterMs : backoff;
      if (waitMs >= left) return failed('fatal', message, trouble);
      failures += 1;
      const why = clipped(await context.redact(cause), 160);
      await context.record({
        type: 'step_waiting',
        why: `Waiting ${Math.ceil(waitMs / 1000)} s for ${name}: ${why}`,
      });
      await pause(waitMs, undefined, { signal });
      await context.record({ type: 'step_waiting', why: null });
    }
  } catch (error) {
    context.signal.throwIfAborted();
    if (!late.aborted) throw error;
    return request.deadline >= context.deadline
      ? failed(
          'budget',
          `${name} had not answered when the run's time ended. Raise stop_when.max_wall_seconds.`,
        )
      : failed(
          'fatal',
          `${name} did not answer within ${seat.timeoutSeconds} s. Try again, or raise the seat's timeout_seconds.`,
        );
  }
}
