import php from '@vscode/tree-sitter-wasm/wasm/tree-sitter-php.wasm';
import { childrenOf, field, nodesOf, type Node, type Syntax } from '../syntax';

const grammar = new URL(php, import.meta.url);

const nameOf = (node: Node): string => field(node, 'name')?.text ?? '';

const callsIn = (root: Node): Node[] =>
  nodesOf(root, 'member_call_expression', 'scoped_call_expression', 'function_call_expression');
const isAssertion = (call: Node): boolean =>
  /^(assert[A-Z]|expectException)/.test(nameOf(call) || (field(call, 'function')?.text ?? ''));
const asserts = (root: Node): boolean => callsIn(root).some(isAssertion);

function isTest(method: Node): boolean {
  const comment = method.previousNamedSibling?.type === 'comment' ? method.previousNamedSibling.text : '';
  return (
    nameOf(method).startsWith('test') ||
    /@test\b/.test(comment) ||
    /[[\\ ,]Test\b/.test(field(method, 'attributes')?.text ?? '')
  );
}

/** `testConnection` is an ordinary name outside a class of tests, or a trait that asserts. */
function testsOf(owner: Node): Node[] {
  const methods = childrenOf(field(owner, 'body')).filter(
    (node) => node.type === 'method_declaration' && isTest(node),
  );
  const isCase = childrenOf(owner).some(
    ({ type, text }) => type === 'base_clause' && /Test(Case)?$/.test(text),
  );
  return methods.length > 0 && (isCase || methods.some(asserts)) ? [owner, ...methods] : [];
}

export const syntax: Syntax = {
  grammar: () => grammar,
  functions: ['function_definition', 'method_declaration', 'anonymous_function', 'arrow_function'],
  inert: (root) => nodesOf(root, 'namespace_use_declaration'),
  imports: (root) => nodesOf(root, 'namespace_use_clause').map((clause) => childrenOf(clause)[0]?.text ?? ''),
  tests: (root) =>
    nodesOf(root, 'class_declaration', 'trait_declaration')
      .flatMap(testsOf)
      .map((node) => ({ name: nameOf(node), node, body: field(node, 'body') })),
  asserts,
  holdsExpectation: ({ text }) =>
    /@(test|testWith|dataProvider|depends|expectedException\w*|requires|group)\b/.test(text),
  usesTestLibrary: (root) => syntax.imports(root).some((name) => name.startsWith('PHPUnit\\')),
};
