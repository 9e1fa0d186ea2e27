import fc from 'fast-check';
import { expect, it } from 'vitest';
import { filesIn, isListed } from '../../../src/core/paths';
import { project, withTexts, workspaceAt } from '../../support/workspace';

const name = fc.constantFrom('a', 'a.b', 'a0', 'a-b', 'b', '\uff21', '😀');
const file = fc.array(name, { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/'));

it('finds files and the content of a folder in a sorted listing', () => {
  fc.assert(
    fc.property(fc.uniqueArray(file, { maxLength: 40 }), file, (files, wanted) => {
      const listing = files.sort();
      expect(isListed(listing, wanted)).toBe(listing.includes(wanted));
      for (const folder of ['', wanted]) {
        const inside = listing.filter((path) => path.split('/').slice(0, -1).join('/') === folder);
        expect(filesIn(listing, folder)).toEqual(inside);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

it('lists a tree the same whether or not another was listed first', async () => {
  const { root, home, workspace, base } = await project({ 'a/b': '', 'a.b': '', c: '', '😀': '', z: '' });
  const without = await workspace.edit(base, [
    { path: 'a/b', delete: true },
    { path: 'c', delete: true },
  ]);
  const tree = await withTexts(workspace, without.tree, { a: '', 'c/d': '', '\uff21': '', z: 'changed' });
  const expected = ['a', 'a.b', 'c/d', 'z', '😀', '\uff21'];
  expect(await workspace.list(base)).toEqual(['a.b', 'a/b', 'c', 'z', '😀']);
  expect(await workspace.list(tree)).toEqual(expected);
  expect(await (await workspaceAt(root, { home })).list(tree)).toEqual(expected);
});
