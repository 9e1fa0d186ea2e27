import java from '@vscode/tree-sitter-wasm/wasm/tree-sitter-java.wasm';
import { childrenOf, field, nodesOf, type Node, type Syntax } from '../syntax';

const grammar = new URL(java, import.meta.url);

const annotationsOf = (root: Node): Node[] => nodesOf(root, 'marker_annotation', 'annotation');

function isTest(method: Node): boolean {
  const modifiers = childrenOf(method).filter(({ type }) => type === 'modifiers');
  const names = modifiers.flatMap(annotationsOf).map((annotation) => field(annotation, 'name')?.text ?? '');
  return names.some((name) => /(Test|TestFactory|TestTemplate|Property)$/.test(name));
}

export const syntax: Syntax = {
  grammar: (path) => (path.endsWith('.java') ? grammar : null),
  functions: ['method_declaration', 'constructor_declaration'],
  inert: (root) => [
    ...nodesOf(root, 'import_declaration', 'package_declaration', 'marker_annotation'),
    ...annotationsOf(root).filter((annotation) => field(annotation, 'name')?.text === 'DisplayName'),
  ],
  imports: (root) => nodesOf(root, 'import_declaration').map((node) => childrenOf(node)[0]?.text ?? ''),
  tests: (root) =>
    nodesOf(root, 'method_declaration')
      .filter(isTest)
      .map((node) => ({ name: field(node, 'name')?.text ?? '', node, body: field(node, 'body') })),
  asserts: (root) =>
    nodesOf(root, 'method_invocation').some((call) => field(call, 'name')?.text.startsWith('assert')),
};
