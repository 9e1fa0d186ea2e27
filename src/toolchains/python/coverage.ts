import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Sighting } from '../../ports/lines';
import { statementAt, type Coverage } from '../coverage';
import { field, nodesOf, type Node } from '../syntax';
import recorder from './reporters/panda_lines.py?text';

const kinds = [
  ...'expression return raise assert delete import import_from if for while try with match break continue pass'
    .split(' ')
    .map((kind) => `${kind}_statement`),
  'elif_clause',
  'function_definition',
  'class_definition',
];

/** What only a type checker reads. */
function isForTypes(node: Node): boolean {
  const owner = node.parent?.parent;
  const isGuarded =
    owner?.type === 'if_statement' && /^(\w+\.)?TYPE_CHECKING$/.test(field(owner, 'condition')?.text ?? '');
  return node.text === '...' || isGuarded || (node.parent !== null && isForTypes(node.parent));
}

export const coverage: Coverage = {
  mutation: {
    false: 'False',
    never: (condition) => `(${condition}) and False`,
    nothing: 'pass',
    noValue: 'None',
  },
  statements: (root) => nodesOf(root, ...kinds).filter((node) => !isForTypes(node)),
  attach(files, folder, { root }) {
    const watched = files.map((file) => [
      path.join(root, file.path),
      file.statements.map(({ line }) => line),
    ]);
    const program = path.join(folder, 'sitecustomize.py');
    return {
      files: { [program]: `${recorder}\nwatch(${JSON.stringify(watched)})\n`, 'python/lines.txt': program },
    };
  },
  async read(files, folder, _, reported) {
    const records = (await readFile(path.join(folder, 'records'), 'utf8'))
      .split(/\r?\n/)
      .map((line) => line.split('\t'));
    if (!records.some(([kind]) => kind === 'started')) return null;
    const escaped = records.some(([kind]) => kind === 'escaped');
    return files.map((file, index): Sighting => {
      const own = records.filter(([, key = '']) => key.split(':')[0]?.split(',').includes(String(index)));
      const ran = own.flatMap(([kind, key = '', test = '']) => {
        const statement = kind === 'ran' ? statementAt(file, Number(key.split(':')[1])) : undefined;
        // pytest names a file from its own root.
        const [only, other] = reported.filter((each) => `/${each}`.endsWith(`/${test}`));
        return statement ? [{ line: statement.line, test: only && !other ? only : null }] : [];
      });
      const doubt = escaped
        ? 'The tests start Python with an environment of their own'
        : own.some(([kind]) => kind === 'traced')
          ? 'Another tracer was at work'
          : undefined;
      return { path: file.path, ran, doubt };
    });
  },
};
