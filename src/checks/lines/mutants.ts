// Small faults in changed lines. A test that holds a line fails on each of them.
import { clipped } from '../../core/wording';
import type { PlannedMutant, WatchedFile } from '../../ports/lines';
import type { Coverage } from '../../toolchains/coverage';
import { enclosing, flat, lineOf } from '../../toolchains/shapes';
import { toolchainOf } from '../../toolchains/source';
import { childrenOf, field, nodesOf, withTree, type Node } from '../../toolchains/syntax';

interface Fault {
  /** The likeliest survivors come first. */
  kind: (typeof kinds)[number];
  node: Node;
  code: string;
  /** What people are shown, where that is not the node and the code. */
  before?: string;
  after?: string;
}

const kinds = [
  'boundary',
  'call',
  'number',
  'logic',
  'condition',
  'flag',
  'arithmetic',
  'result',
  'negation',
] as const;

const swaps: [Fault['kind'], string, string][] = [
  ['boundary', '<', '<='],
  ['boundary', '>', '>='],
  ['logic', '&&', '||'],
  ['logic', 'and', 'or'],
  ['arithmetic', '+', '-'],
  ['arithmetic', '+=', '-='],
  ['arithmetic', '*', '/'],
  ['negation', '==', '!='],
  ['negation', '===', '!=='],
  ['negation', 'is', 'is not'],
  ['negation', 'in', 'not in'],
];

const operations = [
  'binary_expression',
  'binary_operator',
  'boolean_operator',
  'comparison_operator',
  'augmented_assignment',
  'augmented_assignment_expression',
  'compound_assignment_expr',
  'assignment_statement',
];
const numbers = ['number', 'integer', 'float', 'int_literal', 'float_literal', 'integer_literal'];
const types = ['type', 'type_annotation', 'type_arguments', 'literal_type', 'array_type', 'field_expression'];
const logging =
  /^(print|super\b|console\.|(self\.|this\.)?_?log(ger|ging)?\.|warnings\.|fmt\.Print|e?println!)/;

function operatorFaults(node: Node): Fault[] {
  // To join texts in another way would only fail to build, or throw.
  if (childrenOf(node).some(({ type }) => type.includes('string')) && /^[+*]/.test(node.child(1)?.text ?? ''))
    return [];
  return node.children.flatMap((operator) => {
    const swap = operator && !operator.isNamed && swaps.find(([, ...pair]) => pair.includes(operator.text));
    if (!swap || (operator.text === 'in' && node.type !== 'comparison_operator')) return [];
    const [kind, one, other] = swap;
    const code = operator.text === one ? other : one;
    const [from, to] = [operator.startIndex - node.startIndex, operator.endIndex - node.startIndex];
    const whole = { before: node.text, after: node.text.slice(0, from) + code + node.text.slice(to) };
    return [
      { kind, node: operator, code, ...(node.text.length <= 60 && !node.text.includes('\n') && whole) },
    ];
  });
}

function faultsIn(root: Node, rules: Coverage['mutation']): Fault[] {
  const having = (names: string[], make: (node: Node) => Fault[]): Fault[] =>
    nodesOf(root, ...names).flatMap(make);
  return [
    ...having(operations, operatorFaults),
    ...having(numbers, (node) => {
      const isValue =
        node.isNamed && /^\d{1,15}(\.\d+)?$/.test(node.text) && !types.includes(node.parent?.type ?? '');
      return isValue
        ? [{ kind: 'number', node, code: node.text.replace(/^\d+/, (whole) => String(Number(whole) + 1)) }]
        : [];
    }),
    ...having(['true', 'false'], (node) => {
      const code = { true: 'false', false: 'true', True: 'False', False: 'True' }[node.text];
      return code && enclosing(node, types.slice(0, -1)) === null ? [{ kind: 'flag', node, code }] : [];
    }),
    ...having(['if_statement', 'elif_clause', 'if_expression', 'ternary_expression'], (owner) => {
      const given = field(owner, 'condition');
      const node = given?.type === 'parenthesized_expression' ? given.firstNamedChild : given;
      return node && !node.type.startsWith('let_')
        ? [{ kind: 'condition', node, code: rules.never(node.text), after: rules.false }]
        : [];
    }),
    ...having(['expression_statement'], (node) => {
      const inner = node.firstNamedChild;
      const call = inner?.type.startsWith('await') ? inner.firstNamedChild : inner;
      const isCall = /^call(_expression)?$/.test(call?.type ?? '') && !logging.test(node.text);
      return isCall ? [{ kind: 'call', node, code: rules.nothing, after: '' }] : [];
    }),
    ...having(['return_statement'], ({ firstNamedChild: node }) => {
      const isWorkedOut =
        node && !numbers.includes(node.type) && !/^(true|false|none|null|undefined|comment)$/.test(node.type);
      return isWorkedOut && rules.noValue ? [{ kind: 'result', node, code: rules.noValue }] : [];
    }),
  ];
}

/** The mutants of a file's changed statements, each with its statement's first changed line. */
export async function mutantsOf({ path, text, statements }: WatchedFile): Promise<PlannedMutant[]> {
  const { coverage, syntax } = toolchainOf(path) ?? {};
  const grammar = syntax?.grammar(path);
  if (!coverage || !syntax || !grammar) return [];
  const owners = new Map(
    statements.flatMap(({ changed }) => changed.map((line) => [line, changed[0]] as const)),
  );
  return withTree(grammar, text, (root) =>
    faultsIn(root, coverage.mutation).flatMap(({ kind, node, code, before = flat(node), after = code }) => {
      const statement = owners.get(lineOf(node));
      if (statement === undefined) return [];
      return {
        path,
        line: lineOf(node),
        before: clipped(before, 80),
        after: clipped(after, 80),
        edit: { start: node.startIndex, end: node.endIndex, code },
        statement,
        rank: kinds.indexOf(kind),
        inFunction: enclosing(node, syntax.functions) !== null,
      };
    }),
  );
}
