import Anthropic from '@anthropic-ai/sdk';
import { jsonSchemaOutputFormat } from '@anthropic-ai/sdk/helpers/json-schema';
import { z } from 'zod';
import { anthropicTokensSchema } from '../cost';
import { promptWithSchema } from '../schema';
import { claudeEffort } from '../settings';
import { clientOptions } from './http';
import { readBody, type Connection, type Wire, type WireReply, type WireRequest } from './wire';

type Body = Anthropic.MessageCreateParamsNonStreaming;

const replySchema = z.object({
  model: z.string().nullish(),
  stop_reason: z.string().nullish(),
  content: z.array(z.looseObject({ type: z.string(), text: z.string().optional() })),
  usage: anthropicTokensSchema,
});
const callSchema = z.object({ id: z.string(), name: z.string(), input: z.unknown() });

/** Any other reason, known or new, means that the reply is not whole. */
const endings: Partial<Record<string, WireReply['ending']>> = {
  end_turn: 'done',
  stop_sequence: 'done',
  tool_use: 'done',
  refusal: 'refused',
  model_context_window_exceeded: 'overflow',
};

export function anthropicWire(connection: Connection): Wire {
  const { endpoint, fetch } = connection;
  const { messages } = new Anthropic({
    ...clientOptions,
    baseURL: endpoint.baseUrl,
    streamIdleTimeout: clientOptions.timeout,
    openTelemetry: false,
    fetch,
  });
  return async (turn) => {
    const body = requestBody(connection, turn);
    const options = { signal: turn.signal };
    // Networks drop a connection that is silent for minutes, and a stream never is.
    const reply = endpoint.local
      ? messages.create(body, options)
      : messages.stream(body, options).finalMessage();
    return readReply(readBody(replySchema, await reply));
  };
}

function requestBody(connection: Connection, { request, history, mayCall, uses }: WireRequest): Body {
  const { model = '', effort } = connection.settings;
  const withTools = request.tools.length > 0 && uses('tools');
  const withSchema = uses('json_schema');
  const cached = uses('cache_control') ? { cache_control: { type: 'ephemeral' as const } } : {};
  const prompt = withSchema ? request.prompt : promptWithSchema(request);
  const opening = [
    { type: 'text' as const, text: prompt.slice(0, request.sharedLength), ...cached },
    { type: 'text' as const, text: prompt.slice(request.sharedLength) },
  ];
  const newest = history.at(-1)?.results.at(-1);
  const body: Body = {
    model,
    // The limit is required, and older models refuse a large one.
    max_tokens: uses('max_tokens') ? (connection.outputTokens ?? 32_000) : 4096,
    messages: [
      { role: 'user', content: opening.filter(({ text }) => text.trim() !== '') },
      ...history.flatMap(({ said, results }): Anthropic.MessageParam[] => [
        { role: 'assistant', content: said as Anthropic.ContentBlockParam[] },
        {
          role: 'user',
          content: results.map((result) => ({
            type: 'tool_result',
            tool_use_id: result.id,
            content: result.output,
            ...(result === newest && cached),
          })),
        },
      ]),
    ],
  };
  if (withTools) {
    body.tools = request.tools.map(({ parameters, ...tool }) => ({
      ...tool,
      input_schema: { ...parameters, type: 'object' },
    }));
    if (!mayCall && uses('tool_choice')) body.tool_choice = { type: 'none' };
  }
  if (withSchema) {
    const { type, schema } = jsonSchemaOutputFormat({ ...request.schema, type: 'object' });
    body.output_config = { format: { type, schema } };
  }
  if (effort && uses('effort')) body.output_config = { ...body.output_config, effort: claudeEffort(effort) };
  return body;
}

function readReply({ model, stop_reason, content, usage }: z.infer<typeof replySchema>): WireReply {
  return {
    model: model ?? null,
    text: content.flatMap(({ type, text }) => (type === 'text' ? (text ?? []) : [])).join(''),
    calls: content.filter(({ type }) => type === 'tool_use').map((block) => callSchema.parse(block)),
    ending: endings[stop_reason ?? ''] ?? 'cut_off',
    said: content.filter(({ type, text }) => type !== 'text' || text?.trim()),
    tokens: usage,
  };
}
