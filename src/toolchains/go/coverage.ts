import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Sighting } from '../../ports/lines';
import { namesIn, textOf } from '../../system/disk';
import type { Coverage } from '../coverage';
import { enclosing } from '../shapes';
import { nodesOf } from '../syntax';
import type { Note, Settings } from './reporters/cover';

const kinds = [
  ...'expression send inc dec assignment return go defer if for expression_switch type_switch select break continue goto fallthrough'
    .split(' ')
    .map((kind) => `${kind}_statement`),
  'short_var_declaration',
  'var_declaration',
];

interface Block {
  file: string;
  first: number;
  last: number;
  /** Where it ends on its last line. */
  column: number;
  ran: boolean;
}

const blocksIn = (profile: string, { folders }: Note): Block[] =>
  [...profile.matchAll(/^(.*)\/([^/]+):(\d+)\.\d+,(\d+)\.(\d+) \d+ (\d+)\r?$/gm)].map(
    ([, id = '', name = '', first, last, column, count]) => ({
      file: path.join(folders[id] ?? '', name),
      first: Number(first),
      last: Number(last),
      column: Number(column),
      ran: count !== '0',
    }),
  );

export const coverage: Coverage = {
  mutation: { false: 'false', never: (condition) => `(${condition}) && false`, nothing: '' },
  // The head of a `case` in a `select` belongs to no block.
  statements: (root) =>
    nodesOf(root, ...kinds).filter(
      (node) =>
        enclosing(node, ['block']) !== null &&
        !(node.parent?.type === 'communication_case' && node.previousSibling?.type === 'case'),
    ),
  attach(files, folder, { root }) {
    const settings: Settings = {
      folder,
      packages: files.map((file) => path.dirname(path.join(root, file.path))),
    };
    return { files: { 'go-lines.json': JSON.stringify(settings) } };
  },
  async read(files, folder, { root }) {
    let blocks: Block[] = [];
    let doubt: string | undefined;
    const names = (await namesIn(folder)).filter((name) => name.endsWith('.note'));
    for (const name of names.map((each) => path.join(folder, each))) {
      const note = JSON.parse(await readFile(name, 'utf8')) as Note;
      doubt ??= note.doubt;
      blocks = blocks.concat(blocksIn((await textOf(name.replace(/note$/, 'profile'))) ?? '', note));
    }
    if (names.length === 0) return null;
    return files.map((file): Sighting => {
      const own = blocks.filter((block) => block.file === path.join(root, file.path));
      // In `} else if`, the block that the brace closes is not this statement's.
      const around = file.statements.map(({ line, column }) => ({
        line,
        blocks: own.filter(
          (block) =>
            block.first <= line && (line < block.last || (line === block.last && column + 1 < block.column)),
        ),
      }));
      return {
        path: file.path,
        ran: around
          .filter((each) => each.blocks.some(({ ran }) => ran))
          .map(({ line }) => ({ line, test: null })),
        absent:
          own.length > 0 ? around.filter((each) => each.blocks.length === 0).map(({ line }) => line) : [],
        doubt: doubt ?? (own.length === 0 ? 'The test command does not build this file' : undefined),
      };
    });
  },
};
