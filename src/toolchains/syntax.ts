// Reads source with tree-sitter. The runtime and each grammar load on first use.
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { brotliDecompress } from 'node:zlib';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import runtime from '@vscode/tree-sitter-wasm/wasm/tree-sitter.wasm';
import type { Span } from './divider';

export type Node = TreeSitter.Node;

/** A test or a group of them. What comes before its `body` is its heading. */
export interface TestNode {
  name: string;
  node: Node;
  body: Node | null;
}

/** How to read one language. */
export interface Syntax {
  /** The grammar's file, or null for a source that has none. */
  grammar(path: string): URL | null;
  /** The node types of functions, and of what holds no behaviour beyond comments: imports, attributes. */
  functions: string[];
  inert(root: Node): Node[];
  /** Modules, as they are written. */
  imports(root: Node): string[];
  tests(root: Node): TestNode[];
  /** Whether the file makes an assertion. */
  asserts(root: Node): boolean;
  usesTestLibrary?(root: Node): boolean;
  /** Whether a runner reads this comment as what a test expects. */
  holdsExpectation?(comment: Node): boolean;
}

export interface Definition extends Span {
  name: string;
  line_start: number;
  line_end: number;
}

/** What Panda needs to know of a file, in any language. */
export interface Outline {
  /** False if the parser had to skip something, which may have been a test. */
  sound: boolean;
  imports: string[];
  /** Outermost first. The name of an anonymous function is "". */
  functions: Definition[];
  tests: (Definition & { heading: Span })[];
  asserts: boolean;
  usesTestLibrary: boolean;
  /** Comments, imports and attributes. */
  inert: Span[];
  strings: Span[];
}

let library: Promise<typeof TreeSitter> | undefined;
const parsers = new Map<string, Promise<TreeSitter.Parser>>();

const unpack = async (file: URL): Promise<Buffer> => promisify(brotliDecompress)(await readFile(file));

async function loadLibrary(): Promise<typeof TreeSitter> {
  const loaded = (await import('@vscode/tree-sitter-wasm')).default;
  const options = {
    locateFile: (name: string) => name,
    wasmBinary: await unpack(new URL(runtime, import.meta.url)),
  };
  await loaded.Parser.init(options);
  return loaded;
}

async function loadParser(grammar: URL): Promise<TreeSitter.Parser> {
  const { Parser, Language } = await (library ??= loadLibrary());
  return new Parser().setLanguage(await Language.load(await unpack(grammar)));
}

/** The tree lives outside the garbage collector's reach, so no node may outlive `read`. */
export async function withTree<T>(grammar: URL, text: string, read: (root: Node) => T): Promise<T> {
  const parser = parsers.get(grammar.href) ?? loadParser(grammar);
  parsers.set(grammar.href, parser);
  const tree = (await parser).parse(text);
  if (!tree) throw new Error('The parser gave no tree.');
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}

export const spanOf = ({ startIndex, endIndex }: Node): Span => ({ start: startIndex, end: endIndex });
export const field = (node: Node | null | undefined, name: string): Node | null =>
  node?.childForFieldName(name) ?? null;
export const childrenOf = (node: Node | null | undefined): Node[] =>
  node?.namedChildren.filter((child) => child !== null) ?? [];
export const nodesOf = (root: Node, ...types: string[]): Node[] =>
  root.descendantsOfType(types).filter((node) => node !== null);
/** The content of a string in single quotation marks of any kind. */
export const unquoted = (node: Node): string => node.text.slice(1, -1);

const comments = ['comment', 'line_comment', 'block_comment'];
const strings = [
  'string',
  'template_string',
  'string_literal',
  'raw_string_literal',
  'encapsed_string',
  'verbatim_string_literal',
];

function definitionOf(name: string, node: Node): Definition {
  return {
    name,
    ...spanOf(node),
    line_start: node.startPosition.row + 1,
    line_end: node.endPosition.row + 1,
  };
}

/** A function is named by itself, or by what it is declared as or assigned to. */
function nameOf(node: Node): string {
  const declared = field(field(node, 'declarator'), 'declarator');
  const assigned = ['name', 'key', 'left'].map((name) => field(node.parent, name)).find(Boolean);
  return (field(node, 'name') ?? declared ?? assigned)?.text ?? '';
}

export function readOutline(syntax: Syntax, root: Node): Outline {
  return {
    sound: !root.hasError,
    imports: syntax.imports(root),
    functions: nodesOf(root, ...syntax.functions).map((node) => definitionOf(nameOf(node), node)),
    tests: syntax.tests(root).map(({ name, node, body }) => ({
      ...definitionOf(name, node),
      heading: { start: node.startIndex, end: body?.startIndex ?? node.endIndex },
    })),
    asserts: syntax.asserts(root),
    usesTestLibrary: syntax.usesTestLibrary?.(root) ?? false,
    inert: [...nodesOf(root, ...comments), ...syntax.inert(root)].map(spanOf),
    strings: nodesOf(root, ...strings).map(spanOf),
  };
}

/** The tree's shape and tokens, which are equal for two texts that differ only in comments and layout. */
export function readMeaning(root: Node): string {
  const cursor = root.walk();
  const tokens: string[] = [];
  for (let depth = 0; depth >= 0;) {
    const isComment = comments.includes(cursor.nodeType);
    const isWhole = isComment || strings.includes(cursor.nodeType);
    if (!isWhole && cursor.gotoFirstChild()) {
      depth++;
      continue;
    }
    // A string that stands alone as a statement is a description.
    const describes = isWhole && cursor.currentNode.parent?.type === 'expression_statement';
    if (!isComment && !describes) tokens.push(`${depth} ${cursor.nodeText}`);
    while (depth >= 0 && !cursor.gotoNextSibling()) {
      cursor.gotoParent();
      depth--;
    }
  }
  cursor.delete();
  return tokens.join('\n');
}
