import { expect, test } from 'vitest';
import { review } from '../../../../src/engine/steps/review';
import type { Files } from '../../../support/repository';
import { madeUpToken, reviewing, scriptedSeat, stepBench } from '../../../support/step-bench';

/** What follows the diff in the prompt, and the labels of its excerpts. */
async function related(base: Files, change: Files, { terms = {}, promptLimit = 200_000 } = {}) {
  const bench = await stepBench(base, change);
  const seat = scriptedSeat([reviewing()], { promptLimit });
  const run = bench.run([seat], terms);
  const reviewer = { id: 'a', seat: 'a', axis: null };
  await review(
    { type: 'review', snapshot: bench.snapshot, reviewer, cycle: 1, open: [], checks: null, gate_notes: [] },
    run.context,
  );
  const [, text = ''] = seat.requests[0]!.prompt.split('## Around the change');
  const labels = [...text.matchAll(/name="([^"]+)"/g)].map(([, label]) => label);
  return { text, labels, sent: run.all('seat_called')[0]!.call.sent_paths, requests: seat.requests };
}

const padding = (line: string) => `${line}\n`.repeat(12);
const fee = (rate: number, name = 'fee') =>
  `export function ${name}(days) {\n${padding('  // A line.')}  return days * ${rate};\n}\n`;

test.each([
  ['js', fee(1), 'export const total = (loans) =>\n  loans.map((loan) => fees.fee(loan));\n', '// fee\n'],
  [
    'py',
    `def fee(days):\n${padding('    # A line.')}    return days * 1;\n    pass\n`,
    'def total(loan):\n    return fees.fee(loan)\n',
    '# fee\n',
  ],
  [
    'go',
    `func fee(days int) int {\n${padding('\t// A line.')}\treturn days * 1;\n}\n`,
    'func total(n int) int {\n\treturn l.fee(n) }\n',
    '// fee\n',
  ],
  [
    'rs',
    `fn fee(days: u32) -> u32 {\n${padding('    // A line.')}    return days * 1;\n}\n`,
    'fn total(n: u32) -> u32 {\n    fees::fee(n) }\n',
    '// fee\n',
  ],
  [
    'java',
    `class A { int fee(int days) {\n${padding('  // A line.')}  return days * 1;\n} }\n`,
    'class B { int total(int n) {\n  return a.fee(n); } }\n',
    '// fee\n',
  ],
])(
  'a reviewer gets the whole changed function and its caller, in %s',
  async (ending, source, caller, mention) => {
    const { labels, sent } = await related(
      { [`a.${ending}`]: source, [`b.${ending}`]: caller, [`c.${ending}`]: mention },
      { [`a.${ending}`]: source.replace('* 1', '* 2') },
    );
    expect(labels).toEqual([
      `a.${ending}, lines 1-15: fee`,
      `b.${ending}, lines 1-2: total, a caller of fee`,
    ]);
    expect(sent).toEqual([`a.${ending}`, `b.${ending}`]);
  },
);

const calling = 'function total() {\n  return fee(1);\n}\n';

test('what still calls a renamed function is shown, and a test or a namesake is not', async () => {
  const tested = "test('fee', () => {\n  fee(1);\n});\n";
  const renamed = await related(
    { 'a.js': fee(1), 'b.js': calling, 'a.test.js': tested },
    { 'a.js': fee(1, 'charge') },
  );
  expect(renamed.labels).toEqual(['a.js, lines 1-15: charge', 'b.js, lines 1-3: total, a caller of fee']);
  const namesake = await related({ 'a.js': fee(1), 'b.js': fee(3) + calling }, { 'a.js': fee(2) });
  expect(namesake.labels).toEqual(['a.js, lines 1-15: fee']);
});

test('a plain name counts in another folder only where its module is imported', async () => {
  const { labels } = await related(
    {
      'lib/fees.js': fee(1),
      'app/b.js': `import { fee } from '../lib/fees.js';\n${calling}`,
      'app/c.js': calling,
    },
    { 'lib/fees.js': fee(2) },
  );
  expect(labels).toEqual(['app/b.js, lines 2-4: total, a caller of fee', 'lib/fees.js, lines 1-15: fee']);
});

test('no excluded file and no secret goes along', async () => {
  const secret = madeUpToken();
  const { text, labels } = await related(
    { 'a.js': fee(1), 'b.js': calling.replace('1', `'${secret}'`), 'private/c.js': calling },
    { 'a.js': fee(2) },
    { terms: { excluded_paths: ['private/'] } },
  );
  expect(labels).toHaveLength(2);
  expect(text).not.toContain(secret);
});

test('it takes only the room that the diff leaves, and says what it left out', async () => {
  const wide = calling.replace('{\n', `{\n${padding(`  // ${'word '.repeat(100)}`)}`);
  const { labels, requests } = await related(
    { 'a.js': fee(1), 'b.js': wide },
    { 'a.js': fee(2) },
    { promptLimit: 10_000 },
  );
  expect([labels, requests.length]).toEqual([['a.js, lines 1-15: fee', 'left out for lack of room'], 1]);
});
