// Rust's own coverage needs LLVM's tools and a rebuild of everything, so statements are marked in the scratch copy.
import { namesIn } from '../../system/disk';
import type { Coverage } from '../coverage';
import { isComment } from '../shapes';
import { childrenOf, field, nodesOf, type Node } from '../syntax';
import { preambleOf } from './syntax';

/** The folder is fixed as the code is built, so a program that a test starts reports too. It works without `std`. */
const marker = (name: string): string =>
  `{ extern crate std as panda; static ONCE: panda::sync::Once = panda::sync::Once::new(); ONCE.call_once(|| drop(panda::fs::File::create(concat!(env!("PANDA_LINES"), "/${name}")))); }; `;

/** What the compiler works out can call no marker. */
function isConstant(node: Node | null): boolean {
  if (!node) return false;
  if (node.type === 'function_item')
    return /\bconst\b/.test(childrenOf(node).find(({ type }) => type === 'function_modifiers')?.text ?? '');
  return (
    /^(const_(item|block)|static_item|array_type|enum_variant)$/.test(node.type) || isConstant(node.parent)
  );
}

/** A marker would come between a statement and its attribute. */
const isPlain = (node: Node): boolean =>
  !isComment(node) &&
  !/_item$|^(use_declaration|macro_definition|label|empty_statement|extern_crate_declaration)$/.test(
    node.type,
  ) &&
  preambleOf(node).every(isComment);

export const coverage: Coverage = {
  mutation: { false: 'false', never: (condition) => `(${condition}) && false`, nothing: '' },
  statements: (root) =>
    [
      ...nodesOf(root, 'block').flatMap(childrenOf),
      ...nodesOf(root, 'match_arm')
        .flatMap((arm) => field(arm, 'value') ?? [])
        .filter(({ type }) => type !== 'block'),
    ].filter((node) => isPlain(node) && !isConstant(node)),
  mark({ text, statements }, index) {
    const insertions = statements.flatMap(({ line, start, end, holder }): [number, string][] =>
      holder === 'match_arm'
        ? [
            [start, `{ ${marker(`${index}-${line}`)}`],
            [end, ' }'],
          ]
        : [[start, marker(`${index}-${line}`)]],
    );
    return insertions
      .sort(([a], [b]) => b - a)
      .reduce((marked, [at, code]) => marked.slice(0, at) + code + marked.slice(at), text);
  },
  attach: (_, folder) => ({ env: { PANDA_LINES: folder } }),
  async read(files, folder, { runners }) {
    const names = new Set(await namesIn(folder));
    const sightings = files.map(({ path, statements }, index) => ({
      path,
      ran: statements
        .filter(({ line }) => names.has(`${index}-${line}`))
        .map(({ line }) => ({ line, test: null })),
    }));
    return runners.some((name) => /cargo|nextest/.test(name)) || sightings.some(({ ran }) => ran.length > 0)
      ? sightings
      : null;
  },
};
