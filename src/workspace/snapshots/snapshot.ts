import path from 'node:path';
import { InputError } from '../../core/errors';
import type { Snapshot, TreeId } from '../../core/snapshot';
import { namesIn } from '../../system/disk';
import { statOf } from '../../system/files';
import { GitError, joinRecords, splitRecords, type Git } from '../git/command';
import { readLayout, readSettings, type Layout, type Settings } from '../git/repository';
import type { Store } from '../git/store';
import { entryAt, OPAQUE, withEntries, type Entry } from '../trees/entries';
import { captureFiles, fingerprint, type Capture } from './capture';
import { copyIndex, startFromUserIndex, withTemporaryFolder } from './indexes';
import { rememberOpaque } from './nested';

export interface Survey extends Snapshot {
  /** See `Capture`. Those of nested repositories are included. */
  outside: string[];
  unmerged: string[];
}

interface Source {
  /** Relative to the workspace, with a final slash; "" for the workspace itself. */
  prefix: string;
  layout: Layout;
  settings: Settings;
}

interface Nested {
  entry: Entry | null;
  why: string | null;
  survey?: Survey;
}

type LeaveOut = (file: string) => boolean;

export async function surveyWorkspace(store: Store, leaveOut: LeaveOut): Promise<Survey> {
  try {
    return await survey(store, { prefix: '', layout: store.layout, settings: store.settings }, leaveOut);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new InputError(
      'snapshot_failed',
      `Panda could not read ${store.root}: ${error.message}\nFix that, or make git ignore the file, and try again.`,
    );
  }
}

export function stagedTree(store: Store, original = store.layout.index): Promise<TreeId> {
  return withTemporaryFolder(store.home, async (folder) => {
    const index = path.join(folder, 'index');
    await copyIndex(original, index);
    const git = store.git.at({ env: { GIT_INDEX_FILE: index } });
    if ((await git.text(['ls-files', '--unmerged'])) !== '') {
      throw new InputError(
        'unmerged',
        'Some files have merge conflicts. Resolve and stage them, then try again.',
      );
    }
    return git.text(['write-tree', '--missing-ok']);
  });
}

function survey(store: Store, { prefix, layout, settings }: Source, leaveOut: LeaveOut): Promise<Survey> {
  return withTemporaryFolder(store.home, async (folder) => {
    const cwd = path.resolve(store.root, prefix);
    const index = path.join(folder, 'index');
    const git = store.git.at({
      cwd,
      env: { GIT_DIR: layout.gitDir, GIT_WORK_TREE: cwd, GIT_INDEX_FILE: index },
      config: settings.config,
    });
    const start = await startFromUserIndex(store, git, {
      original: layout.index,
      index,
      sparse: settings.sparse,
    });
    const capture = await captureFiles(store, {
      git,
      index,
      key: start.key,
      leaveOut: (file) => leaveOut(prefix + file),
    });

    const uncovered = [...capture.unstored, ...(await unfiltered(git, settings, capture))];
    const result: Survey = {
      tree: capture.tree,
      uncovered: uncovered.map((file) => ({ path: prefix + file.path, why: file.why })),
      outside: capture.outside.map((file) => prefix + file),
      unmerged: capture.scan.unmerged.map((file) => prefix + file),
    };
    const repositories = new Map<string, string | null>([
      ...start.submodules.map((each) => [each.path, each.id] as const),
      ...capture.repositories.map((file) => [file, null] as const),
    ]);
    for (const [file, recorded] of repositories) {
      const { entry, why, survey: inner } = await surveyNested(store, prefix + file, recorded, leaveOut);
      const present = await entryAt(store, result.tree, file);
      if (entry || present?.mode === OPAQUE)
        result.tree = await withEntries(store, result.tree, [[file, entry]]);
      if (why !== null) result.uncovered.push({ path: prefix + file, why });
      result.uncovered.push(...(inner?.uncovered ?? []));
      result.unmerged.push(...(inner?.unmerged ?? []));
      result.outside = result.outside.concat(inner?.outside ?? []);
    }
    const opaque = [...repositories.keys(), ...capture.unstored.map((file) => file.path)];
    await rememberOpaque(
      store,
      opaque.map((file) => prefix + file),
    );
    return result;
  });
}

/** `recorded` is the commit in the outer index; null for a repository that the outer one does not track. */
async function surveyNested(
  store: Store,
  file: string,
  recorded: string | null,
  leaveOut: LeaveOut,
): Promise<Nested> {
  const cwd = path.join(store.root, file);
  if (!(await statOf(path.join(cwd, '.git')))) {
    const gone = !store.settings.sparse && !(await statOf(cwd))?.isDirectory();
    if (recorded === null || gone) return { entry: null, why: null };
    const why =
      (await namesIn(cwd)).length > 0
        ? 'a submodule with no git data'
        : 'a submodule that is not initialised';
    return { entry: { mode: OPAQUE, id: recorded }, why };
  }
  const kind = recorded === null ? 'a nested repository' : 'a submodule';
  try {
    const git = store.user.at({ cwd, env: { GIT_CEILING_DIRECTORIES: path.dirname(cwd) } });
    const [layout, settings, head] = await Promise.all([
      readLayout(git),
      readSettings(git),
      git.text(['rev-parse', 'HEAD', 'HEAD^{tree}'], { allow: [128] }),
    ]);
    if (layout.format !== store.format) throw new GitError('it uses another kind of object id');
    await store.borrow(layout.objects);
    const inner = await survey(store, { prefix: `${file}/`, layout, settings }, leaveOut);
    const [commit = '', committedTree] = head.split('\n');
    const id = inner.tree === committedTree ? commit : inner.tree;
    const why = recorded === null ? kind : `${kind} with changes of its own`;
    return { entry: { mode: OPAQUE, id }, why: id === recorded ? null : why, survey: inner };
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const entry = recorded === null ? fingerprint(store, file) : { mode: OPAQUE, id: recorded };
    return { entry, why: `${kind} that cannot be read (${error.message})` };
  }
}

/** Changed files whose filter could not run, so that the snapshot holds them as they are on disk. */
async function unfiltered(
  git: Git,
  { missingFilters }: Settings,
  capture: Capture,
): Promise<Snapshot['uncovered']> {
  const changed = [...capture.scan.modified.map((file) => file.path), ...capture.added];
  if (missingFilters.length === 0 || changed.length === 0) return [];
  const output = await git.bytes(['check-attr', '-z', '--stdin', 'filter'], { input: joinRecords(changed) });
  const records = splitRecords(output);
  return records.flatMap((filter, at) =>
    at % 3 === 2 && missingFilters.includes(filter)
      ? [{ path: records[at - 2] ?? '', why: `the program of git's "${filter}" filter is not installed` }]
      : [],
  );
}
