// The acp seat against a scripted agent that does what the real ones in test/seats cannot be made to.
import { existsSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { review } from '../../src/engine/steps/review';
import { seatFor, talkTo } from '../support/mock-seat';
import { temporaryFolder, writeFiles } from '../support/repository';
import { stepBench } from '../support/step-bench';

const agent = (script: object, more = {}) => ({
  backend: 'acp',
  scripted: true,
  command: ['node', path.join(import.meta.dirname, '../support/scripted-agent.mjs'), JSON.stringify(script)],
  ...more,
});
const bench = await stepBench({ 'a.js': 'one();\n' }, { 'a.js': 'two();\n' });

async function reviewedBy(script: object, more = {}) {
  const run = bench.run([await seatFor(agent(script, more))], {}, { fresh: true });
  const reviewer = { id: 'a', seat: 'a', axis: null };
  await review(
    { type: 'review', snapshot: bench.snapshot, reviewer, cycle: 1, open: [], checks: null, gate_notes: [] },
    run.context,
  );
  return run.all('review_finished')[0]!.review;
}

test.each([
  ['none', []],
  ['read', ['read a.js']],
  ['write', ['read a.js', 'edit new/b.js']],
] as const)('with the access "%s", an agent is allowed only %j', async (access, allowed) => {
  const above = temporaryFolder('above');
  writeFiles(above, { 'copy/a.js': '', 'beside.js': '' });
  const folder = path.join(above, 'copy');
  symlinkSync(above, path.join(folder, 'up'));
  symlinkSync(path.join(above, 'absent'), path.join(folder, 'dangling'));
  const asks = [
    ...['read a.js', 'read ../beside.js', 'edit new/b.js', 'edit', 'edit .git/config', 'edit up/new.js'],
    ...['edit dangling', 'move a.js ../out.js', 'execute a.js', 'fetch', 'switch_mode'],
  ];
  const script = { asks: asks.map((ask) => ask.split(' ')) };
  const turn = await (await talkTo(agent(script), { folder, access }))();
  expect(JSON.parse(turn.text).summary.split(' ')).toEqual(
    asks.map((ask) => ((allowed as readonly string[]).includes(ask) ? 'allow_once' : 'reject_once')),
  );
});

test('a write without asking voids the review, and reaches no file of the user', async () => {
  expect(await reviewedBy({ writes: 'new.js' })).toMatchObject({
    outcome: 'failed',
    summary: expect.stringContaining('changed its read-only copy (new.js)'),
  });
  expect(existsSync(path.join(bench.repo.root, 'new.js'))).toBe(false);
});

test('what an agent leaves beside the copy is gone before the next one starts', async () => {
  await reviewedBy({ writes: '../settings.json' });
  const left = await bench.workspace.withSeatCopy(bench.snapshot, [], async (folder) =>
    existsSync(path.join(folder, '../settings.json')),
  );
  expect(left.value).toBe(false);
});

test('a command that ran unasked is disclosed', async () => {
  expect(await reviewedBy({ ran: 'npm test' })).toMatchObject({
    outcome: 'accept',
    notes: [expect.stringMatching(/without asking.*npm test/)],
  });
});

test.each([
  [{ signedOut: true }, {}, /not signed in.*api_key_env/],
  [{ crashes: true }, {}, /exited with code 3: Out of memory/],
  [{ hangs: true }, { timeout_seconds: 2 }, /timeout_seconds/],
  [{ stopReason: 'max_tokens' }, {}, /stopped before the end/],
  [{}, { model: 'other' }, /cannot choose the model "other"/],
  [{}, { command: ['node', '-e', '0'] }, /speaks ACP/],
])('%j %j is no review', async (script, settings, message) => {
  expect(await reviewedBy(script, settings)).toMatchObject({
    outcome: 'failed',
    summary: expect.stringMatching(message),
  });
});
