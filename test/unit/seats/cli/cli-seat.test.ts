import { expect, test } from 'vitest';
import { homeWithClients } from '../../../support/mock-clients';
import { talkTo } from '../../../support/mock-seat';

const keys = { ANTHROPIC_API_KEY: 'a', OPENAI_API_KEY: 'o', CODEX_API_KEY: 'c', MY_KEY: 'm' };
const seen = `JSON.stringify(Object.fromEntries(Object.entries(env).filter(([name]) => /_KEY$|PANDA_SEAT/.test(name))))`;
const reportKeys = {
  claude: `say({ type: 'result', result: ${seen}, total_cost_usd: 0.5 })`,
  codex: `if (args[0] === 'login') console.error('Logged in using ChatGPT');
    else say({ type: 'item.completed', item: { type: 'agent_message', text: ${seen} } }, { type: 'turn.completed' })`,
  opencode: `say({ type: 'text', part: { text: ${seen} } }, { type: 'step_finish', part: { reason: 'stop' } })`,
};

async function turnOf(settings: object, scripts: Record<string, string>, request = {}) {
  const env = { ...homeWithClients(scripts), ...keys };
  return (await talkTo(settings, request, { env, keyVariables: ['MY_KEY'] }))();
}

test.each([
  [{ backend: 'claude' }, {}, { billing: 'subscription', cost_usd: null }],
  [
    { backend: 'claude', billing: 'api_key' },
    { ANTHROPIC_API_KEY: 'a' },
    { billing: 'estimated', cost_usd: 0.5 },
  ],
  [{ backend: 'codex' }, {}, { billing: 'subscription' }],
  [{ backend: 'codex', api_key_env: 'MY_KEY' }, { CODEX_API_KEY: 'm' }, { billing: 'unknown' }],
  [{ backend: 'opencode', model: 'anthropic/m' }, {}, { billing: 'unknown' }],
])('an inherited key reaches a client only when the profile says so: %j', async (settings, given, usage) => {
  const turn = await turnOf(settings, reportKeys);
  expect(JSON.parse(turn.text)).toEqual({ ...given, PANDA_SEAT: '1' });
  expect(turn.usage).toMatchObject(usage);
});

test.each([
  [
    'an error labelled as success',
    'claude',
    `say({ type: 'result', subtype: 'success', is_error: true, result: 'Prompt is too long' })`,
    'fatal',
    /Prompt is too long.*context_tokens/,
  ],
  [
    'an answer and then a crash',
    'claude',
    `say({ type: 'result', result: '{}' }); console.error('Out of memory'); process.exitCode = 3`,
    'fatal',
    /code 3: Out of memory/,
  ],
  [
    'a message without the end of its turn',
    'codex',
    `say({ type: 'item.completed', item: { type: 'agent_message', text: '{}' } })`,
    'unusable',
    /empty/,
  ],
  [
    'a reply that hit the limit',
    'opencode',
    `say({ type: 'text', part: { text: '{}' } }, { type: 'step_finish', part: { reason: 'length' } })`,
    'unusable',
    /length/,
  ],
])('%s is a failure', async (_name, backend, script, kind, message) => {
  const turn = await turnOf({ backend, model: 'p/m' }, { [backend]: script });
  expect(turn.failure).toMatchObject({ kind, message: expect.stringMatching(message) });
});

test('a client that hangs fails at the deadline', async () => {
  const turn = await turnOf(
    { backend: 'claude' },
    { claude: 'setInterval(() => {}, 1000)' },
    { deadline: Date.now() + 200 },
  );
  expect(turn.failure.message).toContain('timeout_seconds');
});

test('a client that is not found lists the places tried and the setting to use', async () => {
  const turn = await turnOf({ backend: 'codex' }, {});
  expect(turn.failure.message).toMatch(/"codex".*not found.*"command".*\.local.bin/);
});
