// A file as a list of tokens, which is the same however the file is laid out. The grammars name their nodes so much
// alike that one reading serves them all.
import { findAssertions, type Assertion } from './assertions';
import { isInside, type Span } from './divider';
import { toolchainOf } from './source';
import {
  childrenOf,
  field,
  nodesOf,
  spanOf,
  withTree,
  type Node,
  type Syntax,
  type TestNode,
} from './syntax';

export interface Token extends Span {
  /** A string's quotation marks are always double ones. */
  text: string;
  role: 'name' | 'value' | 'mark';
  /** What a name is given to here. A `local` cannot be reached from another file. */
  declares?: 'code' | 'value' | 'parameter' | 'local';
  /** The key of a record's entry, or the name of an argument. */
  labels?: 'entry' | 'argument';
}

export interface Statement extends Span {
  /** The file or the group of tests that it stands in. */
  scope: Span;
}

export interface Reading {
  text: string;
  sound: boolean;
  tokens: Token[];
  /** Outermost first, each with its attributes. A title that is worked out as the tests run is not `named`. */
  tests: (Span & { name: string; named: boolean; body: number })[];
  statements: Statement[];
  assertions: Assertion[];
  imports: (Span & { specifiers: string[] })[];
  /** Comments and descriptions, where examples may stand. */
  prose: Span[];
}

const isComment = /comment$/;
const isString = /^(string|template_string|(raw_|interpreted_)?string_literal|encapsed_string|text_block)$/;
const isValue = /^(number|integer|float|true|false|none|null|nil|undefined|regex|\w*_literal|simple_symbol)$/;
const isName = /identifier(_pattern)?$|^(name|constant)$/;
const isCode =
  /function|method|class|struct|trait|interface|type|enum_(item|declaration)|mod_item|record|module/;
const isDeclaration =
  /(definition|declaration|declarator|_item|_spec|variant|signature|_constant|^method|^class)$/;

/** Null where no parser reads the language. */
export async function readingOf(path: string, text: string): Promise<Reading | null> {
  const syntax = toolchainOf(path)?.syntax;
  const grammar = syntax?.grammar(path);
  return syntax && grammar ? withTree(grammar, text, (root) => read(syntax, root, text)) : null;
}

function read(syntax: Syntax, root: Node, text: string): Reading {
  const tests = syntax.tests(root);
  const prose: Span[] = [];
  const tokens = tokensOf(root, syntax, prose);
  const statementsOf = (body: Node | null, scope: Span): Statement[] =>
    childrenOf(body).flatMap((node) =>
      isComment.test(node.type) || node.type === 'attribute_item'
        ? []
        : node.type === 'mod_item' && field(node, 'body')
          ? statementsOf(field(node, 'body'), spanOf(node))
          : node.type === 'class_declaration' &&
              tests.some((test) => isInside(spanOf(test.node), spanOf(node)))
            ? [headingOf(node, scope), ...statementsOf(field(node, 'body'), spanOf(node))]
            : [{ ...withAttributes(node), scope }],
    );
  const groups = tests.filter(({ node }, at) => {
    const next = tests[at + 1];
    return next && isInside(spanOf(next.node), spanOf(node));
  });
  const inert = syntax.inert(root);
  return {
    text,
    sound: !root.hasError,
    tokens,
    tests: tests.map((test) => testOf(test, text)).sort((a, b) => a.start - b.start),
    statements: [
      ...statementsOf(root, { start: 0, end: text.length }),
      ...groups.flatMap(({ node, body }) => statementsOf(body, spanOf(node))),
    ],
    assertions: findAssertions(root),
    imports: inert
      .flatMap((node) => (nodesOf(node, 'import_spec').length > 0 ? nodesOf(node, 'import_spec') : [node]))
      .map((node) => ({ ...spanOf(node), specifiers: syntax.imports(node) }))
      .filter(({ specifiers }) => specifiers.length > 0)
      .sort((a, b) => a.start - b.start),
    prose,
  };
}

const headingOf = (node: Node, scope: Span): Statement => ({
  start: node.startIndex,
  end: field(node, 'name')?.startIndex ?? node.startIndex,
  scope,
});

function withAttributes(node: Node): Span {
  let first = node.parent?.type === 'decorated_definition' ? node.parent : node;
  for (let before = first.previousNamedSibling; before; before = before.previousNamedSibling) {
    if (before.type === 'attribute_item') first = before;
    else if (!isComment.test(before.type)) break;
  }
  return { start: first.startIndex, end: node.endIndex };
}

function testOf({ name, node, body }: TestNode, text: string): Reading['tests'][number] {
  const heading = text.slice(node.startIndex, body?.startIndex ?? node.endIndex);
  const isQuoted = ['"', "'", '`'].some((mark) => heading.includes(mark + name + mark));
  const named = !/call/.test(node.type) || (isQuoted && !name.includes('${'));
  return { ...withAttributes(node), name, named, body: body?.startIndex ?? node.endIndex };
}

function tokensOf(root: Node, syntax: Syntax, prose: Span[]): Token[] {
  const tokens: Token[] = [];
  const push = (node: Node, role: Token['role'], text = node.text, more = {}): void => {
    if (/^[)\]}]$/.test(text) && tokens.at(-1)?.text === ',') tokens.pop();
    tokens.push({ ...spanOf(node), role, text, ...more });
  };
  function visit(node: Node, parent: Node | null, isLocal: boolean): void {
    const { type } = node;
    if (isComment.test(type) || (isString.test(type) && parent?.type === 'expression_statement')) {
      prose.push(spanOf(node));
      // An example's expected output stands in a comment.
      if (isComment.test(type) && syntax.holdsExpectation?.(node)) push(node, 'value');
    } else if (isString.test(type) && nodesOf(node, 'template_substitution', 'interpolation').length === 0) {
      push(
        node,
        'value',
        node.text.replace(/^(["'`])([^]*)\1$/, (_, __, inner: string) => plainString(inner)),
      );
    } else if (node.childCount === 0 || isValue.test(type)) {
      if (isValue.test(type) && /composite|func|array|class/.test(type)) descend(node, isLocal);
      else if (isValue.test(type) || /^string_/.test(type)) push(node, 'value');
      else if (isName.test(type)) push(node, 'name', node.text, parent ? useOf(node, parent, isLocal) : {});
      else if (!/^[;\s\0]*$/.test(node.text)) push(node, 'mark');
    } else {
      descend(node, isLocal);
      // Where indentation closes a block, no token would show it.
      if (type === 'block' && !node.text.endsWith('}'))
        tokens.push({ start: node.endIndex, end: node.endIndex, role: 'mark', text: '' });
    }
  }
  function descend(node: Node, isLocal: boolean): void {
    const body = syntax.functions.includes(node.type) ? field(node, 'body') : null;
    const isWrapper =
      node.type === 'parenthesized_expression' && !/operator|binary|unary/.test(node.parent?.type ?? '');
    const isLoneParameter = node.type === 'formal_parameters' && node.parent?.type === 'arrow_function';
    const opening = impliedBracket(node);
    for (const child of isWrapper || isLoneParameter ? node.namedChildren : node.children) {
      if (!child) continue;
      if (child.id === opening?.id)
        tokens.push({ start: child.startIndex, end: child.startIndex, role: 'mark', text: '(' });
      visit(child, node, isLocal || child.id === body?.id);
    }
    if (opening) tokens.push({ start: node.endIndex - 1, end: node.endIndex, role: 'mark', text: ')' });
  }
  visit(root, null, false);
  return tokens;
}

/** Where Ruby leaves out the brackets of a call, the child before which one would open. A matcher stays in its chain. */
function impliedBracket(node: Node): Node | null {
  if (node.type === 'binary') return field(node, 'left')?.text === 'be' ? field(node, 'operator') : null;
  if (node.type !== 'argument_list' || node.firstChild?.type === '(') return null;
  return /^((not_)?to(_not)?|should(_not)?)$/.test(field(node.parent, 'method')?.text ?? '')
    ? null
    : node.firstChild;
}

const plainString = (inner: string): string => `"${inner.replace(/\\(["'`])/g, '$1')}"`;

function useOf(name: Node, parent: Node, isLocal: boolean): Pick<Token, 'declares' | 'labels'> {
  const is = (...fields: string[]): boolean => fields.some((each) => field(parent, each)?.id === name.id);
  const { type } = parent;
  if (type === 'keyword_argument' && is('name')) return { labels: 'argument' };
  if ((type === 'pair' && is('key')) || name.type === 'shorthand_property_identifier')
    return { labels: 'entry' };
  if (/parameter/.test(type) && !is('value', 'type')) return { declares: 'parameter' };
  if (isDeclaration.test(type) && is('name', 'property', 'declarator')) {
    const isFunction = /function|class/.test(field(parent, 'value')?.type ?? '');
    return { declares: isCode.test(type) || isFunction ? 'code' : isLocal ? 'local' : 'value' };
  }
  if (name.type.endsWith('_pattern')) return { declares: isLocal ? 'local' : 'value' };
  const isMember = is('property', 'attribute');
  const target = isMember ? parent : name;
  const assignment = isMember ? parent.parent : parent;
  if (!assignment?.type.startsWith('assignment') || field(assignment, 'left')?.id !== target.id) return {};
  if (/function|class/.test(field(assignment, 'right')?.type ?? '')) return { declares: 'code' };
  return { declares: isLocal && !/^(self|this|(module\.)?exports)\./.test(target.text) ? 'local' : 'value' };
}

/** The tokens that begin in a span. */
export function tokensIn({ tokens }: Pick<Reading, 'tokens'>, { start, end }: Span): Token[] {
  const firstAt = (offset: number): number => {
    let [low, high] = [0, tokens.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((tokens[middle]?.start ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return tokens.slice(firstAt(start), firstAt(end));
}

export const wordsOf = (tokens: Token[]): string => tokens.map(({ text }) => text).join(' ');
export const namesIn = (tokens: Token[]): Set<string> =>
  new Set(tokens.flatMap(({ role, text }) => (role === 'name' ? [text] : [])));
export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;
