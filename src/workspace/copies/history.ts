import path from 'node:path';
import type { TreeId } from '../../core/snapshot';
import { textOf } from '../../system/disk';
import { removeAll, replaceFile } from '../../system/files';
import type { Store } from '../git/store';
import { plantRepository, type Checkout } from './checkout';

/**
 * Git in the copy sees the user's HEAD, branches and tags, with the tree staged on top. The refs are copies and the
 * objects are borrowed, and there is no remote, so nothing that a test does there reaches the user's repository.
 */
export async function plantHistory(store: Store, checkout: Checkout, tree: TreeId): Promise<void> {
  const [shown, ownHead, shallow] = await Promise.all([
    store.user.text(['show-ref', '--head'], { allow: [1] }),
    textOf(path.join(store.layout.gitDir, 'HEAD')),
    textOf(path.join(store.layout.objects, '..', 'shallow')),
    plantRepository(store, checkout, tree, false),
  ]);
  const commit = /^(\w+) HEAD$/m.exec(shown)?.[1];
  if (commit === undefined) return;
  const refs = shown.split('\n').filter((line) => /^\w+ refs\/(heads|tags|remotes)\//.test(line));
  const branch = /^ref: (.*)/.exec(ownHead ?? '')?.[1];
  const gitDir = path.join(checkout.root, '.git');
  await Promise.all([
    removeAll(path.join(gitDir, 'refs', 'heads')),
    replaceFile(path.join(gitDir, 'packed-refs'), refs.map((line) => `${line}\n`).join('')),
    replaceFile(
      path.join(gitDir, 'HEAD'),
      refs.includes(`${commit} ${branch ?? ''}`) ? `ref: ${branch ?? ''}\n` : `${commit}\n`,
    ),
    shallow !== null && replaceFile(path.join(gitDir, 'shallow'), shallow),
  ]);
}
