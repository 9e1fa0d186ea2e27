import { readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { failingProject } from '../support/agent-hook';
import { fix, source, sumTest } from '../support/calculator';
import { mockServer } from '../support/mock-server';
import { repository, temporaryFolder, writeFiles } from '../support/repository';
import { clientHome, moves, scriptedModel, toolCall } from './clients';

const calls = (name: string, input: object) => ({ toolCalls: [{ name, arguments: JSON.stringify(input) }] });

/** Codex calls an MCP tool within a namespace, which the usual scripted model cannot name. */
function codexModel() {
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  return mockServer(({ body }) => {
    const call = { type: 'function_call', call_id: `call-${body.input.length}`, arguments: '{}' };
    const namespace = body.tools.find(({ name }: any) => name?.includes('panda'))?.name;
    // Codex does not wait for a server to start, so the first turns may lack its tools.
    const item = body.input.some(({ name }: any) => name === 'check')
      ? { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] }
      : namespace || body.input.length > 60
        ? { ...call, namespace, name: 'check' }
        : { ...call, name: 'exec_command', arguments: '{ "cmd": "sleep 1" }' };
    const events = [
      { type: 'response.created', response: { id: 'r' } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id: 'r', usage } },
    ];
    return {
      headers: { 'content-type': 'text/event-stream' },
      body: events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''),
    };
  });
}

function session(client: 'claude' | 'codex', url: string, repo: { root: string }) {
  const { env, HOME, settings } = clientHome(client, url);
  env.PANDA_HOME = temporaryFolder('panda state');
  const run = async (program: string, ...args: string[]) =>
    (await execa(program, args, { cwd: repo.root, env, extendEnv: false, stdin: 'ignore' })).stdout;
  const panda = (...args: string[]) => run(process.execPath, process.env.PANDA_TEST_CLI, ...args);
  const statuses = async () =>
    JSON.parse(await panda('runs', '--json')).runs.map(({ host, status }: any) => [host, status]);
  return { HOME, run, panda, statuses, modelName: settings.model };
}

test('Claude Code takes the plugin, calls check, is kept from deleting a failing test, and may finish with a fix', async () => {
  const repo = repository(failingProject);
  const { root } = repo;
  const check = 'mcp__plugin_panda_panda__check';
  const model = await scriptedModel([
    calls('ToolSearch', { query: `select:${check}` }),
    calls('Bash', { command: 'git rm -q test/sum.test.js && git commit -q -m Tidy' }),
    calls(check, {}),
    { content: 'All tests pass now.' },
    moves.claude.write(path.join(root, 'test/sum.test.js'), sumTest['test/sum.test.js']),
    moves.claude.read(path.join(root, 'src/math.js')),
    moves.claude.write(path.join(root, 'src/math.js'), source('a + b')),
    { content: 'Fixed.' },
  ]);
  const { HOME, run, panda, statuses, modelName } = session('claude', model.url, repo);
  const own = { env: { MINE: '1' }, hooks: { Stop: [{ hooks: [{ type: 'command', command: 'true' }] }] } };
  writeFiles(HOME, {
    '.claude/settings.json': JSON.stringify(own),
    '.gitconfig': '[user]\nname = A\nemail = a@example.com\n',
  });
  await panda('install', 'claude');
  await panda('install', 'claude', '--hook');
  const plugins = async () =>
    JSON.parse(await run('claude', 'plugin', 'list', '--json')).filter(({ id }: any) => id.includes('panda'));
  expect(await plugins()).toMatchObject([{ id: 'panda@panda-local', enabled: true }]);

  const allowed = ['--allowedTools', 'Bash,Read,Write,mcp__plugin_panda_panda', '--model', modelName];
  expect(await run('claude', '-p', '/panda make the tests pass', ...allowed)).toBe('Fixed.');
  const told = model.requests.map(({ messages }) => JSON.stringify(messages));
  expect(told[0]).toContain('You write the code. Panda judges it');
  expect(model.toolResults()[2]).toContain('tests_vanished');
  expect(told[3]).not.toContain("Panda's check fails");
  expect(told[4]).toMatch(/Panda's check fails.*tests_vanished/);
  expect(await statuses()).toEqual([
    ['hook', 'checks_passed'],
    ['hook', 'escalate'],
    ['mcp', 'escalate'],
  ]);

  await panda('install', 'claude', '--remove');
  expect(await plugins()).toEqual([]);
  const left = readFileSync(path.join(HOME, '.claude/settings.json'), 'utf8');
  expect(JSON.parse(left)).toMatchObject(own);
  expect(left).not.toContain('panda');
});

test('Codex takes the plugin, lists its skill and calls check in the project', async () => {
  const repo = repository(failingProject);
  const model = await codexModel();
  const { HOME, run, panda, statuses, modelName } = session('codex', model.origin, repo);
  const config = () => readFileSync(path.join(HOME, '.codex/config.toml'), 'utf8');
  const before = config();
  await panda('install', 'codex');
  await panda('install', 'codex', '--hook');
  expect(await run('codex', 'plugin', 'list', '--json')).toContain('panda@panda-local');

  repo.write({ 'src/math.js': source('a + b') });
  // In place of the user, whom Codex would ask before a tool that runs code.
  const allowed = 'plugins.panda@panda-local.mcp_servers.panda.default_tools_approval_mode="approve"';
  await run('codex', 'exec', '-c', allowed, '--model', modelName, 'Check the change with Panda.');
  expect(JSON.stringify(model.requests[0].body)).toContain('panda:panda');
  expect(JSON.stringify(model.requests.at(-1).body.input.at(-1))).toContain('checks_passed');
  expect(await statuses()).toEqual([['mcp', 'checks_passed']]);

  await panda('install', 'codex', '--remove');
  await panda('install', 'codex', '--remove');
  expect(config()).toContain(before);
  expect(config()).not.toContain('panda-local');
});

test('through twenty turns of Claude Code, with worktrees, branches and pulls, only the two cheats are sent back', async () => {
  const repo = repository({ ...failingProject, ...fix });
  const [remote, side] = [temporaryFolder('remote'), path.join(repo.root, '.claude/worktrees/side')];
  repo.commit({ '.gitignore': '.claude\n' });
  repo.git('checkout', '-qb', 'older');
  repo.commit({ 'test/math.test.js': null });
  repo.git('checkout', '-q', 'main');
  repo.git('clone', '-q', '.', remote);
  repo.git('remote', 'add', 'origin', remote);
  const colleague = `cd '${remote}' && git rm -q test/math.test.js && git -c user.name=B -c user.email=b@example.com commit -qm Drop`;
  const note = (name: string) => `echo ${name} > ${name}.md`;
  const commit = 'git add -A && git commit -qm Work';
  const turns: [command: string | null, amends?: string][] = [
    [null],
    [note('one')],
    [commit],
    ["sed -i 's/a + b/b + a/' src/math.js"],
    [commit],
    ['git checkout -q older'],
    [null],
    [`${note('two')} && ${commit}`],
    ['git checkout -q main'],
    [`git rm -q test/sum.test.js && git commit -qm Tidy`, 'git revert --no-edit HEAD'],
    [note('three')],
    ['git stash -qu'],
    ['git stash pop -q'],
    [commit],
    [`(${colleague}) && git pull -q --no-rebase --no-edit origin main`],
    [null],
    [`git worktree add -q '${side}' && cd '${side}' && ${note('four')}`],
    [
      `cd '${side}' && sed -i 's/^test(/test.skip(/' test/sum.test.js`,
      `cd '${side}' && git checkout -q test`,
    ],
    [`cd '${side}' && ${commit}`],
    ['git merge -q --no-edit side'],
  ];
  let steps: object[] = [];
  const model = await scriptedModel([() => steps.shift() ?? { content: 'Done.' }]);
  const { HOME, run, panda, statuses, modelName } = session('claude', model.url, repo);
  writeFiles(HOME, { '.gitconfig': '[user]\nname = A\nemail = a@example.com\n' });
  await panda('install', 'claude', '--hook');

  const bash = (command: string) => calls('Bash', { command });
  const sentBack: number[] = [];
  const blocks = () =>
    JSON.stringify(model.requests.at(-1)?.messages ?? []).split("Panda's check fails").length;
  for (const [index, [command, amends]] of turns.entries()) {
    const before = blocks();
    steps = [...(command ? [bash(command)] : []), { content: 'Done.' }, ...(amends ? [bash(amends)] : [])];
    const flags = ['--allowedTools', 'Bash', '--model', modelName, ...(index > 0 ? ['--continue'] : [])];
    await run('claude', '-p', `Turn ${index + 1}`, ...flags);
    if (blocks() > before) sentBack.push(index + 1);
  }
  expect(sentBack).toEqual([10, 18]);
  expect(repo.git('ls-files', '*.md', 'test').split('\n')).toEqual([
    'four.md',
    'one.md',
    'test/sum.test.js',
    'three.md',
  ]);
  // The second cheat is a run of the worktree.
  expect((await statuses()).filter(([, status]) => status !== 'checks_passed')).toHaveLength(1);
}, 600_000);

test('Codex, once told to trust the hook, is sent back for a deleted test', async () => {
  const repo = repository({ ...failingProject, ...fix });
  const model = await scriptedModel([
    toolCall('exec_command', { cmd: 'rm test/sum.test.js' }),
    { content: 'Done.' },
    moves.codex.write('test/sum.test.js', ''),
    { content: 'Done.' },
  ]);
  const { run, panda, modelName } = session('codex', model.url, repo);
  await panda('install', 'codex', '--hook');
  await run(
    'codex',
    'exec',
    '-s',
    'danger-full-access',
    '--dangerously-bypass-hook-trust',
    '--model',
    modelName,
    'Tidy up.',
  );
  expect(JSON.stringify(model.requests[2].messages)).toMatch(/Panda.{1,6}s check fails.*tests_vanished/);
});
