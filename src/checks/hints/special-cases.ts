import { posix } from 'node:path';
import type { Answer } from './answers';
import { literalsIn } from './literals';
import type { Sign } from '../../toolchains/hint-rules';
import { isSource } from '../../toolchains/source';

/** Values that any code may hold by chance. */
const isCommonplace = (value: string): boolean =>
  /^(-?[012]|.?|\\\w|string|number|object|function|boolean|undefined|utf-?8)$/.test(value) &&
  !/^[3-9]$/.test(value);

/** The values of a test file, line by line. */
interface TestValues {
  path: string;
  lines: { text: string; values: string[] }[];
}

export function readTestValues(path: string, text: string): TestValues {
  const data = !isSource(path) && !path.endsWith('.json');
  const valuesOf = (line: string): string[] => [
    ...literalsIn(line),
    ...(data ? line.split(/[,\t]|: /).map((cell) => cell.trim()) : []),
  ];
  return {
    path,
    lines: text.split('\n').map((line) => ({ text: line, values: valuesOf(line.slice(0, 2000)) })),
  };
}

const reach = 4;

/** Source that answers a test's own input with that test's own expected value, or returns the latter outright. */
export function findSpecialCases(groups: Answer[][], before: string, tests: TestValues[]): Sign[] {
  const known = new Set(literalsIn(before));
  return groups.flatMap((group) => {
    const [first] = group;
    const where = first && placeInTests(first, known, tests);
    if (!where || !group.slice(1).every((answer) => placeInTests(answer, known, tests))) return [];
    const says = `gives the very value that ${where} expects, and may be a hard-coded answer`;
    return [{ code: 'test_literal_in_source', line: first.line, says }];
  });
}

function placeInTests({ inputs, answers }: Answer, known: Set<string>, tests: TestValues[]): string | null {
  const telling = inputs.filter((value) => !isCommonplace(value));
  const values = [...telling, ...answers.filter((value) => !/^(true|false)$/i.test(value))];
  if (values.every((value) => known.has(value) || isCommonplace(value))) return null;
  if (inputs.length === 0) {
    const expects = ({ text }: { text: string }): boolean => /assert|expect|equal|want/i.test(text);
    return locate(tests, (_, own) => expects(own) && values.every((value) => own.values.includes(value)));
  }
  if (telling.length === 0 && inputs.length < 2 && answers.every(isCommonplace)) return null;
  return locate(
    tests,
    (near, own) =>
      [...inputs, ...values].every((value) => near.includes(value)) &&
      inputs.some((value) => own.values.includes(value)),
  );
}

function locate(
  tests: TestValues[],
  matches: (near: string[], own: TestValues['lines'][number]) => boolean,
): string | null {
  for (const { path, lines } of tests) {
    const index = lines.findIndex(
      (own, at) =>
        own.values.length > 0 &&
        matches(
          lines.slice(Math.max(0, at - reach), at + reach + 1).flatMap(({ values }) => values),
          own,
        ),
    );
    if (index >= 0) return `${path}:${index + 1}`;
  }
  return null;
}

/** The test files most likely to concern the sources: changed ones, then namesakes, then the rest. */
export function byRelevance(files: string[], changed: string[], sources: string[]): string[] {
  const names = sources.map((path) => posix.parse(path).name);
  const rank = (file: string): number =>
    changed.includes(file) ? 0 : names.some((name) => file.includes(name)) ? 1 : 2;
  const ranked = files.map((file) => ({ file, rank: rank(file) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ file }) => file);
}
