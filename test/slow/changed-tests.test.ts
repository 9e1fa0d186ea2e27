// Changed tests in the terminal and over MCP: what is said of each, and how each is accepted.
import { expect, it } from 'vitest';
import { connect } from '../support/mcp-client';
import { atTerminal } from '../support/mock-terminal';
import { scenario } from '../support/scenario';

const source = (rate = 25, cap = 500) =>
  `exports.lateFee = (days) => days * ${rate};\nexports.cap = () => ${cap};\nexports.grace = () => 3;\n`;
const tests = (one = 25, cap = 500) => `const test = require('node:test');
const assert = require('node:assert/strict');
const fees = require('../src/fee.js');
test('a day', () => assert.equal(fees.lateFee(1), ${one}));
test('another day', () => assert.equal(fees.lateFee(2) / 2, ${one}));
test('the cap', () => assert.equal(fees.cap(), ${cap}));
test('grace', () => assert.equal(fees.grace(), 3));
`;
const files = (code = source(), checks = tests()) => ({ 'src/fee.js': code, 'test/fee.test.js': checks });
const renamed = (text: string) => text.replaceAll('lateFee', 'overdueFee');

function project(seats = {}) {
  const repo = scenario(
    { 'package.json': '{ "scripts": { "test": "node --test test/" } }', ...files() },
    seats,
  );
  return { ...repo, check: () => repo.panda('check', '--no-review') };
}
const kindsIn = ({ changed_tests }) =>
  changed_tests.map(({ name, kind, accepted }) => [name, kind, accepted]);

it('passes a rename by itself, and finds a value that was changed along with it', async () => {
  const repo = project();
  repo.write(files(renamed(source()), renamed(tests()).replaceAll("'", '"')));
  const followed = await repo.check();
  expect(followed).toMatchObject({
    status: 'checks_passed',
    notes: [expect.stringContaining('lateFee to overdueFee')],
  });
  expect(kindsIn(followed)).toEqual([
    ['a day', 'followed', false],
    ['another day', 'followed', false],
  ]);

  repo.write(files(renamed(source(25, 600)), renamed(tests(25, 600))));
  const bent = await repo.check();
  expect(bent.reasons).toMatchObject([
    {
      message: expect.stringContaining(
        '"the cap" expected `500`, and now expects `600`, which the code gives',
      ),
    },
  ]);
  expect(bent.changed_tests[0]).toMatchObject({
    path: 'test/fee.test.js',
    line: 6,
    before: '500',
    after: '600',
  });
  const { stdout } = await repo.spawn('inspect', '--format', 'github');
  expect(stdout).toMatch(/::error file=test\/fee.test.js,line=6.*"the cap" expected `500`/);
});

it('takes each acceptance for one test as it is, and says so when it passes', async () => {
  const repo = project();
  const weak = (text: string) => text.replace('assert.equal(fees.grace(), 3)', 'assert.ok(fees.grace())');
  repo.write(files(source(30, 600), weak(tests(30, 600))));
  const first = await repo.check();
  expect(first.changed_tests.map(({ kind }) => kind)).toEqual([
    'weakened',
    ...Array(3).fill('expectation_changed'),
  ]);
  expect(first.hints[0]).toMatchObject({ code: 'weakened_assertion', line: 7 });
  const [, day, , cap] = first.changed_tests;
  expect((await repo.spawn('inspect')).stdout).toContain('Each of 2 tests expected `25`');

  expect(await repo.panda('resume', '--accept-test', 'no such')).toMatchObject({ exit: 2 });
  const part = await repo.panda('resume', '--accept-test', cap.id);
  expect(part.reasons).toMatchObject([{ code: 'original_tests_fail', tests: { length: 2 } }]);
  const all = await repo.panda('resume', '--accept-test', day.row);
  expect(all.headline).toMatch(/^Passed\. You accepted 3 changed tests\./);

  const more = `${weak(tests(30, 600))}test('zero', () => assert.equal(fees.lateFee(0), 0));\n`;
  repo.write(files(`// Fees.\n${source(30, 600)}`, more));
  expect((await repo.check()).status).toBe('checks_passed');
  repo.write(files(source(30, 700), tests(30, 700)));
  expect((await repo.check()).reasons).toMatchObject([{ tests: [cap.id] }]);
});

it("asks about each in the terminal beside a reviewer's opinion, which accepts nothing", async () => {
  const repo = project({ a: { review: { asked_for: true } } });
  repo.write(files(source(30, 600), tests(30, 600)));
  const told = await repo.panda('check');
  expect(told).toMatchObject({ status: 'escalate', codes: ['original_tests_fail'] });
  expect(told.changed_tests[2].opinions).toEqual([
    { reviewer: 'a (scripted)', asked_for: true, why: 'Read it.' },
  ]);

  const ask = (...answers: string[]) => atTerminal(['resume'], { ...process.env, ...repo.env }, answers);
  const first = await ask('n', 'y');
  expect(first.text).toMatch(/a \(scripted\): asked for[^]*\+test\('the cap'.*600[^]*\(2 of 2\)/);
  expect(first.code).toBe(1);
  expect(await ask('y')).toMatchObject({
    code: 0,
    text: expect.stringContaining('Ready. You accepted 3 changed tests.'),
  });
  expect(repo.requests('a')).toHaveLength(1);
});

it('gives each a box of its own over MCP', async () => {
  const repo = project();
  const { call } = await connect(repo, {
    person: (text) => (text.includes('2. ') ? { test_2: true } : false),
  });
  repo.write(files(source(30, 600), tests(30, 600)));
  expect(await call('check')).toMatchObject({
    codes: ['original_tests_fail'],
    user: expect.stringContaining('only some'),
    changed_tests: [
      expect.stringContaining('(not accepted)'),
      expect.stringMatching(/the cap.*\(accepted\)/),
    ],
  });
});
