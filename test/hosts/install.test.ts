import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { homeWithClients } from '../support/mock-clients';
import { temporaryFolder, writeFiles } from '../support/repository';

function home(files: Record<string, string>, env = { HOME: temporaryFolder("user's home") }) {
  writeFiles(env.HOME, files);
  const install = (args: string[], cli = process.env.PANDA_TEST_CLI) =>
    execa(process.execPath, [cli, 'install', ...args], {
      env: { ...env, USERPROFILE: env.HOME },
      reject: false,
    });
  const at = (name: string) => path.join(env.HOME, name);
  return { install, at, read: (name: string) => readFileSync(at(name), 'utf8') };
}

test("Cursor's other settings survive an install, a second one and the removal, and the plugin outlives its source", async () => {
  const files = {
    '.cursor/mcp.json':
      '{\n  // Mine.\n  "mcpServers": {\n    "mine": {\n      "command": "mine"\n    }\n  }\n}\n',
    '.cursor/hooks.json': `${JSON.stringify({ version: 1, hooks: { stop: [{ command: 'chime' }] } }, null, 4)}\n`,
  };
  const { install, at, read } = home(files);
  const both = () => Object.fromEntries(Object.keys(files).map((name) => [name, read(name)]));
  const extension = temporaryFolder('extension');
  cpSync(path.dirname(path.dirname(process.env.PANDA_TEST_CLI)), extension, { recursive: true });
  expect((await install(['cursor', '--hook'], path.join(extension, 'dist/panda.js'))).exitCode).toBe(0);
  rmSync(extension, { recursive: true });

  const { command, args } = parse(read('.cursor/mcp.json')).mcpServers.panda;
  const withoutNode = { extendEnv: false, env: { PATH: '' } };
  expect(
    (await execa(command, [...args.slice(0, args.indexOf('mcp')), '--version'], withoutNode)).stdout,
  ).toBe(version);
  const [own, added] = parse(read('.cursor/hooks.json')).hooks.stop;
  expect(own).toEqual({ command: 'chime' });
  const input = JSON.stringify({ conversation_id: 'one', workspace_roots: [at('gone')] });
  expect((await execa(added.command, { shell: true, input })).stderr).toContain(
    'Panda could not check this work',
  );
  expect(read('.cursor/skills/panda/SKILL.md')).toMatch(/^---\nname: panda\n/);

  const installed = both();
  await install(['cursor', '--hook']);
  expect(both()).toEqual(installed);
  await install(['cursor', '--remove']);
  expect(both()).toEqual(files);
  expect(existsSync(at('.cursor/skills/panda'))).toBe(false);
  expect(existsSync(command)).toBe(false);
});

test("a damaged settings file or the user's own skill is refused and left alone", async () => {
  const { install, at, read } = home({
    '.cursor/hooks.json': '{ "hooks": ',
    '.cursor/skills/panda/SKILL.md': 'Mine',
  });
  expect(await install(['cursor'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('hooks.json is not valid'),
  });
  const legacy = Buffer.from('{ "hooks": { "stop": [{ "command": "caf\xe9" }] } }', 'latin1');
  writeFileSync(at('.cursor/hooks.json'), legacy);
  expect(await install(['cursor', '--hook'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('hooks.json is not UTF-8'),
  });
  writeFileSync(at('.cursor/hooks.json'), '{}');
  expect(await install(['cursor'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("not Panda's own"),
  });
  expect(read('.cursor/skills/panda/SKILL.md')).toBe('Mine');
  expect(existsSync(at('.cursor/mcp.json'))).toBe(false);
});

test('a client that is missing or refuses is named, with what it said', async () => {
  const { install } = home(
    {},
    homeWithClients({ codex: 'console.error("unknown command plugin"); process.exit(2);' }),
  );
  expect(await install(['claude'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('"claude" command was not found'),
  });
  expect(await install(['codex'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('unknown command plugin'),
  });
});

test('with no host, each agent that is present gets the hook, and one that refuses does not hold up the rest', async () => {
  expect(await home({}).install([])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('panda install git'),
  });
  const clients = homeWithClients({ claude: '', codex: 'console.error("too old"); process.exit(2);' });
  const { install, read } = home({ '.cursor/hooks.json': '{}' }, clients);
  const { stdout, stderr, exitCode } = await install(['--review', '--json']);
  expect(stderr).toMatch(/Found Claude Code, Codex, Cursor[^]*runs the project's tests/);
  expect([exitCode, JSON.parse(stdout).hosts]).toEqual([2, ['claude', 'cursor']]);
  expect(stdout).toMatch(/Codex: .*too old/);
  expect(read('.cursor/hooks.json')).toContain('hook cursor stop --review');
  await install(['--remove']);
  expect(read('.cursor/hooks.json')).not.toContain('panda');
});
