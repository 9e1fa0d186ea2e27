import javascript from '@vscode/tree-sitter-wasm/wasm/tree-sitter-javascript.wasm';
import tsx from '@vscode/tree-sitter-wasm/wasm/tree-sitter-tsx.wasm';
import typescript from '@vscode/tree-sitter-wasm/wasm/tree-sitter-typescript.wasm';
import { childrenOf, field, nodesOf, unquoted, type Node, type Syntax } from '../syntax';

export const script = String.raw`[cm]?[jt]sx?`;
const scriptFile = new RegExp(`\\.${script}$`);
export const isScript = (path: string): boolean => scriptFile.test(path);

export const grammarOf = (path: string): URL =>
  new URL(path.endsWith('.tsx') ? tsx : /\.[cm]?ts$/.test(path) ? typescript : javascript, import.meta.url);

const callbacks = ['arrow_function', 'function_expression', 'generator_function'];
const isText = ({ type }: Node): boolean => type === 'string' || type === 'template_string';

/** The names in `test.concurrent.each(rows)`, from the left. */
function calleeOf(node: Node | null): string[] {
  if (node?.type === 'call_expression') return calleeOf(field(node, 'function'));
  if (node?.type !== 'member_expression') return [node?.text ?? ''];
  return [...calleeOf(field(node, 'object')), field(node, 'property')?.text ?? ''];
}

const loaders = (root: Node): Node[] =>
  nodesOf(root, 'call_expression').filter((call) =>
    /^(require(\.resolve)?|import|(jest|vi)\.(mock|requireActual|importActual))$/.test(
      calleeOf(call).join('.'),
    ),
  );

/** A benchmark's `suite` has these methods, and no runner's does. */
const ofBenchmarks = /^(add|on|run)$/;

const testLibraries = /^(node:test|vitest|@jest\/globals|chai|tape|ava|@testing-library\/[\w-]+)$/;

const calls = (root: Node, name: string): boolean =>
  nodesOf(root, 'call_expression').some((call) => calleeOf(call)[0] === name);

const importsIn = (root: Node): string[] =>
  [
    ...nodesOf(root, 'import_statement', 'export_statement', 'import_require_clause').map((node) =>
      field(node, 'source'),
    ),
    ...loaders(root).map((call) => childrenOf(field(call, 'arguments'))[0]),
  ].flatMap((source) => (source && isText(source) ? [unquoted(source)] : []));

export const syntax: Syntax = {
  grammar: (path) => (isScript(path) ? grammarOf(path) : null),
  functions: [...callbacks, 'function_declaration', 'generator_function_declaration', 'method_definition'],
  inert: (root) => [
    ...nodesOf(root, 'import_statement'),
    ...loaders(root).flatMap((call) =>
      call.parent?.type === 'variable_declarator' ? (call.parent.parent ?? []) : [],
    ),
  ],
  imports: importsIn,
  tests: (root) =>
    nodesOf(root, 'call_expression').flatMap((node) => {
      const [first = '', second] = calleeOf(node);
      const opens =
        (/^[xf]?(describe|suite|context|test|it|specify|tape)$/.test(first) &&
          !ofBenchmarks.test(second ?? '')) ||
        (second === 'test' && /^(t|st|tap|Deno|QUnit)$/.test(first));
      const [title, ...rest] = opens ? childrenOf(field(node, 'arguments')) : [];
      const callback = rest.findLast(({ type }) => callbacks.includes(type));
      if (!title || !(callback ?? (isText(title) && rest.length > 0))) return [];
      return [{ name: isText(title) ? unquoted(title) : title.text, node, body: field(callback, 'body') }];
    }),
  asserts: (root) =>
    calls(root, 'assert') ||
    calls(root, 'expect') ||
    importsIn(root).some((name) => /^(node:)?assert\b/.test(name)),
  usesTestLibrary: (root) =>
    calls(root, 'expect') || importsIn(root).some((name) => testLibraries.test(name)),
};
