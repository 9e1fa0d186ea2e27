import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { failingProject } from '../support/agent-hook';
import { fix } from '../support/calculator';
import { repository, temporaryFolder } from '../support/repository';

const manual = readFileSync(path.join(import.meta.dirname, '../../docs/ci.md'), 'utf8');
const workflow = /```yaml\n(.*?)```/s.exec(manual)[1];
const actionlint = process.env.PANDA_TEST_ACTIONLINT;

test.skipIf(!actionlint)('the documented workflow passes actionlint', async () => {
  const lint = (input: string) => execa(actionlint, ['-'], { input, reject: false, cwd: temporaryFolder() });
  expect(await lint(workflow)).toMatchObject({ exitCode: 0, stdout: '' });
  expect((await lint(workflow.replace('runner.temp', 'runner.tmep'))).exitCode).toBe(1);
});

test.skipIf(!actionlint)("the project's own workflow passes actionlint", async () => {
  const own = path.join(import.meta.dirname, '../../.github/workflows/test.yml');
  expect(await execa(actionlint, [own], { reject: false })).toMatchObject({ exitCode: 0, stdout: '' });
});

test("the workflow's check judges a pull request by the rules of its merge base, and a shallow clone is told what to fetch", async () => {
  const origin = repository({ ...failingProject, ...fix });
  origin.git('switch', '-q', '-c', 'change');
  origin.commit({
    'test/sum.test.js': null,
    '.panda/config.json': '{ "accept": { "test_changes": ["*"] } }',
  });
  origin.git('switch', '-q', 'main');
  const BASE = origin.commit({ 'notes.txt': 'The base has moved on.\n' });
  const [cwd, RUNNER_TEMP] = [temporaryFolder('clone'), temporaryFolder('runner')];
  await execa('git', [
    'clone',
    '-q',
    '--depth',
    '1',
    '--branch',
    'change',
    pathToFileURL(origin.root).href,
    cwd,
  ]);

  const script = `panda() { node "$PANDA_TEST_CLI" "$@"; }\n${/run: (panda check .*)/.exec(workflow)[1]}`;
  const step = (ACCEPT = '') =>
    execa('sh', ['-ec', script], { cwd, env: { BASE, ACCEPT, RUNNER_TEMP }, reject: false });
  const shallow = await step();
  expect(shallow).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('shallow clone') });
  await execa(/Run "(git fetch .*?)"/.exec(shallow.stderr)[1], { cwd, shell: true });

  const refused = await step();
  expect(refused.stderr).not.toContain('fetch it');
  expect(refused.stdout).toMatch(/^::error file=test\/sum\.test\.js,title=Panda%3A tests_vanished::/m);
  expect(refused.exitCode).toBe(1);
  expect(readFileSync(path.join(RUNNER_TEMP, 'panda.md'), 'utf8')).toContain('fork point');
  expect((await step('--accept-test-changes')).exitCode).toBe(0);
});
