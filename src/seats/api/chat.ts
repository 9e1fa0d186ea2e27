import type OpenAI from 'openai';
import { z } from 'zod';
import { amount } from '../cost';
import { servesLocalModel } from '../endpoint';
import { strictSchema, promptWithSchema } from '../schema';
import { suitsZeroTemperature } from './features';
import { callInput, readBody, type Connection, type Wire, type WireReply, type WireRequest } from './wire';

type Body = OpenAI.ChatCompletionCreateParamsNonStreaming;

const messageSchema = z.object({
  content: z
    .union([z.string(), z.array(z.object({ type: z.string(), text: z.string().optional() }))])
    .nullish(),
  refusal: z.string().nullish(),
  // Loose, and with the reasoning: Gemini, OpenRouter and DeepSeek each want theirs back in the next turn.
  tool_calls: z
    .array(
      z.looseObject({
        id: z.string().nullish(),
        function: z.object({ name: z.string(), arguments: z.unknown() }),
      }),
    )
    .nullish(),
  reasoning_content: z.unknown().optional(),
  reasoning_details: z.unknown().optional(),
});

const replySchema = z.object({
  model: z.string().nullish(),
  choices: z.tuple([z.object({ message: messageSchema, finish_reason: z.string().nullish() })], z.unknown()),
  usage: z
    .object({
      prompt_tokens: amount,
      completion_tokens: amount,
      prompt_tokens_details: z.object({ cached_tokens: amount }).nullish(),
      cost: z.number().optional().catch(undefined),
    })
    .nullish(),
});

/** Chat Completions, which nearly every server speaks. */
export function chatWire(client: OpenAI, connection: Connection): Wire {
  return async (turn) => {
    const body = await client.chat.completions.create(requestBody(connection, turn), { signal: turn.signal });
    return readReply(readBody(replySchema, body), turn.history.length);
  };
}

function requestBody(connection: Connection, { request, history, mayCall, uses }: WireRequest): Body {
  const { model = '', effort } = connection.settings;
  const withTools =
    request.tools.length > 0 &&
    (mayCall || (history.length > 0 && uses('schema_with_tools') && uses('tool_choice'))) &&
    uses('tools');
  const shaped = !withTools || uses('schema_with_tools');
  const body: Body = {
    model,
    messages: [
      // Many servers enforce a schema without showing it to the model.
      { role: 'user', content: promptWithSchema(request) },
      ...history.flatMap(({ said, results }) => [
        said as OpenAI.ChatCompletionAssistantMessageParam,
        ...results.map(({ id, output }) => ({ role: 'tool' as const, tool_call_id: id, content: output })),
      ]),
    ],
  };
  if (withTools) {
    body.tools = request.tools.map((tool) => ({ type: 'function', function: tool }));
    if (!mayCall) body.tool_choice = 'none';
  }
  if (shaped && uses('json_schema')) {
    // A local grammar can leave a field out, and a small model that is made to fill every one rambles.
    const schema = servesLocalModel(connection.endpoint) ? request.schema : strictSchema(request.schema);
    const json_schema = { name: request.role, strict: true, schema };
    body.response_format = { type: 'json_schema', json_schema };
  } else if (!withTools && uses('json_object')) {
    body.response_format = { type: 'json_object' };
  }
  if (suitsZeroTemperature(model) && uses('temperature')) body.temperature = 0;
  const level = withTools && !uses('tools_with_effort') ? 'none' : effort;
  if (level && uses('effort')) body.reasoning_effort = level;
  const limit = connection.outputTokens;
  const limitName = limit && (['max_tokens', 'max_completion_tokens'] as const).find(uses);
  return limitName ? { ...body, [limitName]: limit } : body;
}

function readReply({ model, choices, usage }: z.infer<typeof replySchema>, turn: number): WireReply {
  const [{ message, finish_reason: reason }] = choices;
  const { content, refusal, ...rest } = message;
  const text = Array.isArray(content)
    ? content.flatMap((part) => (part.type === 'text' ? (part.text ?? []) : [])).join('')
    : (content ?? '');
  const calls = (message.tool_calls ?? []).map((call, index) => ({
    ...call,
    id: call.id?.length ? call.id : `call_${turn}_${index}`,
  }));
  const cutOff = /length|max_tokens|error/i.test(reason ?? '');
  return {
    model: model ?? null,
    text,
    calls: calls.map(({ id, function: call }) => ({ id, name: call.name, input: callInput(call.arguments) })),
    ending: refusal || reason?.startsWith('content_filter') ? 'refused' : cutOff ? 'cut_off' : 'done',
    said: { ...rest, role: 'assistant', content: text || null, tool_calls: calls },
    tokens: {
      input: usage?.prompt_tokens ?? 0,
      cached: usage?.prompt_tokens_details?.cached_tokens ?? 0,
      cacheWrite: 0,
      output: usage?.completion_tokens ?? 0,
    },
    cost: usage?.cost,
  };
}
