import { describe, expect, test } from 'vitest';
import { accepted, memoryCache, replySchema, talkTo } from '../../../support/mock-seat';
import { chatReply, httpError, mockServer, type Answer } from '../../../support/mock-server';

const tools = [
  { name: 'read', description: 'Reads a file.', parameters: { type: 'object', properties: {} } },
];
const madeUpKey = (owner: string) => ['made', 'up', owner, 'key'].join('-');
const chatSeat = (base_url: string, more = {}) => ({ backend: 'openai', model: 'm', base_url, ...more });
const readCall = { id: 'c1', type: 'function', function: { name: 'read', arguments: '{"path":"a.ts"}' } };

async function firstTurn(answers: Answer[], settings = {}, request = {}, options = {}) {
  const server = await mockServer(answers);
  const turn = await (await talkTo(chatSeat(server.url, settings), request, options))();
  return { turn, requests: server.requests };
}

describe('a compatible server', () => {
  test('is asked through Chat Completions, at temperature 0, with a strict schema', async () => {
    const { turn, requests } = await firstTurn(
      [chatReply(accepted)],
      { effort: 'low' },
      {},
      { tier: 'deep' },
    );
    expect(turn).toEqual({
      text: accepted,
      usage: {
        model: 'answering-model',
        input_tokens: 100,
        output_tokens: 10,
        cost_usd: null,
        billing: 'unknown',
      },
    });
    expect(requests[0]).toMatchObject({
      path: '/v1/chat/completions',
      body: { temperature: 0, reasoning_effort: 'high' },
    });
    expect(requests[0]?.body.response_format.json_schema.schema).toEqual({
      type: 'object',
      properties: {
        verdict: replySchema.properties.verdict,
        note: { anyOf: [{ type: 'string' }, { type: 'null' }] },
      },
      required: ['verdict', 'note'],
      additionalProperties: false,
    });
  });

  test('a turn that is repeated after a failure sends its tool results once', async () => {
    const signed = { ...readCall, extra_content: { google: { thought_signature: 'sig' } } };
    const server = await mockServer([
      chatReply({ tool_calls: [signed] }, 'tool_calls'),
      httpError(503, 'Busy'),
      chatReply(accepted),
    ]);
    const next = await talkTo(chatSeat(server.url), { tools });
    expect((await next()).calls).toEqual([{ id: 'c1', name: 'read', input: { path: 'a.ts' } }]);
    const input = { results: [{ id: 'c1', output: 'contents' }], last: true };
    expect((await next(input)).failure.kind).toBe('transient');
    expect((await next(input)).text).toBe(accepted);
    expect(server.requests[2]?.body.tool_choice).toBe('none');
    expect(server.requests[2]?.body.messages.slice(1)).toEqual([
      { role: 'assistant', content: null, tool_calls: [signed] },
      { role: 'tool', tool_call_id: 'c1', content: 'contents' },
    ]);
  });

  test('a local server gets tools without a grammar, and the grammar when the model writes prose', async () => {
    const { turn, requests } = await firstTurn(
      [chatReply('Looks fine.'), chatReply(accepted)],
      { preset: 'llamacpp' },
      { tools },
    );
    expect(requests.map(({ body }) => ['tools' in body, 'response_format' in body])).toEqual([
      [true, false],
      [false, true],
    ]);
    expect(requests[1]?.body.response_format.json_schema.schema.required).toEqual(['verdict']);
    expect(turn).toMatchObject({
      text: accepted,
      usage: { input_tokens: 200, cost_usd: 0, billing: 'known' },
    });
  });

  test.each([
    [{ prompt_tokens_details: { cached_tokens: 60 } }, (40 * 2 + 60 * 1 + 10 * 8) / 1e6, 'estimated'],
    [{ cost: 0.25 }, 0.25, 'known'],
  ])("cost comes from the server, else from the user's prices: %j", async (usage, cost_usd, billing) => {
    const prices = { input: 2, cached_input: 1, output: 8 };
    const { turn } = await firstTurn([chatReply(accepted, 'stop', usage)], { prices });
    expect(turn.usage).toMatchObject({ cost_usd, billing });
  });
});

describe('keys', () => {
  test.each(['openai', 'anthropic'])(
    "%s's ambient key, address and headers never reach another host",
    async (backend) => {
      const [server, other] = [
        await mockServer([httpError(401, 'No key')]),
        await mockServer([chatReply(accepted)]),
      ];
      const key = madeUpKey('ambient');
      const prefix = backend.toUpperCase();
      const ambient = {
        [`${prefix}_API_KEY`]: key,
        [`${prefix}_CUSTOM_HEADERS`]: `x-gateway: ${key}`,
        [`${prefix}_BASE_URL`]: other.url,
      };
      Object.assign(process.env, ambient);
      const turn = await (await talkTo({ backend, model: 'm', base_url: server.url }))();
      for (const name of Object.keys(ambient)) delete process.env[name];
      expect(JSON.stringify(server.requests[0]?.headers)).not.toMatch(/made-up|authorization|x-api-key/);
      expect(other.requests).toEqual([]);
      expect(turn.failure.message).toContain('api_key_env');
    },
  );

  test('a stored key wins over the variable, and a refused key is not repeated in the message', async () => {
    const key = madeUpKey('stored');
    const options = { env: { MY_KEY: madeUpKey('other') }, secret: async () => `${key}\n` };
    const { turn, requests } = await firstTurn(
      [httpError(401, `Bad key ${key}`)],
      { api_key_env: 'MY_KEY' },
      {},
      options,
    );
    expect(requests[0]?.headers.authorization).toBe(`Bearer ${key}`);
    expect(turn.failure).toEqual({
      kind: 'fatal',
      message:
        'The server refused the key for "a" (HTTP 401: Bad key [key]). Put a valid key in MY_KEY, or use "Panda: Set API Key" in the editor.',
      trouble: { cause: 'the server refused the key for "a"', key: true },
    });
  });

  test('a redirect is not followed', async () => {
    const other = await mockServer([chatReply(accepted)]);
    const { turn } = await firstTurn([{ status: 307, headers: { location: other.url }, body: '' }]);
    expect(turn.failure).toMatchObject({
      kind: 'fatal',
      message: expect.stringContaining('another address'),
    });
    expect(other.requests).toEqual([]);
  });
});

describe('failures', () => {
  test.each<[string, Answer, object]>([
    ['an empty reply', chatReply(' '), { kind: 'unusable' }],
    ['an empty reply that hit the limit', chatReply('', 'length'), { kind: 'unusable' }],
    ['half an array', chatReply('{"edits":[{"path":"a"},', 'length'), { kind: 'unusable' }],
    ['a whole object that hit the limit', chatReply(accepted, 'length'), { kind: 'unusable' }],
    ['a cut-off tool call', chatReply({ tool_calls: [readCall] }, 'length'), { kind: 'unusable' }],
    ['a refusal', chatReply({ refusal: 'No.' }), { kind: 'fatal' }],
    ['a web page', { body: '<html>Sign in</html>' }, { message: expect.stringContaining('base_url') }],
    ['no choices', { body: { choices: [] } }, { kind: 'unusable' }],
    ['an error with status 200', { body: { error: { code: 429, message: 'Slow' } } }, { kind: 'transient' }],
    [
      'a short rate limit',
      httpError(429, 'Slow', { 'retry-after': '2' }),
      { kind: 'transient', retryAfterMs: 2000 },
    ],
    [
      'a long rate limit',
      httpError(429, 'Slow', { 'retry-after': '7200' }),
      { retryAfterMs: 7_200_000, message: expect.stringMatching(/unavailable.*120 min/) },
    ],
    ['a spent quota', httpError(429, 'You exceeded your current quota'), { kind: 'fatal' }],
    ['a server fault', httpError(500, 'Failed to parse tool call'), { kind: 'transient' }],
    [
      'an unknown model',
      httpError(404, 'No model m'),
      { kind: 'fatal', message: expect.stringContaining('"model"') },
    ],
    [
      'a long prompt',
      httpError(400, 'Maximum context length is 8192, with tools'),
      { message: expect.stringContaining('context_tokens') },
    ],
    [
      "a model's bad tool call",
      httpError(400, 'Failed to call a tool. See failed_generation'),
      { kind: 'unusable' },
    ],
  ])('%s is a failure after one request', async (_name, answer, failure) => {
    const { turn, requests } = await firstTurn([answer], {}, { tools });
    expect(turn.failure).toMatchObject(failure);
    expect(turn.failure.message).toContain('Seat "a"');
    expect(requests).toHaveLength(1);
  });

  test('a server that is down is named, with the remedy', async () => {
    const server = await mockServer([]);
    const next = await talkTo(chatSeat(server.url));
    await server.close();
    expect((await next()).failure.message).toMatch(
      /could not reach 127.0.0.1:\d+.*ECONNREFUSED.*Start the server/,
    );
  });

  test('a body that never ends fails at the deadline', async () => {
    const server = await mockServer((_request, response) => void response.writeHead(200).write('{'));
    const turn = await (await talkTo(chatSeat(server.url), { deadline: Date.now() + 300 }))();
    expect(turn.failure).toMatchObject({
      kind: 'fatal',
      message: expect.stringContaining('timeout_seconds'),
    });
  });

  test('stopping rejects with the reason', async () => {
    const stop = new AbortController();
    const server = await mockServer(() => stop.abort(new Error('Stopped')));
    await expect((await talkTo(chatSeat(server.url)))({}, stop.signal)).rejects.toThrow('Stopped');
  });

  test.each([
    [4096, true],
    [21_000, false],
  ])('a server that read %i of 20,000 tokens: truncated is %s', async (prompt_tokens, truncated) => {
    const { turn } = await firstTurn(
      [chatReply(accepted, 'stop', { prompt_tokens })],
      {},
      { prompt: 'word '.repeat(20_000) },
    );
    expect('failure' in turn).toBe(truncated);
  });
});

describe('what a server refuses', () => {
  test('a rejected temperature is dropped, max_tokens is renamed, and both are remembered', async () => {
    const server = await mockServer(({ body }) => {
      if ('temperature' in body) return httpError(400, "Unsupported value: 'temperature' does not support 0");
      if ('max_tokens' in body)
        return httpError(400, "'max_tokens' is not supported. Use 'max_completion_tokens'.");
      return chatReply(accepted);
    });
    const cache = memoryCache();
    const ask = async () => (await talkTo(chatSeat(server.url, { max_output_tokens: 900 }), {}, { cache }))();
    expect((await ask()).text).toBe(accepted);
    expect(server.requests).toHaveLength(3);
    expect((await ask()).text).toBe(accepted);
    expect(server.requests).toHaveLength(4);
    expect(server.requests[3]?.body.max_completion_tokens).toBe(900);
  });

  test.each<[string, (body: any) => unknown, Answer, (string | undefined)[]]>([
    [
      'tools',
      (body) => body.tools,
      httpError(404, 'No endpoints found that support tool use'),
      [undefined, 'json_schema'],
    ],
    [
      'tools without a template',
      (body) => body.tools,
      httpError(500, 'tools param requires --jinja flag'),
      [undefined, 'json_schema'],
    ],
    [
      'tools with a schema',
      (body) => body.tools && body.response_format,
      httpError(400, 'json mode cannot be combined with tool calling'),
      ['read', undefined],
    ],
    [
      'any format',
      (body) => body.response_format,
      httpError(400, 'response_format is not supported'),
      ['read', undefined],
    ],
  ])('a server without %s still answers', async (_name, lacks, refusal, sent) => {
    const server = await mockServer(({ body }) => (lacks(body) ? refusal : chatReply(accepted)));
    expect((await (await talkTo(chatSeat(server.url), { tools }))()).text).toBe(accepted);
    const { body } = server.requests.at(-1)!;
    expect([body.tools?.[0].function.name, body.response_format?.type]).toEqual(sent);
    expect(body.messages[0].content).toContain(JSON.stringify(replySchema));
    expect(body.messages[0].content).toMatch(/^Review this change\..*Mind security\./s);
  });

  test('nothing is remembered from a request that never worked', async () => {
    const server = await mockServer([
      httpError(400, 'temperature'),
      httpError(400, 'temperature'),
      chatReply(accepted),
    ]);
    const next = await talkTo(chatSeat(server.url));
    expect((await next()).failure.kind).toBe('fatal');
    await next();
    expect(server.requests[2]?.body.temperature).toBe(0);
  });
});
