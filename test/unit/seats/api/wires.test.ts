import { LLMock } from '@copilotkit/aimock';
import { describe, expect, onTestFinished, test } from 'vitest';
import { reviewFormat } from '../../../../src/agents/reply-formats';
import { anthropicWire } from '../../../../src/seats/api/anthropic';
import { connect } from '../../../../src/seats/api/api-seat';
import { accepted, replySchema, talkTo } from '../../../support/mock-seat';
import { httpError, mockServer } from '../../../support/mock-server';

const tools = [
  { name: 'read', description: 'Reads a file.', parameters: { type: 'object', properties: {} } },
];

describe('Responses', () => {
  const seat = (base_url: string) => ({
    backend: 'openai',
    api: 'responses',
    model: 'm',
    base_url,
    effort: 'high',
  });
  const message = (part: object) => ({ type: 'message', content: [part] });
  const answer = message({ type: 'output_text', text: accepted });

  test('stores nothing, and sends the reasoning back with the tool results', async () => {
    const said = [
      { type: 'reasoning', id: 'r1', summary: [], encrypted_content: 'opaque' },
      { type: 'function_call', call_id: 'c1', name: 'read', arguments: '{not json' },
    ];
    const usage = { input_tokens: 50, output_tokens: 5 };
    const server = await mockServer([
      { body: { status: 'completed', error: null, output: said } },
      { body: { status: 'completed', model: 'm-2026', output: [answer], usage } },
    ]);
    const next = await talkTo(seat(server.url), { tools });
    expect((await next()).calls).toEqual([{ id: 'c1', name: 'read', input: '{not json' }]);
    const turn = await next({ results: [{ id: 'c1', output: 'contents' }], last: true });

    expect(turn).toMatchObject({ text: accepted, usage: { model: 'm-2026', ...usage } });
    expect(server.requests[1]).toMatchObject({
      path: '/v1/responses',
      body: {
        store: false,
        tool_choice: 'none',
        reasoning: { effort: 'high' },
        text: { format: { type: 'json_schema', strict: true } },
        input: [
          { role: 'user' },
          ...said,
          { type: 'function_call_output', call_id: 'c1', output: 'contents' },
        ],
      },
    });
  });

  test.each([
    [
      'unusable',
      { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' }, output: [answer] },
    ],
    ['fatal', { status: 'completed', output: [message({ type: 'refusal', refusal: 'No.' })] }],
    ['transient', { status: 'failed', error: { code: 'server_error', message: 'Oops' }, output: [] }],
  ])('a reply that is not whole is %s', async (kind, body) => {
    const server = await mockServer([{ body }]);
    expect((await (await talkTo(seat(server.url)))()).failure.kind).toBe(kind);
  });
});

describe('Anthropic', () => {
  const seat = (base_url: string) => ({
    backend: 'anthropic' as const,
    model: 'm',
    base_url,
    api_key_env: 'KEY',
  });
  const usage = {
    input_tokens: 10,
    cache_read_input_tokens: 80,
    cache_creation_input_tokens: 10,
    output_tokens: 5,
  };
  const reply = (stop_reason: string, content: object[] = [{ type: 'text', text: accepted }]) => ({
    body: { model: 'm-2026', stop_reason, content, usage },
  });

  test('caches what the panel shares, and keeps its thinking through a tool call', async () => {
    const said = [
      { type: 'thinking', thinking: 'Hm', signature: 'sig' },
      { type: 'tool_use', id: 't1', name: 'read', input: { path: 'a.ts' } },
    ];
    const server = await mockServer([reply('tool_use', said), reply('end_turn')]);
    const next = await talkTo(
      seat(server.url),
      { tools, schema: reviewFormat.wire },
      { env: { KEY: 'k' }, tier: 'fast' },
    );
    expect((await next()).calls).toEqual([{ id: 't1', name: 'read', input: { path: 'a.ts' } }]);
    const turn = await next({ results: [{ id: 't1', output: 'contents' }], last: true });

    expect(turn).toMatchObject({
      text: accepted,
      usage: { model: 'm-2026', input_tokens: 100, output_tokens: 5 },
    });
    const cache_control = { type: 'ephemeral' };
    expect(server.requests[1]).toMatchObject({
      path: '/v1/messages',
      headers: { 'x-api-key': 'k' },
      body: {
        tool_choice: { type: 'none' },
        output_config: { effort: 'low', format: { type: 'json_schema' } },
      },
    });
    expect(server.requests[1]?.body.messages.map(({ content }: any) => content)).toEqual([
      [
        { type: 'text', text: 'Review this change.', cache_control },
        { type: 'text', text: ' Mind security.' },
      ],
      said,
      [{ type: 'tool_result', tool_use_id: 't1', content: 'contents', cache_control }],
    ]);
  });

  test.each([
    ['max_tokens', 'unusable'],
    ['schema_enforcement_failed', 'unusable'],
    ['refusal', 'fatal'],
    ['model_context_window_exceeded', 'fatal'],
  ])('the stop reason %s is %s, whatever the text', async (reason, kind) => {
    const server = await mockServer([reply(reason)]);
    expect((await (await talkTo(seat(server.url)))()).failure.kind).toBe(kind);
  });

  test('an older model is asked for less, with the schema in the prompt', async () => {
    const server = await mockServer(({ body }) => {
      if (body.max_tokens > 8192) return httpError(400, 'max_tokens: 32000 > 8192');
      return body.output_config
        ? httpError(400, 'This model does not support output format')
        : reply('end_turn');
    });
    expect((await (await talkTo(seat(server.url)))()).text).toBe(accepted);
    expect(server.requests.at(-1)?.body.messages[0].content[1].text).toContain(JSON.stringify(replySchema));
  });

  test('a remote server is read as a stream', async () => {
    const mock = new LLMock({ port: 0, host: '127.0.0.1', chunkSize: 3 }).onMessage(/./, {
      content: accepted,
    });
    await mock.start();
    onTestFinished(() => mock.stop());
    const connection: any = await connect({ name: 'a', ...seat(mock.url) }, { env: {} });
    const wire = anthropicWire({ ...connection, endpoint: { ...connection.endpoint, local: false } });
    const request: any = { prompt: 'Review.', sharedLength: 0, schema: replySchema, tools: [] };
    const signal = new AbortController().signal;
    expect(await wire({ request, history: [], mayCall: false, uses: () => true, signal })).toMatchObject({
      text: accepted,
      ending: 'done',
    });
    expect(mock.getRequests()[0]?.body).toMatchObject({ stream: true });
  });
});

describe('Ollama', () => {
  const seat = (base_url: string) => ({ backend: 'openai', preset: 'ollama', model: 'qwen3', base_url });
  const reply = (message: object, prompt_eval_count = 200) => ({
    body: { model: 'qwen3', done: true, done_reason: 'stop', message, prompt_eval_count, eval_count: 5 },
  });

  test('is asked for its context size on its own API, and a silently dropped prompt is no review', async () => {
    const server = await mockServer([reply({ content: accepted }, 4096)]);
    const turn = await (await talkTo(seat(server.url), { prompt: 'word '.repeat(20_000) }))();
    expect(server.requests[0]).toMatchObject({
      path: '/api/chat',
      body: { truncate: false, options: { num_ctx: 32_768, temperature: 0 }, format: replySchema },
    });
    expect(turn.failure).toMatchObject({
      kind: 'fatal',
      message: expect.stringMatching(/4096 tokens.*truncated/),
    });
  });

  test('calls tools', async () => {
    const said = {
      role: 'assistant',
      content: '',
      tool_calls: [{ function: { name: 'read', arguments: { path: 'a' } } }],
    };
    const server = await mockServer([reply(said), reply({ content: accepted })]);
    const next = await talkTo(seat(server.url), { tools });
    const [call] = (await next()).calls;
    expect(call).toMatchObject({ name: 'read', input: { path: 'a' } });
    expect((await next({ results: [{ id: call.id, output: 'contents' }] })).text).toBe(accepted);
    expect(server.requests[1]?.body.messages.slice(1)).toEqual([
      said,
      { role: 'tool', tool_name: 'read', content: 'contents' },
    ]);
  });

  test('a model without tools still answers', async () => {
    const server = await mockServer(({ body }) =>
      body.tools
        ? { status: 400, body: { error: 'qwen3 does not support tools' } }
        : reply({ content: accepted }),
    );
    expect((await (await talkTo(seat(server.url), { tools }))()).text).toBe(accepted);
  });
});
