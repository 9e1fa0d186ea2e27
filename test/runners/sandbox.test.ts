import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { folderWith, manifest, realChecks, runCheck, summary } from '../support/checks';
import { pom } from './support/toolchains';

let requests = 0;
const server = createServer((_, response) => response.end(`answer ${++requests}`));
beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => void server.close());

const confined = (ports = []) => ({ confine: { ports } });
const project = (tests: Record<string, string>) =>
  folderWith({
    'package.json': manifest({ test: 'node --test' }),
    'a.test.js': Object.entries(tests)
      .map(
        ([name, body]) =>
          `require('node:test')('${name}', async () => { const fs = require('fs'); ${body} });`,
      )
      .join('\n'),
  });
const write = (...parts) => `fs.writeFileSync(${JSON.stringify(path.join(...parts))}, 'x')`;
const outcomes = (result) => summary(result).map((line) => line.replace('a.test.js > ', ''));

it('is available through bubblewrap', async () => {
  expect(await realChecks().sandbox()).toEqual({ available: true, detail: 'bubblewrap' });
});

it('lets a test write to its copy and to temporary files, but not to the workspace or the home folder', async () => {
  const workspace = folderWith({ 'kept.txt': 'mine' });
  const copy = project({
    copy: write('made.txt'),
    home: write(process.env.HOME, 'made.txt'),
    standIn: `fs.writeFileSync(require('os').homedir() + '/made.txt', fs.readFileSync(process.env.HOME + '/.gitconfig'))`,
    temporary: `fs.writeFileSync(require('os').tmpdir() + '/made.txt', 'x')`,
    workspace: write(workspace, 'made.txt'),
  });
  const result = await runCheck(copy, 'npm test', confined());
  expect(outcomes(result)).toEqual([
    'copy: passed',
    'home: error',
    'standIn: passed',
    'temporary: passed',
    'workspace: error',
  ]);
  expect(existsSync(path.join(copy, 'made.txt'))).toBe(true);
  expect(readdirSync(workspace)).toEqual(['kept.txt']);
  expect(existsSync(path.join(process.env.HOME, 'made.txt'))).toBe(false);

  expect((await runCheck(copy, 'npm test')).exit_code).toBe(0);
});

it('gives a test its own loopback, and a server outside only when its port is allowed', async () => {
  const { port } = server.address() as any;
  const copy = project({
    outside: `await (await fetch('http://127.0.0.1:${port}')).text()`,
    own: `const own = require('http').createServer((_, response) => response.end()).listen(0, '127.0.0.1').unref();
      await require('events').once(own, 'listening'); await fetch('http://127.0.0.1:' + own.address().port)`,
  });
  expect(outcomes(await runCheck(copy, 'node --test', confined()))).toEqual([
    'outside: error',
    'own: passed',
  ]);
  expect(requests).toBe(0);
  expect(outcomes(await runCheck(copy, 'node --test', confined([port])))).toEqual([
    'outside: passed',
    'own: passed',
  ]);
  expect(requests).toBe(1);
});

it('stops a confined command that runs past its time', async () => {
  const result = await runCheck(folderWith({}), 'sleep 200', {
    ...confined(),
    rules: { timeout_seconds: 2 },
  });
  expect(result.fault.code).toBe('check_timeout');
});

it.each([
  ['python3 -m pytest', { 'test_a.py': 'def test_a(tmp_path): (tmp_path / "x").touch()\n' }],
  [
    'go test ./...',
    { 'go.mod': 'module m\n', 'a_test.go': 'package m\nimport "testing"\nfunc TestA(t *testing.T) {}\n' },
  ],
  [
    'cargo test',
    { 'Cargo.toml': '[package]\nname = "m"\nversion = "0.1.0"\n', 'src/lib.rs': '#[test] fn a() {}' },
  ],
  [
    'mvn -B test',
    { 'pom.xml': pom, 'src/test/java/ATest.java': 'class ATest { @org.junit.jupiter.api.Test void a() {} }' },
  ],
])('runs "%s" with its caches', async (command, files) => {
  const result = await runCheck(folderWith(files), command, confined());
  expect(result, result.output).toMatchObject({ exit_code: 0, fault: null, tests: [{ status: 'passed' }] });
});
