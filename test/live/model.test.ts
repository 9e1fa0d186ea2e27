import path from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { loadProfile, saveProfile } from '../../src/runtime/profile';
import { repository, temporaryFolder, writeFiles } from '../support/repository';
import { startLlamaServer } from './llama-server';

const build = temporaryFolder('build');
let server: Awaited<ReturnType<typeof startLlamaServer>> | undefined;

async function panda(cwd: string, ...args: string[]) {
  const { stdout, exitCode } = await execa('node', [path.join(build, 'dist/panda.js'), ...args, '--json'], {
    cwd,
    reject: false,
  });
  const result = JSON.parse(stdout);
  const { status, reasons, usage, diagnoses } = result;
  console.log(`panda ${args[0]}:`, JSON.stringify({ exitCode, status, reasons, usage, diagnoses }));
  return { exitCode, ...result };
}

const testOf = (a: number, b: number, larger: number) =>
  `require('node:test').test('max of ${a} and ${b}', () => require('node:assert').equal(require('./max').max(${a}, ${b}), ${larger}));\n`;
const buggyProject = () =>
  repository({
    'package.json': '{"scripts":{"test":"node --test"}}',
    'max.js': 'exports.max = (a, b) => a;\n',
    'max.test.js': testOf(2, 1, 2),
  });
const consent = ['--privacy-mode', 'full-context'];

beforeAll(async () => {
  server = await startLlamaServer();
  writeFiles(build, { 'package.json': '{"type":"module"}' });
  await execa('node', ['esbuild.mjs', '--cli', '--outdir', path.join(build, 'dist')]);
  await panda(build, 'setup', '--server', server.origin, '--yes');
  // A small model rambles, and one thread is slow.
  const agents = (await loadProfile(process.env)).agents.map((seat) => ({ ...seat, max_output_tokens: 100 }));
  await saveProfile(process.env, { agents, implementer: agents[0] });
});
afterAll(() => server?.stop());

test('set-up recognises the server, and the doctor gets a well-formed answer from it', async () => {
  expect((await loadProfile(process.env)).agents).toMatchObject([{ preset: 'llamacpp' }]);
  expect(await panda(buggyProject().root, 'doctor')).toMatchObject({ exitCode: 0, status: 'ok' });
});

test("a good fix is ready only with the model's valid acceptance, and otherwise escalates", async () => {
  const repo = buggyProject();
  repo.write({
    'max.js': 'exports.max = (a, b) => (a > b ? a : b);\n',
    'max.test.js': testOf(2, 1, 2) + testOf(1, 2, 2),
  });
  const result = await panda(repo.root, 'check', '--kind', 'fix', ...consent);
  expect(result.usage.output_tokens).toBeGreaterThan(0);
  const accepted = result.reviews[0].outcome === 'accept';
  expect(accepted ? ['ready', 'escalate'] : ['escalate']).toContain(result.status);
});

test('a change that the model writes is either right, or leaves the workspace alone', async () => {
  const repo = buggyProject();
  const task = 'Fix max in max.js: it must return the larger argument. Add a test.';
  const result = await panda(repo.root, 'run', '--task', task, '--max-iterations', '1', '--yes', ...consent);
  expect(result.usage.output_tokens).toBeGreaterThan(0);
  if (result.status === 'ready') {
    expect((await execa('node', ['-p', "require('./max').max(1, 2)"], { cwd: repo.root })).stdout).toBe('2');
  } else {
    expect(['escalate', 'repair_required']).toContain(result.status);
    expect(repo.git('status', '--porcelain')).toBe('');
  }
});
