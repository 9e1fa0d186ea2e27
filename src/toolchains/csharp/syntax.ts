import csharp from '@vscode/tree-sitter-wasm/wasm/tree-sitter-c-sharp.wasm';
import { childrenOf, field, nodesOf, type Node, type Syntax } from '../syntax';

const grammar = new URL(csharp, import.meta.url);

/** The attributes of xUnit, NUnit and MSTest, and those that projects derive from them. */
const isTest = (method: Node): boolean =>
  childrenOf(method)
    .filter(({ type }) => type === 'attribute_list')
    .flatMap(childrenOf)
    .some((attribute) =>
      /(Fact|Theory|Test|TestCase(Source)?|TestMethod)(Attribute)?$/.test(
        field(attribute, 'name')?.text ?? '',
      ),
    );

const isAssertion = (call: Node): boolean =>
  /^(\w+\.)*\w*Assert\.|\.Should\w*(<.*>)?$/.test(field(call, 'function')?.text ?? '');

export const syntax: Syntax = {
  grammar: () => grammar,
  functions: [
    'method_declaration',
    'constructor_declaration',
    'local_function_statement',
    'lambda_expression',
  ],
  inert: (root) => nodesOf(root, 'using_directive'),
  imports: (root) => nodesOf(root, 'using_directive').map((node) => childrenOf(node).at(-1)?.text ?? ''),
  tests: (root) =>
    nodesOf(root, 'method_declaration')
      .filter(isTest)
      .map((node) => ({ name: field(node, 'name')?.text ?? '', node, body: field(node, 'body') })),
  asserts: (root) => nodesOf(root, 'invocation_expression').some(isAssertion),
  usesTestLibrary: (root) =>
    syntax.imports(root).some((name) => /^(Xunit|NUnit|Microsoft\.VisualStudio\.TestTools)\b/.test(name)),
};
