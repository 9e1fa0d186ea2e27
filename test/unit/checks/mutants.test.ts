import { expect, it } from 'vitest';
import { changeOf } from '../../support/changes';
import { realChecks } from '../../support/checks';

it('mutates only the changed lines, in the words of each language', async () => {
  const { request, split } = await changeOf(
    { 'a.py': 'def a(n):\n    n = n * 2\n' },
    {
      'a.py':
        'def a(n):\n    n = n * 2\n    if n not in SEEN and n > 3:\n        keep(n)\n    print(n)\n    return "a" + n\n',
      'b.ts': 'export function b(n: 1 | 2): boolean {\n  return n === N || true;\n}\n',
      'c.go': 'package c\n\nfunc C(n int) {\n\tif n <= max {\n\t\tsend(n)\n\t}\n}\n',
      'src/d.rs': 'fn d(n: (u32,)) -> u32 {\n    n.0 + 400\n}\n',
    },
  );
  const { watched, marked } = await realChecks().changedLines(request, split);
  const found = await Promise.all([...watched, ...marked].map((file) => realChecks().mutants(file)));
  expect(
    found.map((mutants) =>
      mutants.sort((a, b) => a.rank - b.rank).map(({ before, after }) => `${before} → ${after}`),
    ),
  ).toEqual([
    [
      'n > 3 → n >= 3',
      'keep(n) → ',
      '3 → 4',
      'n not in SEEN and n > 3 → n not in SEEN or n > 3',
      'n not in SEEN and n > 3 → False',
      '"a" + n → None',
      'n not in SEEN → n in SEEN',
    ],
    ['n === N || true → n === N && true', 'true → false', 'n === N || true → undefined', 'n === N → n !== N'],
    ['n <= max → n < max', 'send(n) → ', 'n <= max → false'],
    ['400 → 401', 'n.0 + 400 → n.0 - 400'],
  ]);
});
