import { z } from 'zod';
import { amount } from '../cost';
import { promptWithSchema } from '../schema';
import { callInput, readBody, ServerError, type Connection, type Wire, type WireRequest } from './wire';

const replySchema = z.object({
  model: z.string().nullish(),
  message: z.looseObject({
    content: z.string().nullish(),
    tool_calls: z
      .array(z.object({ function: z.looseObject({ name: z.string(), arguments: z.unknown() }) }))
      .nullish(),
  }),
  done: z.boolean().optional(),
  done_reason: z.string().nullish(),
  prompt_eval_count: amount,
  eval_count: amount,
});
type Message = z.infer<typeof replySchema>['message'];

/** Ollama's own API. Its OpenAI-style one cannot set the context size, and its default is too small for a diff. */
export function ollamaWire(connection: Connection): Wire {
  const address = `${connection.endpoint.baseUrl.replace(/\/(v1|api)$/, '')}/api/chat`;
  return async (turn) => {
    const response = await connection.fetch(address, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(requestBody(connection, turn)),
      signal: turn.signal,
    });
    if (!response.ok) throw new ServerError(response.status, await response.text(), response.headers);
    const reply = readBody(replySchema, await response.json());
    return {
      model: reply.model ?? null,
      text: reply.message.content ?? '',
      calls: (reply.message.tool_calls ?? []).map(({ function: call }, index) => ({
        id: String(index),
        name: call.name,
        input: callInput(call.arguments),
      })),
      ending: reply.done === false || reply.done_reason === 'length' ? 'cut_off' : 'done',
      said: reply.message,
      tokens: { input: reply.prompt_eval_count, cached: 0, cacheWrite: 0, output: reply.eval_count },
    };
  };
}

function requestBody(connection: Connection, { request, history, mayCall, uses }: WireRequest): object {
  const { model, effort } = connection.settings;
  const withTools = mayCall && uses('tools');
  return {
    model,
    stream: false,
    // Without these, a conversation that outgrows the context loses its start and no error is given.
    truncate: false,
    shift: false,
    options: { num_ctx: connection.contextTokens, num_predict: connection.outputTokens, temperature: 0 },
    messages: [
      { role: 'user', content: promptWithSchema(request) },
      ...history.flatMap(({ said, results }) => [
        said,
        ...results.map(({ id, output }) => ({
          role: 'tool',
          tool_name: (said as Message).tool_calls?.[Number(id)]?.function.name,
          content: output,
        })),
      ]),
    ],
    ...(withTools && { tools: request.tools.map((tool) => ({ type: 'function', function: tool })) }),
    ...(!withTools && { format: uses('json_schema') ? request.schema : 'json' }),
    ...(effort && uses('effort') && { think: !['none', 'minimal', 'low'].includes(effort) }),
  };
}
