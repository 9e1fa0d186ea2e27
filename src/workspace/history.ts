import type { SimpleGit } from 'simple-git';
import { InputError } from '../core/errors';
import type { Base, Snapshot } from '../core/snapshot';
import type { Target } from '../ports/workspace';
import type { Store } from './git/store';
import { stagedTree } from './snapshots/snapshot';

const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop', 'development', 'default'];

const ALL_BRANCHES = "'+refs/heads/*:refs/remotes/origin/*'";

const mostMessages = 30;

const short = (commit: string): string => commit.slice(0, 7);

export async function resolveTarget(
  store: Store,
  target: Exclude<Target, { type: 'pull_request' | 'pushed' }>,
  takeSnapshot: () => Promise<Snapshot>,
): Promise<{ base: Base; snapshot: Snapshot }> {
  try {
    return await resolve(store, target, takeSnapshot);
  } catch (error) {
    // simple-git reports a stop with an error of its own.
    store.user.place.signal.throwIfAborted();
    throw error;
  }
}

async function resolve(
  store: Store,
  target: Exclude<Target, { type: 'pull_request' | 'pushed' }>,
  takeSnapshot: () => Promise<Snapshot>,
): Promise<{ base: Base; snapshot: Snapshot }> {
  if (target.type === 'pinned') return { base: target.base, snapshot: await takeSnapshot() };
  if (!store.isRepository && (target.type !== 'uncommitted' || (target.base ?? 'HEAD') !== 'HEAD')) {
    throw new InputError(
      'no_history',
      `${store.root} is not a git repository, so it has no commits or staged files to compare. Run "git init" and commit, or name no base.`,
    );
  }
  switch (target.type) {
    case 'uncommitted':
      return { base: await baseOfRef(store, target.base ?? 'HEAD'), snapshot: await takeSnapshot() };
    case 'branch':
      return { base: await baseOfBranch(store), snapshot: await takeSnapshot() };
    case 'staged':
      return {
        base: await baseOfRef(store, 'HEAD'),
        snapshot: { tree: await stagedTree(store, target.index), uncovered: [] },
      };
    case 'commit': {
      const commit = await requireCommit(store, target.ref);
      const { tree, parent } = await readCommit(store, commit);
      if (parent !== null && !(await store.reader.read(parent, 0))) {
        throw new InputError(
          'shallow_clone',
          `This shallow clone lacks the parent of ${short(commit)}. Run "git fetch --deepen=1", then try again.`,
        );
      }
      const base =
        parent === null ? emptyBase(store) : await baseAt(store, parent, `parent of ${short(commit)}`);
      return { base, snapshot: { tree, uncovered: [] } };
    }
  }
}

/** Of the commits after `base` up to `tip`, oldest first. */
export async function commitMessages(
  store: Store,
  base: string | null,
  tip: string | null,
): Promise<string[]> {
  if (tip === null || tip === base) return [];
  const format = ['-z', '--no-show-signature', '--encoding=UTF-8', '--format=%B', '--no-merges', '--reverse'];
  const range = [`--max-count=${mostMessages}`, tip, ...(base === null ? [] : [`^${base}`]), '--'];
  // A base that was pinned earlier may be gone by now.
  const log = await store.git.text(['log', ...format, ...range], { allow: [128] });
  return log
    .split('\0')
    .map((message) => message.trim())
    .filter(Boolean);
}

/** Null when the ref names no commit. */
export async function findCommit(store: Store, ref: string): Promise<string | null> {
  if (!store.isRepository || /[\0\n\r]/.test(ref)) return null;
  if (ref === 'HEAD') return (await store.reader.read('HEAD^{commit}', 0))?.id ?? null;
  // Some spellings, such as an upstream that is not set, would end the shared reader.
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`];
  const found = await store.git.text(args, { allow: [1, 128] });
  return /^[0-9a-f]+$/.test(found) ? found : null;
}

/** From the object itself, which names its parent even where a shallow clone has cut it off. */
export async function readCommit(
  store: Store,
  commit: string,
): Promise<{ tree: string; parent: string | null }> {
  const [, tree = '', parent] =
    /^tree (\w+)\n(?:parent (\w+))?/.exec((await store.body(commit)).toString()) ?? [];
  return { tree, parent: parent ?? null };
}

export function emptyBase(store: Store): Base {
  return { tree: store.emptyTree, commit: null, label: 'an empty start (no earlier commit)', empty: true };
}

export async function baseAt(store: Store, commit: string, name: string): Promise<Base> {
  const { tree } = await readCommit(store, commit);
  const label = commit.startsWith(name) ? short(commit) : `${name} (${short(commit)})`;
  return { tree, commit, label, empty: false };
}

async function isShallow(git: SimpleGit): Promise<boolean> {
  return (await git.revparse('--is-shallow-repository')) === 'true';
}

export async function requireCommit(store: Store, ref: string): Promise<string> {
  const commit = await findCommit(store, ref);
  if (commit !== null) return commit;
  if (await isShallow(await store.user.typed())) {
    const branch = /^origin\/([\w./-]+)$/.exec(ref)?.[1];
    // A shallow clone follows one branch, so a bare fetch would not bring a commit of another.
    const refspec = branch === undefined ? ALL_BRANCHES : `${branch}:refs/remotes/origin/${branch}`;
    throw new InputError(
      'shallow_clone',
      `"${ref}" is not in this shallow clone. Run "git fetch --unshallow origin ${refspec}", then try again.`,
    );
  }
  const later = /^(.+?)[~^][~^\d]*$/.exec(ref)?.[1];
  if (later !== undefined && (await findCommit(store, later)) !== null)
    throw new InputError(
      'bad_ref',
      `"${ref}" lies before the first commit, so there is nothing to compare with. Edit a file, and check that.`,
    );
  throw new InputError(
    'bad_ref',
    `"${ref}" is not a commit, branch or tag here. Check its spelling, or fetch it.`,
  );
}

async function baseOfRef(store: Store, ref: string): Promise<Base> {
  const head = await findCommit(store, 'HEAD');
  if (ref === 'HEAD') return head === null ? emptyBase(store) : baseAt(store, head, ref);
  const commit = await requireCommit(store, ref);
  if (head === null || commit === head) return baseAt(store, commit, ref);
  const git = await store.user.typed();
  const isBranch = (await findCommit(store, `refs/heads/${ref}`)) !== null;
  const upstream = isBranch
    ? await git.raw('for-each-ref', '--format=%(upstream:short)', `refs/heads/${ref}`)
    : '';
  const fork = await nearestFork(store, git, head, upstream === '' ? [ref] : [ref, upstream]);
  return baseAt(store, fork.commit, fork.commit === commit ? ref : `fork point with ${fork.ref}`);
}

async function baseOfBranch(store: Store): Promise<Base> {
  const head = await findCommit(store, 'HEAD');
  if (head === null) return emptyBase(store);
  const git = await store.user.typed();
  const targets = await mergeTargets(git);
  if (targets.length === 0) {
    if (await isShallow(git)) throw shallowFork('the default branch');
    throw new InputError('no_base', 'There is no other branch for this one to merge into.').advising(
      'name_base',
    );
  }
  const fork = await nearestFork(store, git, head, targets);
  return baseAt(store, fork.commit, `fork point with ${fork.ref}`);
}

/** The branches that this one may merge into, by the best evidence that there is. Remote ones come first. */
async function mergeTargets(git: SimpleGit): Promise<string[]> {
  const format = '--format=%(refname) %(refname:short) %(symref:short) %(upstream:short) %(HEAD)';
  const refs = (await git.raw('for-each-ref', '--sort=-committerdate', format, 'refs/remotes', 'refs/heads'))
    .split('\n')
    .filter((row) => row !== '')
    .map((row) => {
      const [full = '', name = '', pointsTo = '', upstream = '', mark] = row.split(' ');
      const branch = full.replace(/^refs\/(heads|remotes\/[^/]+)\//, '');
      return {
        name,
        branch,
        pointsTo,
        upstream,
        remote: full.startsWith('refs/remotes/'),
        current: mark === '*',
      };
    })
    .sort((a, b) => Number(b.remote) - Number(a.remote));
  const current = refs.find((ref) => ref.current);
  const others = refs.filter((ref) => !ref.current && ref.branch !== 'HEAD');
  const branchesOf = (names: string[]): string[] =>
    others.filter((ref) => names.includes(ref.name)).map((ref) => ref.branch);

  // A shallow clone of one branch calls that branch the remote's default, whatever it is.
  const alone = others.every((ref) => ref.branch === current?.branch);
  if (alone && !USUAL_DEFAULTS.includes(current?.branch ?? '') && (await isShallow(git))) return [];

  // An upstream of the same name is where the branch is pushed, not what it merges into.
  const tracked = branchesOf([current?.upstream ?? '']).filter((branch) => branch !== current?.branch);
  for (const branches of [tracked, branchesOf(refs.map((ref) => ref.pointsTo)), USUAL_DEFAULTS]) {
    const found = others.filter((ref) => branches.includes(ref.branch));
    if (found.length > 0) return found.map((ref) => ref.name);
  }
  if (current && USUAL_DEFAULTS.includes(current.branch)) return [current.name];
  return others
    .filter((ref) => ref.branch !== current?.branch)
    .slice(0, 20)
    .map((ref) => ref.name);
}

/** The fork point that leaves the fewest commits, so that a stale branch brings in nobody else's. */
async function nearestFork(
  store: Store,
  git: SimpleGit,
  head: string,
  refs: string[],
): Promise<{ ref: string; commit: string }> {
  let nearest: { ref: string; commit: string; distance: number } | undefined;
  for (const ref of refs) {
    const tip = await findCommit(store, ref);
    const commit = tip === null ? '' : await git.raw('merge-base', head, tip);
    if (commit === '') continue;
    const distance =
      refs.length === 1 ? 0 : Number(await git.raw('rev-list', '--count', `${commit}..${head}`));
    if (!nearest || distance < nearest.distance) nearest = { ref, commit, distance };
  }
  if (nearest) return nearest;
  const named = refs[0] ?? '';
  if (await isShallow(git)) throw shallowFork(named);
  throw new InputError(
    'bad_ref',
    `${named} and HEAD have no commit in common. Name another base with --base.`,
  );
}

function shallowFork(ref: string): InputError {
  return new InputError(
    'shallow_clone',
    `This shallow clone lacks the fork point with ${ref}. Run "git fetch --unshallow origin ${ALL_BRANCHES}", then try again.`,
  );
}
