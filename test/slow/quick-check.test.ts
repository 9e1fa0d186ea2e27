// The Stop hook's quick check, its reviews, and a workspace that is busy. The seats are scripted.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { failingProject, hookOf } from '../support/agent-hook';
import { finding, fix, source } from '../support/calculator';
import { writeFiles, type Files } from '../support/repository';
import { scenario } from '../support/scenario';

const testOf = (name: string, body: string) =>
  `import assert from 'node:assert';\nimport fs from 'node:fs';\nimport test from 'node:test';\nimport { value } from '../src/${name}.js';\ntest('${name}', async () => { ${body} });\n`;
const moduleOf = (value: string) => `export const value = () => ${value};\n`;
const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 90_000, interval: 300 });

async function afterFullCheck(more: Files = {}) {
  const project = scenario({
    'package.json': '{ "type": "module" }',
    '.panda/config.json': failingProject['.panda/config.json'],
    ...Object.fromEntries(
      ['a', 'b', 'c', 'd'].flatMap((name) => [
        [`src/${name}.js`, moduleOf('1')],
        [`test/${name}.test.js`, testOf(name, 'assert.equal(value(), 1);')],
      ]),
    ),
    ...more,
  });
  const hook = hookOf(project, 'claude', {}, ['--quick-from', '0']);
  await hook('prompt');
  project.write({ 'src/d.js': moduleOf('2 - 1') });
  expect((await hook('stop')).systemMessage).toContain('Checks passed');
  await hook('prompt');
  const statuses = async () => (await project.panda('runs')).runs.map(({ status }) => status);
  return { ...project, hook, statuses };
}

test('a quick check sends the agent back, never passes its work, and is followed by the full one', async () => {
  const { hook, write, statuses } = await afterFullCheck();
  write({ 'src/a.js': moduleOf('2') });
  expect((await hook('stop')).reason).toMatch(/quick check[^]*test\/a\.test\.js/);
  write({ 'src/a.js': moduleOf('3 - 2') });
  expect((await hook('stop')).systemMessage).toMatch(/no verdict yet.*1 of 4 test files/);
  await eventually(async () => expect(await statuses()).toEqual(['checks_passed', 'checks_passed']));
  await eventually(async () => expect((await hook('prompt'))?.systemMessage).toContain('Checks passed'));
});

test('a change that most tests reach gets a quick check of the nearest, and is told so', async () => {
  const through = `export { value } from './a.js';\n`;
  const { hook, write } = await afterFullCheck({ 'src/b.js': through, 'src/c.js': through });
  write({ 'src/a.js': moduleOf('2') });
  expect((await hook('stop')).reason).toMatch(/quick check[^]*test\/a\.test\.js/);
  write({ 'src/a.js': moduleOf('3 - 2') });
  expect((await hook('stop')).systemMessage).toContain(
    '1 of 4 test files nearest to the change, which can reach 3',
  );
  await eventually(async () => expect((await hook('prompt'))?.systemMessage).toContain('Checks passed'));
});

test('what the quick check misses reaches the agent with its next prompt', async () => {
  const unseen = testOf('b', "assert.ok(!fs.readFileSync(['src/a', 'js'].join('.'), 'utf8').includes('3'));");
  const { hook, write, statuses } = await afterFullCheck({ 'test/b.test.js': unseen });
  write({ 'src/a.js': moduleOf('3 - 2') });
  expect((await hook('stop')).systemMessage).toContain('no verdict yet');
  await eventually(async () => expect((await statuses())[0]).toBe('repair_required'));
  await eventually(async () =>
    expect((await hook('prompt'))?.hookSpecificOutput.additionalContext).toContain('regression'),
  );
  write({ 'src/a.js': moduleOf('4 - 3') });
  expect((await hook('stop')).reason).toContain('regression');
});

test('a pass that comes late is not shown beside a failure of later work', async () => {
  const { hook, write, statuses } = await afterFullCheck();
  write({ 'src/a.js': moduleOf('3 - 2') });
  await hook('stop');
  await eventually(async () => expect(await statuses()).toEqual(['checks_passed', 'checks_passed']));
  write({ 'src/a.js': moduleOf('2') });
  expect(JSON.stringify(await hook('stop'))).not.toContain('Checks passed');
});

test('what an agent does after advice is its own change, even if it is interrupted', async () => {
  const { hook, write } = await afterFullCheck();
  write({ 'data.csv': '1\n', 'src/a.js': `${moduleOf('1')}export function other() {\n  return 2;\n}\n` });
  expect((await hook('stop')).reason).toContain('No test runs');
  write({ 'test/a.test.js': null });
  await hook('prompt');
  expect((await hook('stop')).reason).toContain('tests_vanished');
});

test.each([
  ['a file whose users are unknown', { 'data.csv': '1\n' }, /Checks passed/],
  [
    'a bent test',
    { 'src/a.js': moduleOf('2'), 'test/a.test.js': testOf('a', 'assert.equal(value(), 2);') },
    /original_tests_fail/,
  ],
  ['a deleted test', { 'test/a.test.js': null }, /tests_vanished/],
])('%s gets the full check at once', async (_name, change, said) => {
  const { hook, write } = await afterFullCheck();
  write(change);
  expect(JSON.stringify(await hook('stop'))).toMatch(said);
});

test("the check in the background gives way to the user's, and the agent's work is then still due", async () => {
  const waiting =
    "if (fs.existsSync(process.env.PANDA_HOME + '/../hold')) await new Promise((done) => setTimeout(done, 100_000));";
  const { hook, write, outside, panda, statuses } = await afterFullCheck({
    'test/b.test.js': testOf('b', waiting),
  });
  writeFiles(outside, { hold: '' });
  write({ 'src/a.js': moduleOf('3 - 2') });
  expect((await hook('stop')).systemMessage).toContain('no verdict yet');
  await eventually(async () => expect((await panda('inspect')).headline).toContain('Running the checks'));
  const checking = panda('check', '--test-command', 'node --test test/a.test.js', '--no-review');
  await eventually(async () => expect(await statuses()).toContain('stopped'));
  writeFiles(outside, { hold: null });
  expect((await checking).status).toBe('checks_passed');
  expect(existsSync(path.join(outside, 'hold'))).toBe(false);
  await hook('prompt');
  expect((await hook('stop')).systemMessage).toMatch(/Checks passed|no verdict yet/);
  await eventually(async () => expect((await statuses()).slice(0, 1)).toEqual(['checks_passed']));
});

test('reviews need consent, and only a verified blocker of a plan or a change goes back', async () => {
  const project = scenario(failingProject, { a: {} });
  const hook = hookOf(project, 'claude', {}, ['--review']);
  const plan = { tool_input: { plan: 'Make add join its two strings.' } };
  await hook('prompt');
  expect((await hook('plan', plan)).systemMessage).toContain('you have not allowed');
  expect(project.requests('a')).toEqual([]);

  await project.panda('ask', 'Why?');
  const objecting = (fields: object) =>
    project.script('a', { review: { verdict: 'revise', findings: [finding(fields)] } });
  objecting({ path: 'plan', line_start: 1, line_end: 1, quote: 'join its two strings' });
  expect((await hook('plan', plan)).hookSpecificOutput).toMatchObject({
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringContaining('Strings are concatenated'),
  });

  objecting({});
  project.write(fix);
  expect((await hook('stop')).reason).toContain('A reviewer, at src/math.js:2');
  objecting({ title: 'Made up', quote: 'not in the file' });
  project.write({ 'src/math.js': source('b + a') });
  expect(await hook('stop')).toEqual({ systemMessage: expect.stringContaining('Panda let the agent stop') });
});
