import { expect, it } from 'vitest';
import { research } from '../../../../src/engine/steps/research';
import { type Script, scriptedSeat, stepBench } from '../../../support/step-bench';

const files = { 'src/add.js': '// The sum.\nexport const add = (a, b) => a - b;\n' };
const bench = await stepBench(files);
const anchor = {
  path: 'src/add.js',
  line_start: 9,
  line_end: 9,
  quote: 'add = (a, b) => a - b',
  why: 'The fault.',
};
const dangling = { ...anchor, quote: 'function plus()' };
const reply = (anchors: object[], acceptance_criteria = ['add(1, 2) is 3']) => ({
  kind: 'fix',
  acceptance_criteria,
  anchors,
});

async function researched(script: Script[], on = bench, terms = {}) {
  const seat = scriptedSeat(script);
  const { context } = on.run([seat], { write: { first_draft: true }, ...terms });
  await research({ type: 'research' }, context);
  return { ...context.state.brief!, prompts: seat.requests.map(({ prompt }) => prompt) };
}

it('sends dangling anchors back and keeps the verified ones', async () => {
  const brief = await researched([reply([dangling]), reply([anchor])]);
  expect(brief).toMatchObject({
    kind: 'fix',
    dangling: 0,
    failure: null,
    anchors: [{ line_start: 2, why: 'The fault.' }],
  });
  expect(brief.prompts).toEqual([
    expect.stringContaining('a - b'),
    expect.stringContaining('the quote is not in src/add.js'),
  ]);
});

it('tries three times in all, and counts what still dangles', async () => {
  const brief = await researched([reply([anchor, dangling])]);
  expect([brief.prompts.length, brief.anchors.length, brief.dangling, brief.failure]).toEqual([
    3,
    1,
    1,
    null,
  ]);
});

it.each([
  [reply([dangling]), /no verified anchor in 3 tries/],
  [reply([anchor], [' ']), /no acceptance criterion/],
  ['I cannot help.', /no usable reply/],
])('fails a brief that nothing can be written from', async (line, failure) => {
  expect((await researched([line])).failure).toMatch(failure);
});

it('gives one piece of advice when the seat itself fails twice', async () => {
  const failure = { kind: 'unusable', message: 'Seat "a" gave an empty reply. Try again.' };
  expect((await researched([{ failure }])).failure).toBe(
    `a gave no usable reply in two tries: ${failure.message}`,
  );
});

it('needs only criteria in a project that has no code yet', async () => {
  const empty = await stepBench({ 'README.md': 'New.', 'package.json': '{}' });
  expect((await researched([reply([])], empty)).failure).toBeNull();
});

it('asks nobody under advisory-summary', async () => {
  expect(await researched([reply([anchor])], bench, { privacy_mode: 'advisory-summary' })).toMatchObject({
    prompts: [],
    failure: expect.stringContaining('full-context'),
  });
});

it('has a prompt that does not grow with the repository', async () => {
  const sizeWith = async (amount: number) => {
    const more = Array.from({ length: amount }, (_, index) => [
      `part${1000 + index}.js`,
      'export const sum = add(1, 2);\n',
    ]);
    return (await researched([reply([anchor])], await stepBench({ ...files, ...Object.fromEntries(more) })))
      .prompts[0]!.length;
  };
  expect((await sizeWith(600)) - (await sizeWith(60))).toBeLessThan(100);
});

it('spends none of its prompt on a minified bundle', async () => {
  const code = 'export function add(a, b) {\n  return a - b;\n}\n';
  const bundled = await stepBench({
    'src/add.js': code,
    'dist/add.js': 'function add(a,b){return a-b};'.repeat(200),
  });
  const [prompt] = (await researched([reply([anchor])], bundled)).prompts;
  expect([prompt.includes('src/add.js'), prompt.includes('return a-b')]).toEqual([true, false]);
});
