import { Ajv2020 } from 'ajv/dist/2020';
import { describe, expect, test } from 'vitest';
import * as formats from '../../../src/agents/reply-formats';
import { standInSeat } from '../../../src/seats';
import { connect } from '../../../src/seats/api/api-seat';
import { endpointOf } from '../../../src/seats/endpoint';
import { identify, seatSettingsSchema } from '../../../src/seats/settings';
import { talkTo } from '../../support/mock-seat';

const seat = (settings: object) => seatSettingsSchema.parse({ name: 'a', ...settings });

test.each([
  [{ backend: 'claude' }, 'anthropic'],
  [{ backend: 'claude', model: 'opus' }, 'anthropic'],
  [{ backend: 'codex' }, 'openai'],
  [{ backend: 'openai', model: 'o4-mini' }, 'openai'],
  [{ backend: 'openai', model: 'anthropic/claude-sonnet-5' }, 'anthropic'],
  [{ backend: 'openai', model: 'deepseek-r1-distill-llama-70b' }, 'deepseek'],
  [{ backend: 'opencode', model: 'ollama/qwen3-coder:30b' }, 'qwen'],
  [{ backend: 'openai', model: '/models/SmolLM2-360M.gguf' }, 'smollm'],
  [{ backend: 'openai', model: 'gpt-5', family: 'Mine' }, 'mine'],
  [{ backend: 'command', command: ['x'] }, 'unknown'],
])('the family of %j is %s', (settings, family) => {
  expect(identify(seat(settings)).family).toBe(family);
});

test('any change to a seat changes what the user approved', () => {
  const base = { backend: 'openai', model: 'm' };
  expect(identify(seat({ ...base, effort: 'low' })).settings).not.toBe(identify(seat(base)).settings);
});

test.each([
  [{}, 'api.openai.com', 'OPENAI_API_KEY'],
  [{ preset: 'groq' }, 'api.groq.com', 'GROQ_API_KEY'],
  [{ base_url: 'https://openrouter.ai/api/v1/' }, 'openrouter.ai', 'OPENROUTER_API_KEY'],
  [{ preset: 'ollama' }, '127.0.0.1:11434', null],
  [{ preset: 'openai', base_url: 'https://api.openai.com.example/v1' }, 'api.openai.com.example', null],
  [{ base_url: 'http://api.openai.com/v1' }, 'api.openai.com', null],
  [{ backend: 'anthropic', base_url: 'https://api.openai.com' }, 'api.openai.com', null],
])("a provider's usual key goes only to that provider: %j", (settings, host, keyVariable) => {
  expect(endpointOf({ backend: 'openai', ...settings } as any)).toMatchObject({ host, keyVariable });
});

test('a hosted seat without its key gets no connection, and names the variable', async () => {
  expect(await connect(seat({ backend: 'anthropic', model: 'm' }), { env: {} })).toMatch(
    /no key. Set ANTHROPIC_API_KEY/,
  );
});

test("one of the editor's models says so outside the editor", async () => {
  const turn = await (await talkTo({ backend: 'vscode-lm', model: 'gpt-5' }))();
  expect(turn.failure).toMatchObject({ kind: 'fatal', message: expect.stringContaining('only the editor') });
});

describe('a stand-in', () => {
  test.each([
    ['review', formats.reviewFormat, { verdict: 'accept', covered: ['file:a', 'check:1'], findings: [] }],
    ['preflight', formats.planReviewFormat, { verdict: 'accept', covered: ['file:a', 'check:1'] }],
    ['research', formats.researchFormat, { anchors: [] }],
    ['implement', formats.editsFormat, { edits: [] }],
    ['ask', formats.answerFormat, { answer: expect.stringContaining('scripted stand-in') }],
    ['falsify', formats.falsifyFormat, { claims: [] }],
  ])('gives a valid, neutral reply to %s', async (role, { wire }, expected) => {
    const request: any = { role, schema: wire, evidence: ['file:a', 'check:1'] };
    const turn: any = await standInSeat('s').converse(request)(
      { results: [], last: true },
      new AbortController().signal,
    );
    expect(JSON.parse(turn.text)).toMatchObject(expected);
    expect(new Ajv2020({ validateSchema: false }).validate(wire, JSON.parse(turn.text))).toBe(true);
  });
});
