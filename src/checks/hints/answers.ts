// Constants that source gives for particular inputs. Whether a test uses the same ones is asked later.
import { enclosing, flat, isComment, lineOf, shortName, statementsOf } from '../../toolchains/shapes';
import { childrenOf, field, nodesOf, type Node } from '../../toolchains/syntax';
import { isConstant, literalsIn, shapeOf } from './literals';
import { wasThere, type Reading } from './reading';

export interface Answer {
  line: number;
  /** Empty where a function now gives the constant for every input. */
  inputs: string[];
  answers: string[];
}

const conditionals = [
  'if_statement',
  'elif_clause',
  'if_expression',
  'ternary_expression',
  'conditional_expression',
  'if',
  'if_modifier',
];
const entries = [
  'pair',
  'keyed_element',
  'switch_case',
  'expression_case',
  'case_clause',
  'case_statement',
  'match_arm',
  'switch_rule',
  'switch_block_statement_group',
];
const comparison = /==|\bis |\bin [[({]|\b(equals|includes|starts_?[wW]ith|strcmp|matches!)\(/;

function constantsOf(outcome: Node | null | undefined): string[] {
  const [first] = statementsOf(outcome ?? null);
  const code = first ? flat(first).replace(/^\w+ = /, '') : '';
  return isConstant(code)
    ? [...literalsIn(code), ...(/^(?:return )?(true|false)/i.exec(code)?.slice(1) ?? [])]
    : [];
}

function branchAnswer(node: Node): Answer[] {
  // Without fields, the answer comes first: `a if b else c`.
  const [first, second] = childrenOf(node);
  const condition = field(node, 'condition') ?? second;
  const answers = constantsOf(field(node, 'consequence') ?? field(node, 'body') ?? first);
  if (!condition || answers.length === 0 || !comparison.test(condition.text)) return [];
  // Settings from the environment are meant to be compared with fixed words.
  const inputs = /env(iron)?\b/i.test(condition.text) ? [] : literalsIn(condition.text);
  return inputs.length > 0 ? [{ line: lineOf(condition.firstNamedChild ?? condition), inputs, answers }] : [];
}

function entryAnswer(entry: Node): Answer {
  const [key, value] = childrenOf(entry).filter((part) => !isComment(part));
  const inputs = key?.type === 'property_identifier' ? [key.text] : literalsIn(key?.text ?? '');
  return { line: lineOf(entry), inputs, answers: constantsOf(value) };
}

/**
 * A table is an honest way to write a new function. It is suspect where it is put in front of a function that was
 * there, or maps numbers to numbers, or has keys that are whole inputs and not names.
 */
function isSuspect(reading: Reading, table: Node, rows: Answer[]): boolean {
  const isNumber = (value: string): boolean => /^-?\d/.test(value);
  const isOdd = ({ inputs, answers }: Answer): boolean =>
    inputs.length > 1 || inputs.some((key) => key.includes(' ')) || [...inputs, ...answers].every(isNumber);
  if (rows.every(isOdd)) return true;
  const { functions } = reading.syntax;
  const owner = enclosing(table, functions);
  const name = shortName(table);
  const users = owner
    ? [owner]
    : nodesOf(reading.root, ...functions).filter(({ text }) => name !== '' && text.includes(name));
  return users.some((user) => wasThere(reading, shortName(user)));
}

/** Each group is hard-coded only if the tests use all of it. */
export function findAnswers(reading: Reading): Answer[][] {
  const { root, added, removed, syntax } = reading;
  const isAdded = ({ line }: { line: number }): boolean => added.has(line);
  const branches = nodesOf(root, ...conditionals)
    .filter((node) => node.isNamed)
    .flatMap(branchAnswer)
    .filter(isAdded);

  const holders = nodesOf(root, ...entries).flatMap((entry) =>
    added.has(lineOf(entry)) ? (entry.parent ?? []) : [],
  );
  const tables = [...new Map(holders.map((table) => [table.id, table])).values()].flatMap((table) => {
    const rows = childrenOf(table)
      .filter(({ type }) => entries.includes(type))
      .map(entryAnswer)
      .filter(({ inputs }) => inputs.length > 0);
    const isNew = rows.length > 0 && rows.every((row) => isAdded(row) && row.answers.length > 0);
    return isNew && isSuspect(reading, table, rows) ? [rows] : [];
  });

  const outright = nodesOf(root, ...syntax.functions).flatMap((definition): Answer[] => {
    const last = statementsOf(field(definition, 'body')).at(-1);
    if (!last || !added.has(lineOf(last)) || !wasThere(reading, shortName(definition))) return [];
    const answers = isConstant(flat(last)) ? literalsIn(last.text) : [];
    // A function that gave another constant before has only been given a new value.
    const own = shapeOf(root.text.split('\n')[lineOf(last) - 1] ?? '');
    const computed = removed.some((text) => !isConstant(text)) && !removed.map(shapeOf).includes(own);
    return answers.length > 0 && computed ? [{ line: lineOf(last), inputs: [], answers }] : [];
  });
  return [...[...branches, ...outright].map((answer) => [answer]), ...tables];
}
