// Whole reviews by a real seat, against loopback servers that answer as providers are reported to.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { review } from '../../src/engine/steps/review';
import { seatSettingsSchema } from '../../src/seats/settings';
import { seatFor } from '../support/mock-seat';
import { chatReply, httpError, mockServer, type Answer } from '../support/mock-server';
import { stepBench } from '../support/step-bench';

const small = await stepBench({ 'a.js': 'one();\n' }, { 'a.js': 'two();\n' });
const large = await stepBench({ 'a.js': '' }, { 'a.js': 'const total = price * quantity;\n'.repeat(700) });
const verdict = JSON.stringify({ findings: [], covered: ['file:a.js'], summary: 'Fine.', verdict: 'accept' });
const tokensIn = (body: object) => Math.ceil(JSON.stringify(body).length / 4);
const accept = (body: object) => chatReply(verdict, 'stop', { prompt_tokens: tokensIn(body) });
const both = (body: any) => body.tools && body.response_format;

type Handler = (body: any, path: string, nth: number) => Answer;

async function reviewedBy(answer: Handler, settings = {}, { bench = small, options = {} } = {}) {
  const server = await mockServer(({ body, path }) => answer(body, path, server.requests.length));
  const seat = await seatFor({ backend: 'openai', model: 'm', base_url: server.url, ...settings }, options);
  const run = bench.run([seat], {}, { fresh: true });
  const reviewer = { id: 'a', seat: 'a', axis: null };
  await review(
    { type: 'review', snapshot: bench.snapshot, reviewer, cycle: 1, open: [], checks: null, gate_notes: [] },
    run.context,
  );
  const waits = run.all('step_waiting').map(({ why }) => why);
  return { ...run.all('review_finished')[0]!.review, requests: server.requests, waits };
}

const geminiLimit = (quotaId: string): Answer => ({
  status: 429,
  body: [
    {
      error: {
        code: 429,
        message: 'You exceeded your current quota.',
        details: [{ violations: [{ quotaId }] }, { retryDelay: '0.05s' }],
      },
    },
  ],
});

describe("a provider's own words", () => {
  const upstream = (message: string) => ({
    error: {
      code: 400,
      message: 'Provider returned error',
      metadata: { raw: JSON.stringify({ error: { message } }) },
    },
  });

  test.each<[string, Answer['body'], string]>([
    ['in a list', [{ error: { code: 400, message: 'Bad region' } }], 'Bad region'],
    ["under a gateway's error", upstream('Bad region'), 'Bad region Provider returned error'],
    ['as a detail', { detail: [{ msg: 'Bad region' }] }, 'Bad region'],
    ['in a web page', '<html><body><h1>Bad region</h1></body></html>', 'Bad region'],
    ['in an unknown shape', { fault: 'Bad region' }, '{"fault":"Bad region"}'],
  ])('are found %s', async (_name, body, words) => {
    for (const backend of ['openai', 'anthropic']) {
      const { summary } = await reviewedBy(() => ({ status: 400, body }), { backend });
      expect(summary).toContain(`(HTTP 400: ${words})`);
    }
  });

  test.each([
    [[{ error: { message: 'Function calling with a response mime type is unsupported' } }]],
    [upstream('json mode cannot be combined with tool calling')],
  ])('lead to the fallback that they ask for: %j', async (refusal) => {
    const { outcome, requests } = await reviewedBy((body) =>
      both(body) ? { status: 400, body: refusal } : accept(body),
    );
    expect([outcome, 'tools' in requests.at(-1)!.body]).toEqual(['accept', true]);
  });
});

describe('limits', () => {
  test('each request of a conversation has its own retries, and each wait is shown with its cause', async () => {
    const call = { id: 'c', type: 'function', function: { name: 'list', arguments: '{}' } };
    const { outcome, waits } = await reviewedBy((body, _path, nth) => {
      if (nth % 4 > 0) return httpError(503, 'Overloaded', { 'retry-after-ms': '1' });
      return nth < 20 ? chatReply({ tool_calls: [call] }, 'tool_calls') : accept(body);
    });
    expect(outcome).toBe('accept');
    expect(waits).toHaveLength(30);
    expect(waits.slice(0, 2)).toEqual(['Waiting 1 s for a: HTTP 503: Overloaded', null]);
  });

  test('a limit that never lifts ends the review', async () => {
    const { outcome, requests } = await reviewedBy(() => httpError(429, 'Please try again in 1ms.'));
    expect([outcome, requests.length]).toEqual(['failed', 7]);
  });

  test("Gemini's limit for a minute is waited out, and its limit for a day is not", async () => {
    const once =
      (quota: string): Handler =>
      (body, _path, nth) =>
        nth === 1 ? geminiLimit(quota) : accept(body);
    expect((await reviewedBy(once('RequestsPerMinutePerProject'))).outcome).toBe('accept');
    expect(await reviewedBy(once('RequestsPerDayPerProject'))).toMatchObject({
      summary: expect.stringContaining('quota is spent'),
      waits: [],
    });
  });
});

describe('what a model cannot do', () => {
  const needsResponses = (body: any) =>
    body.tools && body.reasoning_effort !== 'none'
      ? httpError(
          400,
          "Function tools with reasoning_effort are not supported in /v1/chat/completions. Use /v1/responses or set reasoning_effort to 'none'.",
        )
      : accept(body);
  const response = {
    body: { output: [{ type: 'message', content: [{ type: 'output_text', text: verdict }] }] },
  };

  test('a model that calls tools and thinks only on Responses is asked there', async () => {
    const { notes, requests } = await reviewedBy(
      (body, path) => (path.endsWith('/responses') ? response : needsResponses(body)),
      { effort: 'high' },
    );
    expect(requests.at(-1)).toMatchObject({ path: '/v1/responses', body: { reasoning: { effort: 'high' } } });
    expect([requests.at(-1)!.body.tools.length, notes]).toEqual([3, []]);
  });

  test('behind a gateway without Responses it keeps its tools, and the review says what it lost', async () => {
    const { notes, requests } = await reviewedBy((body, path) =>
      path.endsWith('/responses') ? httpError(404, 'Not found') : needsResponses(body),
    );
    expect(requests.at(-1)!.body.tools).toHaveLength(3);
    expect(notes).toEqual([expect.stringContaining('reasoning off')]);
  });

  test('a review without file access says so, and so is the model told', async () => {
    const { outcome, notes, requests } = await reviewedBy((body) =>
      body.tools ? httpError(400, 'This model does not support tools') : accept(body),
    );
    expect([outcome, notes]).toEqual(['accept', [expect.stringContaining('had no file access')]]);
    expect(requests.at(-1)!.body.messages[0].content).toContain('tools are not available');
  });

  test.each([
    ['google/gemini-3.1-pro', undefined],
    ['gemini-2.5-flash', 0],
  ])('%s gets the temperature %s', async (model, temperature) => {
    expect((await reviewedBy(accept, { model })).requests[0]!.body.temperature).toBe(temperature);
  });
});

describe('a small context', () => {
  const within = (tokens: number, refusal: Answer) => (body: any) =>
    tokensIn(body) + (body.max_tokens ?? 0) > tokens ? refusal : accept(body);

  test.each([
    ['llamacpp', '/props', { default_generation_settings: { n_ctx: 4096 } }],
    [
      'lmstudio',
      '/api/v1/models',
      {
        models: [
          { key: 'other', loaded_instances: [{ id: 'other', config: { context_length: 99_000 } }] },
          {
            key: 'm',
            max_context_length: 99_000,
            loaded_instances: [{ id: 'm', config: { context_length: 4096 } }],
          },
        ],
      },
    ],
  ])('%s is asked what it has loaded, and no request is larger', async (preset, address, facts) => {
    const answer = within(4096, httpError(400, 'No room'));
    const { outcome, notes } = await reviewedBy(
      (body, path) => (path === address ? { body: facts } : answer(body)),
      { preset, context_tokens: 32_768 },
      { bench: large },
    );
    expect([outcome, notes]).toEqual(['accept', [expect.stringMatching(/read in \d+ parts/)]]);
  });

  test.each([
    [8192, 8192],
    [262_144, 32_768],
  ])('an Ollama model that can take %i tokens is loaded with %i', async (most, loaded) => {
    const { requests } = await reviewedBy(
      (_body, path) => ({
        body:
          path === '/api/show'
            ? { model_info: { 'qwen3.context_length': most } }
            : { message: { content: verdict } },
      }),
      { preset: 'ollama' },
    );
    expect(requests.at(-1)!.body.options.num_ctx).toBe(loaded);
  });

  test.each([
    [413, 'Request too large for model m on tokens per minute (TPM): Limit 6000, Requested 14137'],
    [429, 'Request too large for m on tokens per min (TPM): Limit 6000, Requested 14137.'],
    [400, "This model's maximum context length is 6000 tokens."],
    [400, 'The request (14137 tokens) exceeds the available context size (6000 tokens)'],
    [400, 'prompt is too long: 14137 tokens > 6000 maximum'],
  ])('a server that refuses with %i "%s" gets the change in parts', async (status, message) => {
    const { outcome, waits } = await reviewedBy(
      within(6000, httpError(status, message)),
      {},
      { bench: large },
    );
    expect([outcome, waits]).toEqual(['accept', []]);
  });
});

test("in the terminal, a review goes through the proxy that the user's variables name", async () => {
  const server = await mockServer(({ body }) => accept(body));
  const tunnels: unknown[] = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(Number(new URL(server.url).port), '127.0.0.1')).pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const env = { http_proxy: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}` };
  const { outcome } = await reviewedBy(
    accept,
    { base_url: 'http://models.invalid/v1' },
    { options: { env } },
  );
  expect([outcome, tunnels]).toEqual(['accept', ['models.invalid:80']]);
});

describe('headers and query parameters', () => {
  const secret = ['made', 'up', 'azure', 'value'].join('-');
  const azure = {
    headers: { 'api-key': { env: 'AZURE' }, 'x-team': 'shop' },
    query: { 'api-version': '2025-04-01' },
  };

  test.each([
    ['a variable', { env: { AZURE: secret } }],
    [
      'secret storage',
      { env: {}, secret: async (name: string) => (name === 'a (AZURE)' ? secret : undefined) },
    ],
  ])('go with every request, with a secret from %s that no message repeats', async (_name, options) => {
    const { requests, summary } = await reviewedBy(() => httpError(401, `Bad key ${secret}`), azure, {
      options,
    });
    expect(requests[0]).toMatchObject({
      path: '/v1/chat/completions?api-version=2025-04-01',
      headers: { 'api-key': secret, 'x-team': 'shop' },
    });
    expect(requests[0]!.headers.authorization).toBeUndefined();
    expect(summary).toMatch(/Bad key \[key\].*valid value in AZURE/);
  });

  test('an Anthropic key can name its workspace', async () => {
    const headers = { 'anthropic-workspace-id': 'w1' };
    const { requests } = await reviewedBy(() => httpError(401, 'No'), { backend: 'anthropic', headers });
    expect(requests[0]!.headers).toMatchObject(headers);
  });

  test('nothing is sent without the secret', async () => {
    const { requests, summary } = await reviewedBy(accept, azure, { options: { env: {} } });
    expect([requests, summary]).toEqual([[], expect.stringContaining('needs AZURE, which is not set')]);
  });

  test.each([
    { headers: { 'api-key': 'x' } },
    { headers: { 'x-pass': 'Bearer x' } },
    { query: { key: 'x' } },
  ])('a secret in the profile is refused: %j', (extras) => {
    const { error } = seatSettingsSchema.safeParse({ name: 'a', backend: 'openai', model: 'm', ...extras });
    expect(error?.issues[0]?.message).toContain('never kept in the profile');
  });
});
