import type OpenAI from 'openai';
import { z } from 'zod';
import { amount } from '../cost';
import { strictSchema, promptWithSchema } from '../schema';
import { suitsZeroTemperature } from './features';
import { callInput, readBody, type Connection, type Wire, type WireReply, type WireRequest } from './wire';

type Body = OpenAI.Responses.ResponseCreateParamsNonStreaming;

const replySchema = z.object({
  model: z.string().nullish(),
  status: z.string().nullish(),
  incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
  output: z.array(z.looseObject({ type: z.string() })),
  usage: z
    .object({
      input_tokens: amount,
      output_tokens: amount,
      input_tokens_details: z.object({ cached_tokens: amount, cache_write_tokens: amount }).nullish(),
    })
    .nullish(),
});
const messageSchema = z.object({
  content: z.array(z.object({ type: z.string(), text: z.string().optional() })),
});
const callSchema = z.object({ call_id: z.string(), name: z.string(), arguments: z.unknown() });

/** OpenAI's Responses API. Nothing is stored there, so each turn sends the earlier ones again. */
export function responsesWire(client: OpenAI, connection: Connection): Wire {
  return async (turn) => {
    // `responses.create` would trip over a body that is not a response before it could be explained.
    const body = await client.post('/responses', {
      body: requestBody(connection, turn),
      signal: turn.signal,
    });
    return readReply(readBody(replySchema, body));
  };
}

function requestBody({ settings }: Connection, { request, history, mayCall, uses }: WireRequest): Body {
  const { model, effort, max_output_tokens } = settings;
  const withTools = request.tools.length > 0 && uses('tools');
  const withSchema = (!withTools || uses('schema_with_tools')) && uses('json_schema');
  const body: Body = {
    model,
    store: false,
    input: [
      { role: 'user', content: withSchema ? request.prompt : promptWithSchema(request) },
      ...history.flatMap(({ said, results }) => [
        ...(said as OpenAI.Responses.ResponseInputItem[]),
        ...results.map(({ id, output }) => ({ type: 'function_call_output' as const, call_id: id, output })),
      ]),
    ],
  };
  if (withTools) {
    body.tools = request.tools.map((tool) => ({ type: 'function', ...tool, strict: false }));
    if (!mayCall && uses('tool_choice')) body.tool_choice = 'none';
    if (uses('encrypted_reasoning')) body.include = ['reasoning.encrypted_content'];
  }
  if (withSchema) {
    const schema = strictSchema(request.schema);
    body.text = { format: { type: 'json_schema', name: request.role, strict: true, schema } };
  }
  if (suitsZeroTemperature(model) && uses('temperature')) body.temperature = 0;
  if (effort && uses('effort')) body.reasoning = { effort };
  if (max_output_tokens && uses('max_completion_tokens')) body.max_output_tokens = max_output_tokens;
  return body;
}

function readReply({
  model,
  status,
  incomplete_details,
  output,
  usage,
}: z.infer<typeof replySchema>): WireReply {
  const ofType = (type: string): unknown[] => output.filter((item) => item.type === type);
  const parts = ofType('message').flatMap((item) => messageSchema.parse(item).content);
  const refused =
    incomplete_details?.reason === 'content_filter' || parts.some(({ type }) => type === 'refusal');
  return {
    model: model ?? null,
    text: parts.flatMap(({ text }) => text ?? []).join('\n'),
    calls: ofType('function_call')
      .map((item) => callSchema.parse(item))
      .map((call) => ({ id: call.call_id, name: call.name, input: callInput(call.arguments) })),
    ending: refused ? 'refused' : (status ?? 'completed') === 'completed' ? 'done' : 'cut_off',
    // Reasoning without its content is a reference to something that was never stored.
    said: output.filter((item) => item.type !== 'reasoning' || item.encrypted_content),
    tokens: {
      input: usage?.input_tokens ?? 0,
      cached: usage?.input_tokens_details?.cached_tokens ?? 0,
      cacheWrite: usage?.input_tokens_details?.cache_write_tokens ?? 0,
      output: usage?.output_tokens ?? 0,
    },
  };
}
