import type { Conversation, SeatRequest } from '../../ports/seat';
import { addTokens, usageOf, type Cost } from '../cost';
import { servesLocalModel } from '../endpoint';
import { isTooLong } from '../refusal';
import { failedTurn, lateFailure, textTurn } from '../turn';
import { statedContext } from './context-size';
import { errorFailure, refusalOf, replyFailure, wasTruncated } from './failures';
import { refusedFeature, type Feature } from './features';
import type { Connection, Exchange, Wire, WireReply, WireRequest } from './wire';
import { reshaped } from '../../core/secrets';

interface Server {
  connection: Connection;
  wire: Wire;
  refused: Set<Feature>;
  remember(): Promise<void>;
}

type Question = Omit<WireRequest, 'uses'>;

export function converse(server: Server, request: SeatRequest): Conversation {
  const { connection } = server;
  const { settings } = connection;
  let past: Exchange[] = [];
  let unanswered: WireReply | null = null;

  return async ({ results, last }, signal) => {
    const history = unanswered ? [...past, { said: unanswered.said, results }] : past;
    const mayCall = request.tools.length > 0 && !last;

    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), Math.min(request.deadline - Date.now(), 2 ** 31 - 1));
    let reply: WireReply;
    try {
      reply = await answer(server, {
        request,
        history,
        mayCall,
        signal: AbortSignal.any([signal, late.signal]),
      });
    } catch (error) {
      signal.throwIfAborted();
      const refusal = refusalOf(error, connection);
      if (refusal && isTooLong(refusal)) shrink(connection, statedContext(refusal.said));
      return failedTurn(late.signal.aborted ? lateFailure(settings) : errorFailure(error, connection));
    } finally {
      clearTimeout(timer);
    }

    const notes = request.tools.length > 0 ? shortcomings(server) : [];
    const usage = {
      ...usageOf(settings, reply.model, reply.tokens, reportedCost(reply, connection)),
      ...(notes.length > 0 && { notes }),
    };
    const sent = sentText(request, history);
    if (wasTruncated(reply.tokens.input, sent, connection)) shrink(connection, reply.tokens.input);
    const failure = replyFailure(reply, sent, connection);
    if (failure) return failedTurn(failure, usage);
    if (reply.calls.length === 0) return textTurn(settings, reply.text, usage);
    past = history;
    unanswered = reply;
    return { calls: reply.calls, usage };
  };
}

/** Lasts only as long as the seat, since a local server can be restarted with more. */
function shrink(connection: Connection, tokens = Infinity): void {
  connection.contextTokens = Math.min(connection.contextTokens, Math.max(tokens, 1024));
}

/** What the server would not do that makes an answer worth less. */
function shortcomings({ refused, connection: { settings } }: Server): string[] {
  const { name, effort, api } = settings;
  if (refused.has('tools')) {
    return [`${name} had no file access, because its server refuses tools. It saw only the prompt.`];
  }
  if (refused.has('tools_with_effort') && (api === 'chat' || refused.has('responses'))) {
    return [`${name} answered with its reasoning off, because its server allows tools only then.`];
  }
  return effort && refused.has('effort') ? [`${name}'s server refused the effort "${effort}".`] : [];
}

/** A server that takes tools or a schema, but not both, is asked again with the schema if the model wrote prose. */
async function answer(server: Server, question: Question): Promise<WireReply> {
  const first = await negotiate(server, question);
  const unshaped =
    question.mayCall && server.refused.has('schema_with_tools') && !server.refused.has('tools');
  const required = (question.request.schema.required ?? []) as string[];
  const answered = first.calls.length > 0 || required.every((key) => first.text.includes(`"${key}"`));
  if (!unshaped || answered) return first;
  if (
    replyFailure(
      { ...first, ending: 'done' },
      sentText(question.request, question.history),
      server.connection,
    )
  ) {
    return first;
  }
  const second = await negotiate(server, { ...question, mayCall: false });
  const cost = second.cost === undefined ? undefined : second.cost + (first.cost ?? 0);
  return { ...second, tokens: addTokens(first.tokens, second.tokens), cost };
}

/** Gives up each feature that the server complains of. That is remembered only once a request has worked. */
async function negotiate(server: Server, question: Question): Promise<WireReply> {
  const dropped = new Set<Feature>();
  for (;;) {
    const used = new Set<Feature>();
    const uses = (feature: Feature): boolean => {
      if (server.refused.has(feature) || dropped.has(feature)) return false;
      used.add(feature);
      return true;
    };
    try {
      const blind =
        question.request.tools.length > 0 && (server.refused.has('tools') || dropped.has('tools'));
      const request = blind ? withoutTools(question.request) : question.request;
      const reply = await server.wire({ ...question, request, uses });
      for (const feature of dropped) server.refused.add(feature);
      if (dropped.size > 0) await server.remember();
      return reply;
    } catch (error) {
      const refusal = refusalOf(error, server.connection);
      const feature = refusal && refusedFeature(refusal, used);
      if (!feature) throw error;
      dropped.add(feature);
    }
  }
}

/** The prompt has promised tools, and a model that waits for them never answers. */
function withoutTools(request: SeatRequest): SeatRequest {
  const notice = 'The tools are not available after all. Judge from this text, and say what it cannot show.';
  return { ...request, tools: [], prompt: reshaped([request.prompt], (prompt) => `${prompt}\n\n${notice}`) };
}

function sentText({ prompt }: SeatRequest, history: Exchange[]): string {
  return [prompt, ...history.flatMap(({ results }) => results.map(({ output }) => output))].join('\n');
}

function reportedCost({ cost }: WireReply, { endpoint, settings }: Connection): Cost | null {
  if (cost !== undefined) return { cost_usd: cost, billing: 'known' };
  const free = endpoint.local && servesLocalModel(endpoint) && !settings.prices;
  return free ? { cost_usd: 0, billing: 'known' } : null;
}
