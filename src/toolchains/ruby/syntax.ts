import ruby from '@vscode/tree-sitter-wasm/wasm/tree-sitter-ruby.wasm';
import { childrenOf, field, nodesOf, unquoted, type Node, type Syntax, type TestNode } from '../syntax';

const grammar = new URL(ruby, import.meta.url);

const methodOf = (call: Node): string => field(call, 'method')?.text ?? '';
const firstArgument = (call: Node): Node | undefined => childrenOf(field(call, 'arguments'))[0];
const isBare = (call: Node): boolean => /^((::)?RSpec)?$/.test(field(call, 'receiver')?.text ?? '');

const requiresIn = (root: Node): Node[] =>
  nodesOf(root, 'call').filter((call) => /^require(_relative)?$/.test(methodOf(call)) && isBare(call));

const opensTest =
  /^([xf]?(describe|context|it|specify|example|scenario|feature)|test|shared_examples(_for)?)$/;

function blockTests(root: Node): TestNode[] {
  return nodesOf(root, 'call').flatMap((node) => {
    const [body, title] = [field(node, 'block'), firstArgument(node)];
    if (!body || !opensTest.test(methodOf(node)) || !isBare(node)) return [];
    const text = title?.type === 'string' ? unquoted(title) : (title?.text ?? '');
    // Rails makes a method of such a title.
    return { name: methodOf(node) === 'test' ? `test_${text.replace(/\s+/g, '_')}` : text, node, body };
  });
}

const nameOf = (node: Node): string => field(node, 'name')?.text ?? '';

/** `test_connection` is an ordinary name outside a class of tests, or a module that asserts. */
function methodTests(root: Node): TestNode[] {
  return nodesOf(root, 'class', 'module').flatMap((owner) => {
    const methods = childrenOf(field(owner, 'body')).filter(
      (node) => node.type === 'method' && nameOf(node).startsWith('test_'),
    );
    const isCase = /(Test|TestCase|Spec)$/.test(field(owner, 'superclass')?.text ?? '');
    const found = methods.length > 0 && (isCase || methods.some(asserts)) ? [owner, ...methods] : [];
    return found.map((node) => ({ name: nameOf(node), node, body: field(node, 'body') }));
  });
}

const isAssertion = (call: Node): boolean =>
  /^((assert|refute)(_\w+)?|expect|should(_not)?|(must|wont)_\w+)$/.test(methodOf(call));
const asserts = (root: Node): boolean => nodesOf(root, 'call').some(isAssertion);

export const syntax: Syntax = {
  grammar: () => grammar,
  functions: ['method', 'singleton_method', 'lambda'],
  inert: requiresIn,
  imports: (root) =>
    requiresIn(root).flatMap((call) => {
      const name = firstArgument(call);
      if (name?.type !== 'string') return [];
      return methodOf(call) === 'require' || name.text[1] === '.' ? unquoted(name) : `./${unquoted(name)}`;
    }),
  tests: (root) =>
    [...blockTests(root), ...methodTests(root)].sort((a, b) => a.node.startIndex - b.node.startIndex),
  asserts,
  usesTestLibrary: (root) => syntax.imports(root).some((name) => /^(rspec|minitest|test\/unit)\b/.test(name)),
};
