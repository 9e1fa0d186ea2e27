import type { Span } from '../divider';
import { childrenOf, field, nodesOf, spanOf, withTree, type Node } from '../syntax';
import { grammar, hasAttribute, isPreamble, preambleOf, testAttribute } from './syntax';

export interface RustItem extends Span {
  /** The headers of the blocks around it, such as "impl Stack"; "" at the top of the file. */
  container: string;
  /** Its keyword and name, such as "fn push"; "crate" for the `//!` comment. */
  key: string;
  /** Compiled only for tests. */
  test: boolean;
  /** Its doc comments, where they hold an example. */
  examples: Span[];
  /** For a module, trait or impl: where its closing brace is. */
  close: number | null;
}

const onlyForTests = /#!?\[\s*cfg\(\s*(?:test\s*\)|all\((?:[^()]*,)?\s*test\s*[,)])/;
const keywords: Record<string, string> = {
  function_item: 'fn',
  function_signature_item: 'fn',
  macro_definition: 'macro_rules!',
};

const isInner = (node: Node): boolean =>
  node.type === 'inner_attribute_item' || field(node, 'inner') !== null;

function examplesIn(nodes: Node[], marker: 'inner' | 'outer'): Span[] {
  const comments = nodes.filter((node) => field(node, marker) !== null);
  return comments.some(({ text }) => /```|~~~/.test(text)) ? comments.map(spanOf) : [];
}

const invocationIn = (item: Node): Node | undefined =>
  [item, ...(item.type === 'expression_statement' ? childrenOf(item) : [])].find(
    ({ type }) => type === 'macro_invocation',
  );

/** A macro that makes tests beside types or public functions is code, since swapping it would swap those too. */
const makesOnlyTests = ({ text }: Node): boolean =>
  testAttribute.test(text) && !/^\s*(impl|struct|enum|trait|pub|const|static)\b/m.test(text);

function keyOf(item: Node, body: Node | null): string {
  const name = field(item, 'name')?.text;
  if (name !== undefined) return `${keywords[item.type] ?? item.type.replace(/_item$/, '')} ${name}`;
  const header = item.text.slice(0, (body?.startIndex ?? item.endIndex) - item.startIndex);
  return header
    .replace(/^pub(\(.*?\))?/, '')
    .replace(/\s+/g, ' ')
    .trim();
}

function itemsIn(block: Node, container: string, testMacros: Set<string>): RustItem[] {
  const from = container === '' ? 0 : block.startIndex + 1;
  const children = childrenOf(block);
  const items: RustItem[] = [
    {
      start: from,
      end: from,
      container,
      key: 'crate',
      test: false,
      examples: examplesIn(children, 'inner'),
      close: null,
    },
  ];
  // Inner attributes and `//!` comments belong to the block, not to its first item.
  let start = children.findLast(isInner)?.endIndex ?? from;
  for (const item of children.filter((node) => !isInner(node) && !isPreamble(node))) {
    const body = /^(mod|impl|trait)_item$/.test(item.type) ? field(item, 'body') : null;
    const key = keyOf(item, body);
    const invocation = invocationIn(item);
    const macro = (
      field(invocation, 'macro') ?? (item.type === 'macro_definition' ? field(item, 'name') : null)
    )?.text;
    const test =
      hasAttribute(item, onlyForTests) ||
      hasAttribute(item, testAttribute) ||
      (macro !== undefined && (testMacros.has(macro) || makesOnlyTests(item))) ||
      (item.type === 'empty_statement' && items.at(-1)?.test === true) ||
      (/^mod tests?$/.test(key) && testAttribute.test(item.text)) ||
      childrenOf(body).some((node) => node.type === 'inner_attribute_item' && onlyForTests.test(node.text));
    const examples = test ? [] : examplesIn(preambleOf(item), 'outer');
    items.push({
      start,
      end: item.endIndex,
      container,
      key,
      test,
      examples,
      close: body && body.endIndex - 1,
    });
    if (body && !test) items.push(...itemsIn(body, `${container}/${key}`, testMacros));
    start = item.endIndex;
  }
  return items;
}

/** A flaw inside a function or a macro leaves the items around it as they are. */
function hidesItems(root: Node): boolean {
  const isEnclosed = (node: Node | null): boolean =>
    node !== null &&
    ((/^(block|token_tree|macro_definition|\w+_list)$/.test(node.type) && node.type !== 'declaration_list') ||
      isEnclosed(node.parent));
  return nodesOf(root, 'ERROR').some((error) => !isEnclosed(error) && /#\[|\/\/[/!]|\{/.test(error.text));
}

/** The items of a file, with those inside modules, traits and impls. Bodies of functions are not entered. */
export function rustItems(text: string): Promise<RustItem[]> {
  return withTree(grammar, text, (root) => {
    if (root.hasError && hidesItems(root) && /#\[[^\]]*test|```|~~~/.test(text))
      throw new Error('it does not parse');
    const macros = nodesOf(root, 'macro_definition').filter(makesOnlyTests);
    return itemsIn(root, '', new Set(macros.map((macro) => field(macro, 'name')?.text ?? '')));
  });
}

export function isTestOnlyFile(text: string): Promise<boolean> {
  return withTree(grammar, text, (root) =>
    childrenOf(root).some((node) => node.type === 'inner_attribute_item' && onlyForTests.test(node.text)),
  );
}

export interface Source {
  text: string;
  first: number;
  last: number;
  /** A macro can make any test. A description can only make an example, on its own lines. */
  kind: 'macro' | 'description';
}

/** The parts of a file from which the compiler may make tests that no item shows. */
export function possibleSources(text: string): Promise<Source[]> {
  return withTree(grammar, text, (root) => {
    const isItem = (node: Node | null): boolean =>
      node?.type === 'expression_statement'
        ? isItem(node.parent)
        : /^(source_file|declaration_list)$/.test(node?.type ?? '');
    const macros = nodesOf(root, 'macro_definition', 'macro_invocation', 'attribute_item').filter(
      ({ parent }) => isItem(parent),
    );
    const comments = nodesOf(root, 'line_comment', 'block_comment').filter(
      (node) => field(node, 'doc') !== null,
    );
    const sources: Source[] = [];
    for (const node of [...macros, ...comments]) {
      const [first, last] = [node.startPosition.row + 1, node.endPosition.row + 1];
      const previous = sources.at(-1);
      const kind = node.type.endsWith('comment') ? 'description' : 'macro';
      if (kind === 'description' && previous?.kind === kind && previous.last === first)
        Object.assign(previous, { last, text: previous.text + node.text });
      else sources.push({ text: node.text, first, last, kind });
    }
    return sources;
  });
}
