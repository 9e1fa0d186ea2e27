import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { build } from 'esbuild';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { programTextForEsbuild } from '../../../scripts/program-text.mjs';
import { runProcess } from '../../../src/system/process';

let cwd;
beforeEach(() => void (cwd = mkdtempSync(path.join(tmpdir(), 'panda-process-'))));
afterEach(() => rmSync(cwd, { recursive: true, force: true }));

const node = (source) => [process.execPath, '-e', source];
const run = (command, options = {}) =>
  runProcess({
    command,
    cwd,
    env: { PATH: process.env.PATH },
    deadline: Date.now() + 100_000,
    signal: new AbortController().signal,
    ...options,
  });
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 25 });

describe('runProcess', () => {
  it('gives the exit code and both streams of a shell command', async () => {
    const result = await run('echo out&& echo err 1>&2&& exit 3');
    expect(result).toMatchObject({ exitCode: 3, timedOut: false, truncated: false, spawnError: null });
    expect([result.stdout.trim(), result.stderr.trim()]).toEqual(['out', 'err']);
    expect(result.output).toContain('err');
  });

  it('closes stdin unless there is input, and passes only the given environment', async () => {
    const echo = node(`console.log(fs.readFileSync(0, 'utf8') + '|' + process.env.VITEST)`);
    expect((await run(echo)).stdout).toBe('|undefined\n');
    expect((await run(echo, { input: 'é' })).stdout).toBe('é|undefined\n');
  });

  it('survives a program that does not read its input', async () => {
    expect((await run(node(''), { input: 'x'.repeat(5e6) })).exitCode).toBe(0);
  });

  it('names a program or folder that does not exist', async () => {
    expect(await run(['panda-absent'])).toMatchObject({
      exitCode: null,
      spawnError: expect.stringContaining('panda-absent'),
    });
    expect((await run('echo', { cwd: path.join(cwd, 'gone') })).spawnError).toContain('gone');
  });

  it('reports whole lines, and stops when their reader throws', async () => {
    const lines = [];
    await run(node(`process.stdout.write('a\\r\\n\\nb')`), { onLine: (line) => lines.push(line) });
    expect(lines).toEqual(['a', '', 'b']);
    const onLine = () => {
      throw new Error('enough');
    };
    await expect(run(node(`console.log(1); setInterval(() => {}, 99)`), { onLine })).rejects.toThrow(
      'enough',
    );
  });

  it('keeps the start, the end and the failure of more than 100 MB of output', async () => {
    const result = await run(
      node(`const noise = ('.'.repeat(99) + '\\n').repeat(10000);
        (async () => { console.log('first');
          for (let i = 0; i < 110; i++) {
            if (i === 50) console.log('AssertionError: 1 is not 2\\n  at sum.js:3');
            await new Promise((done) => process.stdout.write(noise, done));
          }
          console.log('last'); })()`),
      { limit: 100_000 },
    );
    expect(result).toMatchObject({ exitCode: 0, truncated: true });
    expect(result.output).toMatch(/^first\n[^]*AssertionError: 1 is not 2\n {2}at sum.js:3[^]*last\n$/);
    expect(Math.max(result.output.length, result.stdout.length)).toBeLessThan(101_000);
  });
});

describe.skipIf(process.platform === 'win32')('descendants', () => {
  /** Starts two children that ignore SIGTERM and hold the pipes; one leaves for a session of its own. */
  const family = (then) =>
    node(`const stubborn = "process.on('SIGTERM', () => {}); process.send(1); setTimeout(() => {}, 120000)";
      const children = [false, true].map((detached) =>
        child_process.spawn(process.execPath, ['-e', stubborn], { detached, stdio: [0, 1, 2, 'ipc'] }));
      Promise.all(children.map((child) => events.once(child, 'message'))).then(() => {
        fs.writeFileSync('new', JSON.stringify(children.map((child) => child.pid)));
        fs.renameSync('new', 'pids');
        ${then} })`);
  const started = () => eventually(() => expect(existsSync(path.join(cwd, 'pids'))).toBe(true));
  const stateOf = (pid) =>
    process.platform === 'linux'
      ? existsSync(`/proc/${pid}`) && /\) (\w)/.exec(readFileSync(`/proc/${pid}/stat`, 'utf8'))[1]
      : spawnSync('/bin/ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim()[0];
  const survivors = () =>
    JSON.parse(readFileSync(path.join(cwd, 'pids'), 'utf8')).filter((pid) => (stateOf(pid) || 'Z') !== 'Z');

  it('do not outlive a normal exit, nor hang it by holding the pipe', async () => {
    expect(await run(family('process.exit(0)'))).toMatchObject({ exitCode: 0, timedOut: false });
    expect(survivors()).toEqual([]);
  });

  it('do not outlive a stop, which rejects with its reason', async () => {
    const stop = new AbortController();
    const running = run(family(''), { signal: stop.signal });
    await started();
    expect(survivors()).toHaveLength(2);
    stop.abort(new Error('stopped'));
    await expect(running).rejects.toThrow('stopped');
    expect(survivors()).toEqual([]);
  });

  it('do not outlive a timeout', async () => {
    const result = await run(`trap '' TERM; sleep 120 & echo "[$!]" > pids; wait`, {
      deadline: Date.now() + 1500,
    });
    expect(result).toMatchObject({ exitCode: null, timedOut: true });
    expect(survivors()).toEqual([]);
  });

  it('do not outlive a bundled Panda that is killed outright', async () => {
    const { outputFiles } = await build({
      stdin: {
        contents: `import { runProcess } from './src/system/process';
          await runProcess({ command: ${JSON.stringify(family(''))}, cwd: '.', env: {}, deadline: Infinity,
            signal: new AbortController().signal });`,
        resolveDir: path.resolve(import.meta.dirname, '../../..'),
      },
      plugins: [programTextForEsbuild],
      banner: {
        js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
      },
      ...{ bundle: true, minify: true, write: false, platform: 'node', format: 'esm' },
    });
    writeFileSync(path.join(cwd, 'host.mjs'), outputFiles[0].text);
    const host = spawn(process.execPath, ['host.mjs'], { cwd, stdio: 'ignore' });
    await started();
    expect(survivors()).toHaveLength(2);
    host.kill('SIGKILL');
    await eventually(() => expect(survivors()).toEqual([]));
  });
});
