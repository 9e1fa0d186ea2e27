import rust from '@vscode/tree-sitter-wasm/wasm/tree-sitter-rust.wasm';
import { field, nodesOf, type Node, type Syntax } from '../syntax';

export const grammar = new URL(rust, import.meta.url);

export const testAttribute = /#\[\s*(?:\w+::)*(?:test|rstest|test_case|quickcheck)\b/;

/** The attributes and comments that stand before an item. */
export function preambleOf(item: Node): Node[] {
  const nodes: Node[] = [];
  for (let node = item.previousNamedSibling; node && isPreamble(node); node = node.previousNamedSibling)
    nodes.unshift(node);
  return nodes;
}

export const isPreamble = ({ type }: Node): boolean => /^(attribute_item|(line|block)_comment)$/.test(type);

export const hasAttribute = (item: Node, pattern: RegExp): boolean =>
  preambleOf(item).some(({ type, text }) => type === 'attribute_item' && pattern.test(text));

export const syntax: Syntax = {
  grammar: () => grammar,
  functions: ['function_item'],
  inert: (root) => nodesOf(root, 'use_declaration', 'attribute_item', 'inner_attribute_item'),
  imports: (root) => nodesOf(root, 'use_declaration').map((node) => field(node, 'argument')?.text ?? ''),
  tests: (root) =>
    nodesOf(root, 'function_item')
      .filter((node) => hasAttribute(node, testAttribute))
      .map((node) => ({ name: field(node, 'name')?.text ?? '', node, body: field(node, 'body') })),
  asserts: (root) => nodesOf(root, 'macro_invocation').some(({ text }) => text.startsWith('assert')),
};
