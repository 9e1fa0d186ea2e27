import python from '@vscode/tree-sitter-wasm/wasm/tree-sitter-python.wasm';
import { childrenOf, field, nodesOf, type Node, type Syntax } from '../syntax';

export const grammar = new URL(python, import.meta.url);

export const nameOf = (definition: Node): string => field(definition, 'name')?.text ?? '';

/** The first statement of a module, a class or a function. */
export const firstStatement = (owner: Node): Node | undefined =>
  childrenOf(field(owner, 'body') ?? owner).find(({ type }) => type !== 'comment');

export function docstringOf(owner: Node): Node | null {
  const first = firstStatement(owner);
  const [value, more] = first?.type === 'expression_statement' ? childrenOf(first) : [];
  return value?.type === 'string' && !more ? value : null;
}

const definitionsIn = (root: Node): Node[] => nodesOf(root, 'function_definition', 'class_definition');
const importsIn = (root: Node): Node[] => nodesOf(root, 'import_statement', 'import_from_statement');

function isTest(definition: Node): boolean {
  if (definition.type === 'function_definition') return nameOf(definition).startsWith('test');
  const methods = nodesOf(definition, 'function_definition');
  const isCase = /TestCase\b/.test(field(definition, 'superclasses')?.text ?? '');
  return isCase || (nameOf(definition).startsWith('Test') && methods.some(isTest));
}

export const syntax: Syntax = {
  grammar: (path) => (/\.pyi?$/.test(path) ? grammar : null),
  functions: ['function_definition', 'lambda'],
  inert: (root) => [
    ...importsIn(root),
    ...[root, ...definitionsIn(root)].flatMap((owner) => docstringOf(owner) ?? []),
  ],
  // In `from a import b`, either `a` or `a.b` may be the module.
  imports: (root) =>
    importsIn(root).flatMap((statement) => {
      const origin = field(statement, 'module_name')?.text;
      const names = statement
        .childrenForFieldName('name')
        .map((name) => (field(name, 'name') ?? name)?.text ?? '');
      return origin === undefined
        ? names
        : [origin, ...names.map((name) => origin.replace(/\.?$/, '.') + name)];
    }),
  tests: (root) =>
    definitionsIn(root)
      .filter(isTest)
      .map((definition) => ({
        name: nameOf(definition),
        node: definition,
        body: field(definition, 'body'),
      })),
  asserts: (root) =>
    nodesOf(root, 'assert_statement').length > 0 ||
    nodesOf(root, 'identifier').some(({ text }) => /^(assert[A-Z_]|AssertionError$)/.test(text)),
  usesTestLibrary: (root) => syntax.imports(root).some((name) => /^(pytest|unittest)\b/.test(name)),
};
