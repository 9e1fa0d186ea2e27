import { createHash } from 'node:crypto';
import { appendFile, mkdir, utimes } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { deflate } from 'node:zlib';
import { InputError } from '../../core/errors';
import { ifPresent, textOf } from '../../system/disk';
import { replaceFile, statOf } from '../../system/files';
import type { WorkspaceLocation } from '../location';
import { createGit, gitEnvironment, type Git } from './command';
import { ObjectReader } from './object-reader';
import { createRepository, type ObjectFormat } from './private-repository';
import { readLayout, readSettings, type Layout, type Settings } from './repository';

/** Panda's own objects, which borrow the user's and never add to them. */
export interface Store {
  root: string;
  home: string;
  isRepository: boolean;
  format: ObjectFormat;
  objects: string;
  emptyTree: string;
  layout: Layout;
  settings: Settings;
  /** Git as the user runs it: it finds their repository, and what it writes goes there. */
  user: Git;
  /** The user's repository, settings and working files, with new objects going to the store. */
  git: Git;
  /** The store alone, out of reach of the user's settings and attributes. */
  plain: Git;
  reader: ObjectReader;
  /** Throws if the object is gone. */
  body(id: string): Promise<Buffer>;
  idOf(type: ObjectType, body: Uint8Array): string;
  write(type: ObjectType, body: Uint8Array): Promise<string>;
  /** Pruning spares young objects and what they hold. False if the store does not have this one itself. */
  freshen(id: string): Promise<boolean>;
  /** Makes another repository's objects readable. */
  borrow(objects: string): Promise<void>;
}

type ObjectType = 'blob' | 'tree' | 'commit';

export function storeFolder(home: string): string {
  return path.join(home, 'store');
}

/** A run opens its workspace several times in a row. Whoever locates the workspace anew asks git again. */
const facts = new WeakMap<WorkspaceLocation, { at: number; found: [Layout, Settings] }>();
const FACTS_MS = 3000;

async function factsOf(location: WorkspaceLocation, user: Git): Promise<[Layout, Settings]> {
  const known = facts.get(location);
  if (known && performance.now() - known.at < FACTS_MS) return known.found;
  const found = await Promise.all([readLayout(user), readSettings(user)]);
  facts.set(location, { at: performance.now(), found });
  return found;
}

export async function openStore(
  location: WorkspaceLocation,
  { home, env, signal }: { home: string; env: NodeJS.ProcessEnv; signal: AbortSignal },
): Promise<Store> {
  const { root, isRepository } = location;
  const gitDir = storeFolder(home);
  const objects = path.join(gitDir, 'objects');
  const user = createGit({ cwd: root, env: gitEnvironment(env), signal });
  const [layout, settings]: [Layout, Settings] = isRepository
    ? await factsOf(location, user)
    : [
        { gitDir, objects, index: path.join(gitDir, 'index'), format: 'sha1' },
        { sparse: false, missingFilters: [], config: [] },
      ];
  const { format } = layout;
  const laidOut = await textOf(path.join(gitDir, 'config'));
  if (!(await statOf(path.join(gitDir, 'HEAD'))) || laidOut?.includes('sha256') !== (format === 'sha256')) {
    await createRepository(gitDir, { format, verbatim: true });
  }

  const git = user.at({
    env: { GIT_DIR: layout.gitDir, GIT_WORK_TREE: root, GIT_OBJECT_DIRECTORY: objects },
    config: settings.config,
  });
  const reader = new ObjectReader(git.place);
  const header = (type: ObjectType, body: Uint8Array): Buffer => Buffer.from(`${type} ${body.length}\0`);
  const idOf: Store['idOf'] = (type, body) =>
    createHash(format).update(header(type, body)).update(body).digest('hex');

  const fileOf = (id: string): string => path.join(objects, id.slice(0, 2), id.slice(2));

  const store: Store = {
    root,
    home,
    isRepository,
    format,
    objects,
    emptyTree: idOf('tree', Buffer.alloc(0)),
    layout,
    settings,
    user,
    git,
    plain: user.at({
      cwd: gitDir,
      env: {
        GIT_DIR: gitDir,
        // Git for Windows knows this name too, while some of its builds refuse `NUL`.
        GIT_CONFIG_GLOBAL: '/dev/null',
        GIT_CONFIG_NOSYSTEM: '1',
        GIT_CONFIG_COUNT: '0',
      },
    }),
    reader,
    idOf,
    async body(id) {
      const body = (await reader.read(id))?.body;
      if (body) return body;
      throw new InputError(
        'snapshot_missing',
        `Git no longer has the object ${id.slice(0, 7)} of this run's snapshot. Start a new run.`,
      );
    },
    // A loose object is written here, not by git, so that a changed path costs no process and no index.
    async write(type, body) {
      const id = idOf(type, body);
      if (!(await store.freshen(id))) {
        await replaceFile(fileOf(id), await promisify(deflate)(Buffer.concat([header(type, body), body])));
      }
      return id;
    },
    freshen: async (id) => (await ifPresent(utimes(fileOf(id), new Date(), new Date()))) !== null,
    async borrow(folder) {
      const file = path.join(objects, 'info', 'alternates');
      if ((await textOf(file))?.split('\n').includes(folder)) return;
      await mkdir(path.dirname(file), { recursive: true });
      await appendFile(file, `${folder}\n`);
      reader.restart();
    },
  };
  if (isRepository) await store.borrow(layout.objects);
  return store;
}
