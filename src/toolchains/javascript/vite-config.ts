import { divideBySpans, insertion, replaceSpans, type Divider, type Span } from '../divider';
import { field, nodesOf, withTree, type Node } from '../syntax';
import { grammarOf } from './syntax';

interface Layout {
  /** The `test` entry with its comma. */
  blocks: Span[];
  /** Just inside the configuration object. */
  opening: number | null;
}

function isConfiguration({ parent }: Node): boolean {
  const callee = parent?.type === 'arguments' ? field(parent.parent, 'function')?.text : undefined;
  const isExported = parent?.type === 'export_statement' || field(parent, 'left')?.text === 'module.exports';
  return isExported || callee === 'defineConfig';
}

function readLayout(root: Node): Layout {
  if (root.hasError) throw new Error('it does not parse');
  const entry = nodesOf(root, 'pair', 'shorthand_property_identifier').find(
    // A loader rule has a `test` too, but that is a regular expression.
    (node) =>
      /^['"]?test['"]?$/.test((field(node, 'key') ?? node).text) && field(node, 'value')?.type !== 'regex',
  );
  if (entry && field(entry, 'value')?.type !== 'object')
    throw new Error('its test settings are not written in place');
  const last = entry?.nextSibling?.type === ',' ? entry.nextSibling : entry;
  const object = nodesOf(root, 'object').find(isConfiguration);
  return {
    blocks: entry && last ? [{ start: entry.startIndex, end: last.endIndex }] : [],
    opening: object ? object.startIndex + 1 : null,
  };
}

/** Vitest's part of Vite's configuration. */
export function viteDivider(path: string): Divider {
  const layoutOf = (text: string): Promise<Layout> => withTree(grammarOf(path), text, readLayout);
  return {
    divide: async (text) => divideBySpans(text, (await layoutOf(text)).blocks),
    async graft(code, setup) {
      const [incoming] = (await layoutOf(setup)).blocks;
      const text = incoming ? setup.slice(incoming.start, incoming.end).replace(/,?$/, ',') : '';
      const { blocks, opening } = await layoutOf(code);
      if (blocks[0]) return replaceSpans(code, [{ ...blocks[0], text }]);
      if (opening === null) throw new Error('it has no plain configuration object');
      return replaceSpans(code, [insertion(opening, text)]);
    },
  };
}
