// The fixtures are real runs with scripted seats. If this fails, mend the code: a fixture is never made again.
import path from 'node:path';
import { expect, test } from 'vitest';
import { decide } from '../../../src/core/decide';
import { readDirectory } from '../../../src/runtime/read-run';
import { buildView } from '../../../src/views/build-view';
import { jsonResult } from '../../../src/views/result';

async function opened(name: string) {
  const run = await readDirectory(path.resolve(import.meta.dirname, '../../fixtures/journal-v1', name));
  const view = buildView(run.state, run);
  // A contract that reads differently has another hash, and has lost its approval.
  expect([run.damage, view.approval.approved]).toEqual([null, true]);
  return { result: jsonResult(view), next: decide(run.state) };
}

test('a finished run of format version 1 keeps its verdict and evidence', async () => {
  const { result, next } = await opened('finished');
  expect(result).toMatchObject({
    status: 'ready',
    cycle: 2,
    checks: [{ command: 'node --test', passed: 2, failed: 0 }],
    cross_check: { state: 'complete', red_to_green: ['test/sum.test.js > adds'] },
    reviews: [{ seat: 'a', outcome: 'accept' }],
    findings: [{ severity: 'minor', path: 'src/add.js', anchored: true }],
    applied: ['src/add.js', 'test/sum.test.js'],
  });
  expect(next).toMatchObject({ type: 'run', steps: [{ type: 'check', request: { place: 'workspace' } }] });
});

test('a waiting run of format version 1 still waits with its candidate', async () => {
  const { result, next } = await opened('waiting');
  expect(result).toMatchObject({
    status: 'awaiting_approval',
    candidate: { standing: 'untried', files: ['src/add.js', 'test/sum.test.js'] },
  });
  expect(next).toMatchObject({ type: 'wait', on: 'apply' });
});
