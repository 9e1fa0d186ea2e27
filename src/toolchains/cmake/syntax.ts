import cpp from '@vscode/tree-sitter-wasm/wasm/tree-sitter-cpp.wasm';
import { childrenOf, field, nodesOf, unquoted, type Node, type Syntax, type TestNode } from '../syntax';

export const grammar = new URL(cpp, import.meta.url);

/** GoogleTest, Catch2, doctest, Boost and Check open a test with a macro. */
const opensTest = /^((TYPED_)?TEST(_[FP])?|TEST_CASE\w*|SCENARIO|BOOST_\w+_TEST_CASE|START_TEST)$/;

export const functionName = (definition: Node): string =>
  field(field(definition, 'declarator'), 'declarator')?.text ?? '';

function asTest(node: Node): TestNode[] {
  if (node.type === 'call_expression') {
    const [title] = opensTest.test(field(node, 'function')?.text ?? '')
      ? childrenOf(field(node, 'arguments'))
      : [];
    // The parser takes the macro for a call, and its body for the next statement.
    return title ? [{ name: title.text.replace(/^"|"$/g, ''), node, body: null }] : [];
  }
  const name = functionName(node);
  const last = childrenOf(field(field(node, 'declarator'), 'parameters')).at(-1)?.text ?? '';
  return opensTest.test(name) || name.startsWith('test_')
    ? [{ name: opensTest.test(name) ? last : name, node, body: field(node, 'body') }]
    : [];
}

export const syntax: Syntax = {
  grammar: () => grammar,
  functions: ['function_definition'],
  inert: (root) => nodesOf(root, 'preproc_include'),
  imports: (root) =>
    nodesOf(root, 'preproc_include').flatMap((node) => {
      const file = field(node, 'path');
      return file?.type === 'string_literal' ? [unquoted(file)] : [];
    }),
  tests: (root) => nodesOf(root, 'function_definition', 'call_expression').flatMap(asTest),
  asserts: (root) =>
    nodesOf(root, 'call_expression').some((call) =>
      /^(assert$|(TEST_)?ASSERT|EXPECT_|REQUIRE|CHECK)/.test(field(call, 'function')?.text ?? ''),
    ),
};
