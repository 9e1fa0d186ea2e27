import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadProfile, profilePath } from '../../src/runtime/profile';
import { homeWithClients } from '../support/mock-clients';
import { chatReply, httpError, mockServer } from '../support/mock-server';
import { atTerminal } from '../support/mock-terminal';
import { repository } from '../support/repository';

async function machine(completion = chatReply('unasked')) {
  const models = { body: { data: [{ id: 'gemma3:4b' }, { id: 'qwen3-coder:30b' }] } };
  const server = await mockServer(({ path }) => (path === '/v1/models' ? models : completion));
  const env = homeWithClients({ claude: `say({ loggedIn: true, authMethod: 'claude.ai' })` });
  const setup = (args: string[], answers?: string[]) =>
    atTerminal(['setup', '--server', server.url, ...args], env, answers);
  const reviewers = async () =>
    (await loadProfile(env)).agents.map(({ name, model }) => `${name} ${model ?? ''}`.trim());
  return { env, server, setup, reviewers };
}

test('saves nothing until the user says so, and calls no model', async () => {
  const { env, server, setup, reviewers } = await machine();
  expect((await setup(['--json'])).json).toMatchObject({ status: 'proposed', profile: { agents: [{}, {}] } });
  expect(await setup([], ['n'])).toMatchObject({
    code: 1,
    text: expect.stringContaining('Nothing was saved'),
  });
  expect(existsSync(profilePath(env))).toBe(false);

  expect(await setup(['--yes', '--json'])).toMatchObject({ code: 0, text: '', json: { status: 'saved' } });
  expect(await reviewers()).toEqual(['claude', 'local qwen3-coder:30b']);
  expect(new Set(server.requests.map(({ path }) => path))).toEqual(new Set(['/v1/models']));
});

test('at a terminal, the user takes the proposal or picks seats and models', async () => {
  const { setup, reviewers } = await machine();
  expect((await setup([], ['7', '', '2', 'gemma3:4b'])).code).toBe(0);
  expect(await reviewers()).toEqual(['local gemma3:4b']);
  expect((await setup([], ['y'])).text).toContain('code goes to Claude Code, with its own login');
  expect(await reviewers()).toEqual(['local gemma3:4b', 'claude']);
});

test('--seat names the reviewers, and a seat that is not ready changes nothing', async () => {
  const { setup, reviewers } = await machine();
  await setup(['--seat', 'local:gemma3:4b', '--seat', 'claude:opus']);
  expect(await setup(['--seat', 'groq:m'])).toMatchObject({
    code: 2,
    text: expect.stringContaining('Set GROQ_API_KEY'),
  });
  expect(await reviewers()).toEqual(['local gemma3:4b', 'claude opus']);
});

test('with nothing installed, --yes says what to install', async () => {
  const { code, json } = await atTerminal(['setup', '--yes', '--json'], homeWithClients({}));
  expect([code, json.error.code]).toEqual([2, 'no_seat']);
});

test("the doctor exits 1 for a failed seat, and keeps a server's escapes off the terminal", async () => {
  const { env, setup } = await machine(httpError(401, '\x1b[2JNo'));
  await setup(['--seat', 'local']);
  const args = ['doctor', '--workspace', repository({}).root, '--test-command', 'node --test', '--no-tests'];
  expect(await atTerminal(args, env)).toMatchObject({
    code: 1,
    text: expect.stringContaining('HTTP 401: No'),
  });
  expect(await atTerminal([...args, '--no-call', '--json'], env)).toMatchObject({
    code: 0,
    json: { status: 'ok' },
  });
});
