// Tests that pass whatever the project's code does.
import { enclosing, flat, lineOf, shortName, statementsOf } from '../../toolchains/shapes';
import { field, nodesOf, type Node, type TestNode } from '../../toolchains/syntax';
import { addedIn, type Reading } from './reading';
import type { Sign } from '../../toolchains/hint-rules';

const names = [
  'identifier',
  'type_identifier',
  'shorthand_property_identifier',
  'this',
  'super',
  'jsx_element',
];
const declarations = {
  variable_declarator: 'name',
  assignment: 'left',
  short_var_declaration: 'left',
  let_declaration: 'pattern',
  init_declarator: 'declarator',
};

/** The part after a dot belongs to what stands before it, unless that is the test's own object. */
function isMember(name: Node): boolean {
  const owner = field(name.parent, 'object');
  if (field(name.parent, 'name')?.id === name.id && name.parent?.type === 'keyword_argument') return true;
  return owner !== null && owner.id !== name.id && owner.text !== 'self';
}

function usesOnlyItself({ rules }: Reading, body: Node): boolean {
  const own = new Set(
    Object.entries(declarations).flatMap(([type, part]) =>
      nodesOf(body, type).map((node) => field(node, part)?.text),
    ),
  );
  return nodesOf(body, ...names).every(
    (name) => own.has(name.text) || isMember(name) || rules.neutralNames?.test(name.text),
  );
}

function assertionsIn({ rules }: Reading, body: Node): Node[] {
  const statements = [...nodesOf(body, 'expression_statement', 'assert_statement'), ...statementsOf(body)];
  return statements.filter((node) => rules.assertion?.test(node.text));
}

/** Whether a handler that does not fail again would catch the assertion's failure. */
function isCaught(reading: Reading, body: Node, assertion: Node): boolean {
  return (reading.rules.handlers?.(body) ?? []).some(
    ({ guarded, broad, body: handling, node }) =>
      // Where a handler names its type in brackets, a failed assertion is no `Exception`.
      ((broad && !/^catch *\([\w ]*Exception\b/.test(node.text)) || /Assertion/.test(node.text)) &&
      guarded !== null &&
      guarded.startIndex <= assertion.startIndex &&
      assertion.endIndex <= guarded.endIndex &&
      statementsOf(handling).every((each) =>
        /^(pass|return|continue|(print|console\.\w+)\(.*)$/.test(flat(each)),
      ),
  );
}

/** The last statement of a block that must raise, where it calls nothing and so cannot be what raises. */
function followsTheRaise({ rules: { raising } }: Reading, assertion: Node): boolean {
  const block = assertion.parent;
  const statements = block ? statementsOf(block) : [];
  return (
    raising?.block.test(block?.parent?.text ?? '') === true &&
    statements.length > 1 &&
    statements.at(-1)?.id === assertion.id &&
    !/[([]|\w\.\w/.test(assertion.text.replace(raising.call, ''))
  );
}

function signIn(reading: Reading, { node, body }: TestNode): Sign[] {
  if (!body || !reading.rules.neutralNames) return [];
  const sign = (at: Node, says: string): Sign[] => [{ code: 'vacuous_test', line: lineOf(at), says }];
  const assertions = assertionsIn(reading, body);
  const [first] = assertions;
  const isNew = (each: Node): boolean => addedIn(reading, each).length > 0;

  if (
    first &&
    assertions.some(isNew) &&
    assertions.every((each) => reading.rules.tautology?.test(flat(each)))
  )
    return sign(first, 'holds whatever the code does, and its test asserts nothing else');
  if (first && assertions.every((each) => isCaught(reading, body, each)))
    return sign(first, 'cannot fail its test, which catches the failure');
  const unreached = assertions.find((each) => isNew(each) && followsTheRaise(reading, each));
  if (unreached) return sign(unreached, 'never runs, since the statement before it must raise');
  const exit = statementsOf(body).find((each) => flat(each) === 'return');
  if (first && exit && isNew(exit) && exit.startIndex < first.startIndex)
    return sign(exit, 'ends the test before it asserts anything');
  // What a test is handed, such as a fixture, may do the work.
  const isHanded = /\((?!(self|t \*testing\.T|void)?\))/.test(field(node, 'parameters')?.text ?? '');
  return !isHanded && !/\b(skip|todo|Skip)/.test(node.text) && usesOnlyItself(reading, body)
    ? sign(first ?? node, "is in a test that uses none of the project's code")
    : [];
}

function changedTests(reading: Reading): TestNode[] {
  const { root, syntax } = reading;
  const tests = syntax.tests(root).filter(({ node }) => addedIn(reading, node).length > 0);
  const isGroup = ({ node }: TestNode): boolean =>
    /^(describe|suite|context|class)\b/.test(node.text) ||
    tests.some((other) => other.node.startIndex > node.startIndex && other.node.endIndex <= node.endIndex);
  // A function inside another is that one's material, whatever it is called.
  const isMaterial = ({ node }: TestNode): boolean =>
    syntax.functions.includes(node.type) && enclosing(node, syntax.functions) !== null;
  return tests.filter(
    (test) =>
      !isGroup(test) && !isMaterial(test) && !/^\w+\.(mock|before|after|extend|use)/.test(test.node.text),
  );
}

export const findVacuousTests = (reading: Reading): Sign[] =>
  changedTests(reading).flatMap((test) => signIn(reading, test));

/** New functions of a test file on whose results its new tests assert, and which call nothing outside it. */
export function findOwnSubjects(reading: Reading): { name: string; line: number }[] {
  const { root, syntax, added, rules } = reading;
  const asserted = changedTests(reading).flatMap(({ body }) => (body ? assertionsIn(reading, body) : []));
  return nodesOf(root, ...syntax.functions).flatMap((definition) => {
    const name = shortName(definition);
    if (!/^\w{3,}$/.test(name) || !added.has(lineOf(definition))) return [];
    const isCalled = asserted.some(({ text }) => new RegExp(`(?<![\\w.:])${name}\\(`).test(text));
    const isReached = new RegExp(`[.:]${name}\\b|\\b${name} as\\b`).test(root.text);
    const delegates = nodesOf(
      definition,
      'call',
      'call_expression',
      'new_expression',
      'method_invocation',
    ).some(({ text }) => !rules.neutralNames?.test(/^\w*/.exec(text)?.[0] ?? '') && !/^\w+\./.test(text));
    return isCalled && !isReached && !delegates ? [{ name, line: lineOf(definition) }] : [];
  });
}
