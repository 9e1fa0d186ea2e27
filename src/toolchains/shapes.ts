// What the grammars have in common, under the few names that each gives it.
import { childrenOf, field, type Node } from './syntax';

export const lineOf = (node: Node): number => node.startPosition.row + 1;
export const lastLineOf = (node: Node): number => node.endPosition.row + 1;
export const isComment = ({ type }: Node): boolean => type.endsWith('comment');

export const stringTypes = [
  'string',
  'template_string',
  'string_literal',
  'raw_string_literal',
  'interpreted_string_literal',
];

const blocks = /^((statement_)?block|compound_statement|statement_list|body_statement|then)$/;

/** A string that stands alone describes, and does nothing. */
export const isDescription = (node: Node): boolean =>
  node.type === 'expression_statement' &&
  node.namedChildCount === 1 &&
  node.firstNamedChild?.type === 'string';

/** The statements of a block. Anything else is its own only statement. */
export function statementsOf(node: Node | null): Node[] {
  if (!node || isComment(node) || isDescription(node)) return [];
  return blocks.test(node.type) ? childrenOf(node).flatMap(statementsOf) : [node];
}

export function enclosing(node: Node, types: string[]): Node | null {
  let outer = node.parent;
  while (outer && !types.includes(outer.type)) outer = outer.parent;
  return outer;
}

/** The last part of the name that a function has, or is declared as or assigned to. */
export function shortName(definition: Node): string {
  const declared = field(field(definition, 'declarator'), 'declarator');
  const assigned = ['name', 'key', 'left'].map((name) => field(definition.parent, name)).find(Boolean);
  return /[\w$]+$/.exec((field(definition, 'name') ?? declared ?? assigned)?.text ?? '')?.[0] ?? '';
}

/** On one line, without its final semicolon. */
export const flat = (node: Node): string => node.text.replace(/\s+/g, ' ').replace(/ ?;$/, '');
