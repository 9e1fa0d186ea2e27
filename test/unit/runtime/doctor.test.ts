import path from 'node:path';
import { expect, test } from 'vitest';
import { diagnose } from '../../../src/runtime/doctor';
import { chatReply, httpError, mockServer } from '../../support/mock-server';
import { repository, temporaryFolder, writeFiles } from '../../support/repository';

const review = JSON.stringify({ findings: [], covered: [], summary: 'ok', verdict: 'accept' });
const project = (body: string) =>
  repository({
    'package.json': '{"scripts":{"test":"node --test"}}',
    'a.test.js': `require('node:test').test('PRIVATE-NAME', () => { ${body} });`,
  });

async function doctor(directory: string, profile: object | string, { env = {}, ...options }: any = {}) {
  const folder = temporaryFolder('profile');
  writeFiles(folder, {
    'p.json': typeof profile === 'string' ? profile : JSON.stringify({ schema_version: 1, profile }),
  });
  const host = {
    name: 'test',
    env: { ...process.env, PANDA_PREFERENCES_FILE: path.join(folder, 'p.json'), ...env },
  };
  const found = await diagnose(directory, host, {
    callSeats: true,
    runTests: true,
    signal: new AbortController().signal,
    ...options,
  });
  return found.map(({ subject, state, detail }) => `${state} ${subject}: ${detail}`);
}

test('tests every seat, git and the test command, and sends none of the project', async () => {
  const server = await mockServer(({ body }) =>
    body.model === 'locked' ? httpError(401, 'No') : chatReply(body.model === 'chatty' ? 'Hello!' : review),
  );
  const agents = ['good', 'locked', 'chatty', 'm-latest'].map((model) => ({
    name: model,
    backend: 'openai',
    model,
    base_url: server.url,
  }));
  const writer = `JSON.parse(fs.readFileSync(0)).role === 'implement' && console.log('{"summary":"","edits":[]}')`;
  const implementer = {
    name: 'writer',
    backend: 'command',
    scripted: true,
    command: ['node', '-e', writer],
    api_key_env: 'MY_KEY',
  };
  const repo = project('if (process.env.MY_KEY) throw new Error("A key reached the tests")');

  expect(await doctor(repo.root, { agents, implementer }, { env: { MY_KEY: 'not-for-tests' } })).toEqual(
    [
      /^ok Profile: .* 4 reviewers/,
      /^ok Seat good: answering-model answered .* 127.0.0.1/,
      /^failed Seat locked: .*HTTP 401/,
      /^failed Seat chatty: It answered, but not as asked/,
      /^warning Seat m-latest: .*alias/,
      /^ok Seat writer \(scripted\)/,
      /^ok Git/,
      /^ok npm .*test: 1 test passed/,
    ].map((line) => expect.stringMatching(line)),
  );
  expect(JSON.stringify(server.requests)).not.toMatch(/PRIVATE-NAME|a\.test\.js/);
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('a broken profile does not hide a red suite', async () => {
  const lines = await doctor(project('throw new Error()').root, '{ "profile": ');
  expect(lines.join('\n')).toMatch(/^failed Profile: .*line 1.*warning npm .*1 of 1 test failed/s);
});

test('a machine without git, and a folder without tests, each get their remedy', async () => {
  const folder = temporaryFolder();
  expect((await doctor(folder, {}, { env: { PATH: folder, HOME: folder } })).at(-1)).toMatch(
    /^failed Git: .*Install git/,
  );
  expect((await doctor(repository({ 'a.txt': '' }).root, {})).at(-1)).toMatch(
    /^failed Tests: .*--test-command/,
  );
});

test('calls nothing and runs nothing when told not to', async () => {
  const server = await mockServer([chatReply(review)]);
  const agents = [{ name: 'a', backend: 'openai', model: 'm', base_url: server.url }];
  const lines = await doctor(
    project('throw new Error()').root,
    { agents },
    { callSeats: false, runTests: false },
  );
  expect(lines.map((line) => line.split(' ')[0])).toEqual(['ok', 'untested', 'ok', 'untested']);
  expect(server.requests).toEqual([]);
});

test('a seat is tested with tools and the schema, through a tool call', async () => {
  const call = { id: 'c', type: 'function', function: { name: 'list', arguments: '{}' } };
  const server = await mockServer(({ body: { model, tools, messages } }) => {
    if (model === 'blind') return tools ? httpError(400, 'Tools are not supported') : chatReply(review);
    if (messages.length === 1) return chatReply({ tool_calls: [call] }, 'tool_calls');
    return model === 'good' ? chatReply(review) : httpError(400, 'Unexpected role');
  });
  const agents = ['good', 'blind', 'broken'].map((model) => ({
    name: model,
    backend: 'openai',
    model,
    base_url: server.url,
  }));
  const lines = await doctor(project('').root, { agents }, { runTests: false });
  expect(lines.slice(1, 4)).toEqual(
    [/^ok Seat good/, /^warning Seat blind: .*no file access/, /^failed Seat broken: .*Unexpected role/].map(
      (line) => expect.stringMatching(line),
    ),
  );
  expect(server.requests[0]?.body.response_format.type).toBe('json_schema');
});
