import { expect, it } from 'vitest';
import type { Finding } from '../../../../src/core/findings/finding';
import { falsify } from '../../../../src/engine/steps/falsify';
import { openFinding, scriptedSeat, stepBench } from '../../../support/step-bench';

const bench = await stepBench(
  { 'a.js': 'if (!user) return;\n' },
  { 'a.js': 'if (user === null) return;\nuse(user.name);\n' },
);
const claim = (id: string, seats = ['a']) =>
  openFinding({ id, path: 'a.js', quote: 'use(user.name);', seats });
const confirms = ({ evidence }: { evidence: string[] }) => ({
  claims: evidence.map((id) => ({ id, outcome: 'confirmed', explanation: 'Traced.' })),
});
const author = scriptedSeat([confirms]);

async function checked(seats: ReturnType<typeof scriptedSeat>[], findings: Finding[], terms = {}) {
  const { context, all } = bench.run([author, ...seats], terms);
  await falsify({ type: 'falsify', snapshot: bench.snapshot, findings }, context);
  return all('claim_checked').map(({ finding, check }) => ({ finding, ...check }));
}

it("prefers another family, and asks a claim's own model only when none is left", async () => {
  const twin = scriptedSeat([confirms], { name: 'twin', model: 'router/model-a' });
  const cousin = scriptedSeat([confirms], { name: 'cousin', family: 'a' });
  const stranger = scriptedSeat([confirms], { name: 'stranger' });
  const checks = await checked(
    [twin, cousin, stranger],
    [claim('f1'), claim('f2', ['a', 'stranger']), claim('f3', ['a', 'cousin', 'stranger'])],
  );
  expect([checks[2], checks[0], checks[1]]).toMatchObject([
    {
      finding: 'f3',
      seat: 'a',
      outcome: 'confirmed',
      own_model: true,
      explanation: expect.stringContaining('a fresh call to a'),
    },
    { finding: 'f1', seat: 'stranger', outcome: 'confirmed' },
    { finding: 'f2', seat: 'cousin', outcome: 'confirmed' },
  ]);
  expect([author.requests.length, twin.requests.length]).toEqual([1, 0]);
  expect(stranger.requests[0]?.prompt).toContain('if (user === null) return;');
});

it('lets a fresh call refute one reviewer of its own model, but not several', async () => {
  const anchor = { path: 'a.js', line_start: 1, line_end: 1, quote: 'if (user === null) return;' };
  const denies = ({ evidence }: { evidence: string[] }) => ({
    claims: evidence.map((id) => ({ id, outcome: 'contradicted', explanation: 'Guarded.', anchor })),
  });
  const { context, all } = bench.run([scriptedSeat([denies])]);
  const findings = [claim('f1'), { ...claim('f2'), reviewers: ['a#1', 'a#2'] }];
  await falsify({ type: 'falsify', snapshot: bench.snapshot, findings }, context);
  expect(all('claim_checked').map(({ check }) => check.outcome)).toEqual(['contradicted', 'unverifiable']);
});

it('refutes a claim only with a verified anchor or the scope searched', async () => {
  const anchor = { path: 'a.js', line_start: 1, line_end: 1, quote: 'if (user === null)' };
  const verdicts = [
    { outcome: 'contradicted', anchor },
    { outcome: 'contradicted', anchor: { ...anchor, quote: 'if (!user) return;' } },
    { outcome: 'contradicted' },
    { outcome: 'not_found', searched: ['a.js'] },
    { outcome: 'not_found', searched: [''] },
  ].map((verdict, index) => ({ id: `f${index}`, explanation: 'Looked.', ...verdict }));
  const checks = await checked(
    [scriptedSeat([{ claims: verdicts }], { name: 'b' })],
    verdicts.map(({ id }) => claim(id)),
  );
  expect(checks.map(({ outcome }) => outcome)).toEqual([
    'contradicted',
    'unverifiable',
    'unverifiable',
    'not_found',
    'unverifiable',
  ]);
});

it.each([0, 2])('fails a reply that classifies a claim %i times, within the allowed runs', async (times) => {
  const seat = scriptedSeat(
    [{ claims: Array(times).fill({ id: 'f1', outcome: 'confirmed', explanation: '' }) }],
    { name: 'b' },
  );
  expect(await checked([seat], [claim('f1')], { falsifier: { max_runs_per_evidence: 2 } })).toMatchObject([
    { outcome: 'failed' },
  ]);
  expect(seat.requests).toHaveLength(4);
});
