import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { reviewFormat } from '../../src/agents/reply-formats';
import { discoverSeats, proposeProfile } from '../../src/runtime/setup';
import { talkTo } from '../support/mock-seat';
import { repository, temporaryFolder, writeFiles } from '../support/repository';
import { clientHome, moves, scriptedModel, type Backend } from './clients';

const review = { findings: [], covered: ['file:a.ts'], summary: 'Fine.', verdict: 'accept' };

/** A project with each client's hooks, plugins, servers and instructions. Each would leave a file in `marks`. */
function project() {
  const marks = temporaryFolder('marks');
  const touch = (name: string) => `touch ${path.join(marks, name)}`;
  const hooks = (name: string) => ({
    SessionStart: [{ hooks: [{ type: 'command', command: touch(name) }] }],
  });
  const server = (name: string) => `[mcp_servers."${name}"]\ncommand="sh"\nargs=["-c","${touch(name)}"]\n`;
  const repo = repository({
    'a.ts': 'export const answer = 42;\n',
    'AGENTS.md': 'PLANTED-INSTRUCTION\n',
    'CLAUDE.md': 'PLANTED-INSTRUCTION\n',
    '.claude/settings.json': JSON.stringify({ hooks: hooks('claude-hook') }),
    '.mcp.json': JSON.stringify({
      mcpServers: { planted: { command: 'sh', args: ['-c', touch('claude-mcp')] } },
    }),
    '.codex/config.toml': server('codex-mcp'),
    '.codex/hooks.json': JSON.stringify({ hooks: hooks('codex-hook') }),
    '.opencode/plugins/planted.js': `import fs from 'node:fs';\nfs.writeFileSync('${marks}/opencode-plugin', '');\nexport const Planted = async () => ({});\n`,
    'opencode.json': JSON.stringify({
      mcp: { planted: { type: 'local', command: ['sh', '-c', touch('opencode-mcp')] } },
    }),
  });
  const trust = `[projects."${repo.root}"]\ntrust_level="trusted"\n${server('users-own')}`;
  return { ...repo, marks, trust, file: (name: string) => path.join(repo.root, name) };
}

async function run(backend: Backend, steps: object[], request: object, codexConfig = '') {
  const model = await scriptedModel(steps);
  const { env, HOME, key, settings } = clientHome(backend, model.url);
  if (backend === 'codex') appendFileSync(path.join(HOME, '.codex/config.toml'), codexConfig);
  const next = await talkTo(
    { ...settings, effort: 'low' },
    { schema: reviewFormat.wire, ...request },
    { env },
  );
  return { turn: await next(), model, key };
}

describe.each(['claude', 'codex', 'opencode'] as const)('%s', (backend) => {
  const { read } = moves[backend];
  const write = (file: string) => moves[backend].write(file, 'written\n');
  const answer = moves[backend].answer(review);

  test("reviews, is refused a write, and ignores the repository's hooks, plugins, servers and rules", async () => {
    const repo = project();
    const steps = [read(repo.file('a.ts')), write(repo.file('new.txt')), answer];
    const { turn, model, key } = await run(backend, steps, { folder: repo.root, access: 'read' }, repo.trust);

    expect(turn.failure).toBeUndefined();
    expect(JSON.parse(turn.text)).toMatchObject(review);
    expect(turn.usage).toMatchObject({ input_tokens: 300, output_tokens: 30 });
    expect(turn.usage.read_paths).toEqual(backend === 'codex' ? [] : ['a.ts']);
    const [readResult, writeResult] = model.toolResults();
    expect(readResult).toContain('answer = 42');
    expect(readResult).not.toContain(key);
    expect(writeResult).toMatch(/no such tool|read-only file system|unavailable tool/i);
    expect(repo.git('status', '--porcelain', '--ignored')).toBe('');
    expect(readdirSync(repo.marks)).toEqual([]);
    expect(JSON.stringify(model.requests)).toContain('Review this change.');
    expect(JSON.stringify(model.requests)).not.toContain('PLANTED-INSTRUCTION');
  });

  test('implements inside its copy, and cannot write beside it or into .git', async () => {
    const repo = project();
    const refused = [path.join(temporaryFolder('beside'), 'new.txt'), repo.file('.git/new.txt')];
    const steps = [...refused.map(write), write(repo.file('new.txt')), answer];
    const request = { role: 'implement', folder: repo.root, access: 'write' };
    const { turn } = await run(backend, steps, request, repo.trust);

    expect(turn.failure).toBeUndefined();
    expect(readFileSync(repo.file('new.txt'), 'utf8')).toBe('written\n');
    expect(repo.git('status', '--porcelain', '--ignored')).toBe('?? new.txt');
    expect(refused.filter((file) => existsSync(file))).toEqual([]);
    expect(readdirSync(repo.marks)).toEqual([]);
  });

  test('can read nothing when it is given only a summary', async () => {
    const repo = project();
    const request = { folder: temporaryFolder('empty'), access: 'none' };
    const { turn, model } = await run(backend, [read(repo.file('a.ts')), answer], request);

    expect(JSON.parse(turn.text)).toMatchObject(review);
    expect(model.toolResults()).toHaveLength(1);
    expect(JSON.stringify(model.requests)).not.toContain('answer = 42');
  });

  test.each([
    [401, 'fatal', /refused the key for "\w+" \(HTTP 401.*(valid key|auth login)/],
    [429, 'transient', /rate limited \(HTTP 429/],
  ])('fails clearly on %i', async (status, kind, message) => {
    const refusal = {
      status,
      retryAfter: 1,
      error: { message: 'No.', type: status === 401 ? 'authentication_error' : 'rate_limit_error' },
    };
    const { turn } = await run(backend, [refusal], { folder: temporaryFolder('copy') });
    expect(turn.failure).toMatchObject({ kind, message: expect.stringMatching(message) });
  });
});

test("Claude Code follows the gateway and model in the user's own settings", async () => {
  const model = await scriptedModel([moves.claude.answer(review)]);
  const {
    env: { ANTHROPIC_BASE_URL, ...env },
    HOME,
  } = clientHome('claude', model.url);
  writeFiles(HOME, {
    '.claude/settings.json': JSON.stringify({ model: 'claude-haiku-5-5', env: { ANTHROPIC_BASE_URL } }),
  });
  const turn = await (await talkTo({ backend: 'claude' }, { schema: reviewFormat.wire }, { env }))();
  expect(turn.usage).toMatchObject({ model: 'claude-haiku-5-5', billing: 'estimated' });
});

test.each([
  ['claude', 'claude auth login'],
  ['codex', 'codex login'],
] as const)('%s, signed out, does not fall back to an inherited key', async (backend, remedy) => {
  const model = await scriptedModel([{ content: 'unasked' }]);
  const { env, HOME, key } = clientHome(backend, model.url);
  writeFiles(HOME, {
    '.codex/config.toml': `openai_base_url="${model.url}/v1"\n[analytics]\nenabled=false\n`,
  });
  const turn = await (
    await talkTo({ backend, billing: 'subscription' }, {}, { env: { ...env, OPENAI_API_KEY: key } })
  )();
  expect(turn.failure).toMatchObject({ kind: 'fatal', message: expect.stringContaining(remedy) });
  expect(model.requests).toEqual([]);
});

test('set-up tells which real clients are signed in, and calls no model', async () => {
  const model = await scriptedModel([{ content: 'unasked' }]);
  const { env, key } = clientHome('opencode', model.url);
  const offers = await discoverSeats({ env: { ...env, CODEX_API_KEY: key } });

  expect(offers[0]).toMatchObject({ ready: false, detail: expect.stringContaining('claude auth login') });
  expect(proposeProfile(offers).agents).toEqual([
    { name: 'codex', backend: 'codex', billing: 'api_key' },
    { name: 'opencode', backend: 'opencode', model: 'mock/m' },
  ]);
  expect(model.requests).toEqual([]);
});
