import go from '@vscode/tree-sitter-wasm/wasm/tree-sitter-go.wasm';
import { childrenOf, field, nodesOf, unquoted, type Node, type Syntax, type TestNode } from '../syntax';

export const grammar = new URL(go, import.meta.url);

const printed = /\/\/ *(unordered )?output:/i;

const usesTesting = (root: Node): boolean =>
  nodesOf(root, 'import_spec').some(({ text }) => /"testing"|\/testify\//.test(text));

export const testFunctions = (root: Node): TestNode[] =>
  childrenOf(root).flatMap((node) => {
    const name = node.type === 'function_declaration' ? (field(node, 'name')?.text ?? '') : '';
    const isTest = /^(Test|Fuzz)/.test(name) && /\b[TF]\b/.test(field(node, 'parameters')?.text ?? '');
    // An example is run only if it says what it prints.
    const isExample = name.startsWith('Example') && printed.test(node.text);
    return isTest || isExample ? [{ name, node, body: field(node, 'body') }] : [];
  });

export const syntax: Syntax = {
  grammar: () => grammar,
  functions: ['function_declaration', 'method_declaration', 'func_literal'],
  // What a failing test says checks nothing.
  inert: (root) => [
    ...nodesOf(root, 'import_declaration', 'package_clause'),
    ...nodesOf(root, 'call_expression').filter((call) =>
      /^t\.(Error|Fatal|Fail)\w*$/.test(field(call, 'function')?.text ?? ''),
    ),
  ],
  imports: (root) =>
    nodesOf(root, 'import_spec')
      .flatMap((spec) => field(spec, 'path') ?? [])
      .map(unquoted),
  tests: (root) => [
    ...testFunctions(root),
    ...nodesOf(root, 'call_expression').flatMap((node) => {
      const [title, body] =
        field(node, 'function')?.text === 't.Run' ? childrenOf(field(node, 'arguments')) : [];
      return title ? [{ name: title.text.replace(/^"|"$/g, ''), node, body: field(body, 'body') }] : [];
    }),
  ],
  asserts: usesTesting,
  usesTestLibrary: usesTesting,
  holdsExpectation(comment) {
    let line: Node | null = comment;
    while (line?.type === 'comment' && !printed.test(line.text)) line = line.previousSibling;
    return line?.type === 'comment';
  },
};
