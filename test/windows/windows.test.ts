// What needs no git, in Node for Windows: under Wine, or on Windows itself.
import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { temporaryFolder, writeFiles } from '../support/repository';

const isNative = process.platform === 'win32';
const spelled = (file: string) => (isNative ? file : `Z:${file.replaceAll('/', '\\')}`);

/** Runs the body of an async function there, in a folder with a space in its name, and returns its result. */
function onWindows(body: string, files: Record<string, string> = {}) {
  const folder = temporaryFolder('Jo Do');
  const cli = process.env.PANDA_TEST_CLI;
  const prelude = `
    const fs = require('fs'), path = require('path'), { spawn } = require('child_process'), { once } = require('events');
    const [cli, parts, here] = ${JSON.stringify([cli, path.join(path.dirname(cli), 'parts.cjs'), folder].map(spelled))};
    const panda = require(parts);
    const env = { SystemRoot: process.env.SystemRoot, ComSpec: process.env.ComSpec, PATHEXT: '.COM;.EXE;.BAT;.CMD', USERPROFILE: here,
      Path: [here, path.dirname(process.execPath), process.env.SystemRoot + '\\\\System32'].join(';') };
    const run = (command, more) => panda.runProcess({ command, cwd: here, env, deadline: Date.now() + 60000, signal: new AbortController().signal, ...more });
    const pause = (ms) => new Promise((done) => setTimeout(done, ms));`;
  writeFiles(folder, {
    ...files,
    'main.cjs': `${prelude}\n(async () => { ${body} })().then((result) => { fs.writeFileSync('result', JSON.stringify(result)); process.exit(); });`,
  });
  // Node cannot write to a Unix pipe under Wine.
  const log = openSync(path.join(folder, 'log'), 'w+');
  const [program, ...args] = isNative ? [process.execPath] : ['wine', process.env.PANDA_TEST_NODE_EXE];
  const { status } = spawnSync(program, [...args, 'main.cjs'], { cwd: folder, stdio: [log, log, log] });
  closeSync(log);
  if (status !== 0) throw new Error(readFileSync(path.join(folder, 'log'), 'utf8'));
  return JSON.parse(readFileSync(path.join(folder, 'result'), 'utf8'));
}

test('a workspace has one state folder however its path is spelled, and git is never taken from the current folder', () => {
  const found = onWindows(
    `return {
      homes: ['c:\\\\Work\\\\app', 'C:\\\\work\\\\App'].map((root) => path.relative(here, panda.workspaceHome(env, root))),
      inside: [panda.pathInside('C:\\\\a', 'c:\\\\a\\\\b\\\\c'), panda.pathInside('C:\\\\a', 'D:\\\\a')],
      git: panda.trustedProgram('git', { Path: '.;C:\\\\tools' }),
    };`,
    { 'git.exe': '' },
  );
  expect(found.homes[0]).toMatch(/^AppData\\Local\\panda\\workspaces\\app-/);
  expect(found).toEqual({
    homes: [found.homes[0], found.homes[0]],
    inside: ['b/c', null],
    git: 'C:\\tools\\git.exe',
  });
});

test('a .cmd shim is found and gets its arguments whole, and a check goes through cmd with its exit code', () => {
  const words = ['two words', 'C:\\a b\\c', 'é', '--flag=1'];
  const found = onWindows(
    `const { path: shim } = await panda.findExecutable('tool', env);
     const [direct, line] = [await run([shim, ...${JSON.stringify(words)}]), await run('tool "a b" && exit 3')];
     return [direct.stdout, line.stdout, line.exitCode];`,
    {
      'tool.cmd': '@node "%~dp0tool.cjs" %*\r\n',
      'tool.cjs': 'console.log(JSON.stringify(process.argv.slice(2)))',
    },
  );
  expect([JSON.parse(found[0]), JSON.parse(found[1]), found[2]]).toEqual([words, ['a b'], 3]);
});

// Wine's taskkill cannot walk a tree, so there only Node's own hold on its children is seen.
const starters = [['node', 'parent.cjs'], ...(isNative ? ['node parent.cjs'] : [])];

test.for(starters.map((command) => ({ command })))(
  'a check that is stopped takes its descendants with it: $command',
  ({ command }) => {
    const found = onWindows(
      `const stop = new AbortController();
     const running = run(${JSON.stringify(command)}, { signal: stop.signal }).catch(() => 'stopped');
     while (!fs.existsSync('beats')) await pause(100);
     stop.abort();
     await running;
     await pause(500);
     const before = fs.readFileSync('beats', 'utf8');
     await pause(1000);
     return before === fs.readFileSync('beats', 'utf8');`,
      {
        'parent.cjs': "require('child_process').spawn(process.execPath, ['beat.cjs']);",
        'beat.cjs':
          "setInterval(() => require('fs').appendFileSync('beats', '.'), 100); setTimeout(process.exit, 30000);",
      },
    );
    expect(found).toBe(true);
  },
);

test('a lock is held while its process lives, and not by a later process with the same id', () => {
  const found = onWindows(`
    const holder = spawn(process.execPath, ['-e', 'require(process.argv[1]).takeLock("lock", "theirs").then(() => { console.log("held"); setTimeout(() => {}, 60000); })', parts]);
    await once(holder.stdout, 'data');
    const refused = await panda.takeLock('lock', 'mine');
    holder.kill();
    await once(holder, 'exit');
    const [claim] = fs.readdirSync('lock');
    fs.renameSync(path.join('lock', claim), path.join('lock', claim.replace(/^\\d+/, process.pid)));
    return [refused.holder?.label, 'release' in (await panda.takeLock('lock', 'mine'))];`);
  expect(found).toEqual(['theirs', true]);
});

test("Cursor's server and hook start from a home with a space, and the hook reads Cursor's input", () => {
  const found = onWindows(`
    await run([process.execPath, cli, 'install', 'cursor', '--hook']);
    const read = (name) => JSON.parse(fs.readFileSync(path.join('.cursor', name), 'utf8'));
    const { command, args } = read('mcp.json').mcpServers.panda;
    const server = await run([command, ...args.slice(0, args.indexOf('mcp')), '--version', 'a b']);
    const root = '/' + here.replaceAll('\\\\', '/').replace(/^./, (drive) => drive.toLowerCase());
    const input = '\\ufeff\\ufeff' + JSON.stringify({ conversation_id: 'one', workspace_roots: [root] });
    return [server.output.trim(), (await run(read('hooks.json').hooks.stop[0].command, { input })).output];`);
  expect(found).toEqual([version, expect.stringContaining('Git was not found')]);
});
