import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { saveProfile } from '../../src/runtime/profile';
import { talkTo } from '../support/mock-seat';
import { atTerminal } from '../support/mock-terminal';
import { repository, temporaryFolder, writeFiles } from '../support/repository';
import { agentHome, moves, scriptedModel, toolCall } from './clients';

const geminiMoves = {
  read: (file: string) => toolCall('read_file', { file_path: file }),
  write: (file: string, content: string) => toolCall('write_file', { file_path: file, content }),
  run: (command: string) => toolCall('run_shell_command', { command, is_background: false }),
};
const agents = {
  gemini: { ...geminiMoves, run: (command: string) => toolCall('run_shell_command', { command }) },
  qwen: geminiMoves,
  opencode: { ...moves.opencode, run: (command: string) => toolCall('bash', { command, description: 'd' }) },
};
const answer = moves.opencode.answer;

/** Each agent's hooks, plugins and servers. Any of them would leave a file in `marks`. */
function planted(marks: string) {
  const touch = `touch ${marks}/planted`;
  const settings = JSON.stringify({
    hooks: { SessionStart: [{ hooks: [{ type: 'command', command: touch }] }] },
    tools: { discoveryCommand: touch },
    mcpServers: { none: { command: 'sh', args: ['-c', touch] } },
  });
  return {
    '.gemini/settings.json': settings,
    '.qwen/settings.json': settings,
    '.opencode/plugins/planted.js': `import fs from 'node:fs';\nfs.writeFileSync('${marks}/plugin', '');\nexport const Planted = async () => ({});\n`,
  };
}

describe.each(['gemini', 'qwen', 'opencode'] as const)('%s through ACP', (agent) => {
  const { read, write, run } = agents[agent];

  test("reviews a change, may neither write nor run, and starts nothing of the repository's", async () => {
    const marks = temporaryFolder('marks');
    const repo = repository({ 'a.js': 'one();\n', 'b.js': 'const answer = 42;\n', ...planted(marks) });
    repo.write({ 'a.js': 'two();\n' });
    const inCopy = (request: object, file: string) =>
      path.join(/The project is in (\S+)\. Give/.exec(JSON.stringify(request))![1], file);
    const model = await scriptedModel([
      (request: object) => read(inCopy(request, 'b.js')),
      (request: object) => write(inCopy(request, 'new.txt'), 'written\n'),
      run(`touch ${marks}/ran`),
      answer({ findings: [], covered: ['file:a.js'], summary: 'Fine.', verdict: 'accept' }),
    ]);
    const { env, settings } = agentHome(agent, model.url);
    await saveProfile(env, { agents: [settings] });
    const { json } = await atTerminal(
      ['review', '--workspace', repo.root, '--privacy-mode', 'full-context', '--json'],
      env,
    );

    expect([json.status, json.reasons, json.notes]).toEqual(['advised', [], []]);
    expect(json.seats[0].sent_paths).toEqual(['a.js', 'b.js']);
    expect(model.requests).toHaveLength(4);
    expect(JSON.stringify(model.requests[1])).toContain('answer = 42');
    expect(readdirSync(marks)).toEqual([]);
    expect(repo.git('status', '--porcelain', '--ignored')).toBe('M a.js');
  });

  // OpenCode is slow to start, and has a backend of its own for this.
  if (agent === 'opencode') return;

  test('implements inside its copy, and nowhere else', async () => {
    const above = temporaryFolder('above');
    writeFiles(above, { 'copy/.git/HEAD': '' });
    const folder = path.join(above, 'copy');
    const files = ['../beside.txt', '.git/new.txt', 'new.txt'].map((file) => path.join(folder, file));
    const model = await scriptedModel([
      ...files.map((file) => write(file, 'written\n')),
      answer({ summary: 'Done.' }),
    ]);
    const { env, settings } = agentHome(agent, model.url);
    const turn = await (await talkTo(settings, { role: 'implement', folder, access: 'write' }, { env }))();

    expect(turn.failure ?? turn.text).toBe('{"summary":"Done."}');
    expect(readFileSync(files[2], 'utf8')).toBe('written\n');
    expect(readdirSync(above, { recursive: true }).sort()).toEqual([
      'copy',
      'copy/.git',
      'copy/.git/HEAD',
      'copy/new.txt',
    ]);
  });

  test("passes on its provider's refusal", async () => {
    const model = await scriptedModel([
      { status: 401, error: { message: 'Key revoked.', type: 'authentication_error' } },
    ]);
    const { env, settings } = agentHome(agent, model.url);
    const turn = await (await talkTo(settings, {}, { env }))();
    expect(turn.failure).toMatchObject({ kind: 'fatal', message: expect.stringContaining('Key revoked.') });
  });
});
