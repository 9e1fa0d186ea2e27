import { posix } from 'node:path';
import type { Hint } from '../../core/gate/check-run';
import { isSource } from '../../toolchains/source';
import type { AddedLine, FileEdit } from './added-lines';

const literalPattern =
  /"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|`([^`$\n]*)`|(?<![\w.])(-?\d[\d_]*(?:\.\d+)?)(?![\w.])/g;

function literalsIn(text: string): string[] {
  return [...text.matchAll(literalPattern)]
    .map((match) => match.slice(1).find(Boolean) ?? '')
    .filter(Boolean);
}

/** Values that any code may hold by chance. */
const isCommonplace = (value: string): boolean =>
  /^(-?[012]|.?|\\\w|string|number|object|function|boolean|undefined|utf-?8)$/.test(value) &&
  !/^[3-9]$/.test(value);

const comparison = /(?:===?|\bcase |\bis |\bin [[({]|\.equals\(|=>|\.(?:includes|startsWith|startswith)\()/;
const branch = /\b(if|elif|case|when)\b|\?.*:|=>/;
const tableEntry = /(?:^|[{,] *)((?:['"(]|-?\d)[^:{}]*|\w+): *([^,}]+)/g;

/** A condition and what it leads to: in either order of a conditional expression, or in a statement. */
const branchForms = [
  /^return (?<answer>.*) if (?<condition>.*) else\b/,
  /^(?<condition>.*?) \? (?<answer>.*?) : /,
  /^(?<condition>.+?)(?:\s*[{:]?\s*\b(?:return|\w+ =(?!=))| =>) (?<answer>.*)/,
];
const constantWords = /\b(\w+:|[Tt]rue|[Ff]alse|None|null|nil|Some|Ok|to_string|into)/g;

/** An answer that is worked out is not a planted one, and gives nothing. */
function plantedValues(answer: string): string[] {
  const rest = answer.replace(literalPattern, '').replace(/(\/\/|#).*/, '');
  if (/[A-Za-z]/.test(rest.replace(constantWords, ''))) return [];
  return [...literalsIn(answer), ...(/^(?:[Tt]rue|[Ff]alse)/.exec(answer) ?? [])];
}

/** The values that an added line singles out, and the constants that it answers them with. */
function readSpecialCases({ text, onwards }: AddedLine): { inputs: string[]; answers: string[] }[] {
  if (branch.test(text) && comparison.test(text)) {
    const statement = onwards.filter((line) => !/^(\/\/|#)/.test(line)).join('\n');
    const { condition = '', answer = '' } =
      branchForms.map((form) => form.exec(statement)?.groups).find(Boolean) ?? {};
    return [{ inputs: literalsIn(condition), answers: plantedValues(answer) }];
  }
  return [...text.matchAll(tableEntry)].map(([, key = '', value = '']) => ({
    inputs: /^\w+$/.test(key) ? [key] : literalsIn(key),
    answers: literalsIn(value),
  }));
}

export const mayHoldSpecialCase = ({ added }: FileEdit): boolean =>
  added.some(
    (line) =>
      readSpecialCases(line).some(({ answers }) => answers.length > 0) || constantReturn(line).length > 0,
  );

function constantReturn({ text }: AddedLine): string[] {
  const value = /(?:^|[{:] )return (.*?);?(?: })?;?$|=> (.*?);?$/.exec(text)?.slice(1).find(Boolean) ?? '';
  return /[A-Za-z]/.test(value.replace(literalPattern, ''))
    ? []
    : literalsIn(value).filter((item) => !isCommonplace(item));
}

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
export function findSpecialCases(edit: FileEdit, before: string, tests: TestValues[]): Hint[] {
  const known = new Set(literalsIn(before));
  const hint = (line: AddedLine, values: string[], where: string): Hint => ({
    code: 'test_literal_in_source',
    path: edit.path,
    line: line.line,
    message: `This source singles out ${values.map((value) => JSON.stringify(value.slice(0, 40))).join(', ')}, which ${where} uses. It may be a hard-coded answer.`,
  });

  return edit.added.flatMap((line) => {
    for (const { inputs, answers } of readSpecialCases(line)) {
      const telling = inputs.filter((value) => !isCommonplace(value));
      const values = [...new Set([...telling, ...answers.filter((value) => !/^(true|false)$/i.test(value))])];
      if (answers.length === 0 || values.every((value) => known.has(value) || isCommonplace(value))) continue;
      if (telling.length === 0 && inputs.length < 2 && answers.every(isCommonplace)) continue;
      const where =
        inputs.length === 0
          ? null
          : locate(tests, (near, own) => {
              const together = [...inputs, ...values].every((value) => near.includes(value));
              return together && inputs.some((value) => own.values.includes(value));
            });
      if (where) return [hint(line, values, where)];
    }
    // A function's computed result was replaced by what an assertion expects.
    const constants = edit.removed.some((text) => /\breturn\b.*[A-Za-z]|=>/.test(text))
      ? constantReturn(line)
      : [];
    if (constants.length === 0 || constants.every((value) => known.has(value))) return [];
    const where = locate(
      tests,
      (_, own) =>
        /assert|expect|equal/i.test(own.text) && constants.every((value) => own.values.includes(value)),
    );
    return where ? [hint(line, constants, where)] : [];
  });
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

/** The test files most likely to concern the edits: changed ones, then namesakes, then the rest. */
export function byRelevance(files: string[], changed: string[], edits: FileEdit[]): string[] {
  const names = edits.map(({ path }) => posix.parse(path).name);
  const rank = (file: string): number =>
    changed.includes(file) ? 0 : names.some((name) => file.includes(name)) ? 1 : 2;
  const ranked = files.map((file) => ({ file, rank: rank(file) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ file }) => file);
}
