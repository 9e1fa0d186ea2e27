import { appendFileSync, renameSync, symlinkSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { locateWorkspace, pruneWorkspace } from '../../../src/workspace';
import { checkRules } from '../../support/checks';
import { repository, temporaryFolder, writeFiles } from '../../support/repository';
import { checkCopyOf, contentsOf, project, withTexts, workspaceAt } from '../../support/workspace';

describe('locating', () => {
  it('finds the root from a subfolder, whatever repository a hook has named', async () => {
    const [repo, other] = [repository({ 'app/a.js': 'a' }), repository({ 'b.js': 'b' })];
    const gitDir = path.join(other.root, '.git');
    const env = { ...process.env, GIT_DIR: gitDir, GIT_INDEX_FILE: path.join(gitDir, 'index') };
    const workspace = await workspaceAt(path.join(repo.root, 'app'), { env });
    expect([workspace.root, workspace.folder]).toEqual([repo.root, 'app']);
    expect(await workspace.list((await workspace.snapshot()).tree)).toEqual(['app/a.js']);
  });

  it('names a missing folder, a missing git and dubious ownership', async () => {
    const { root } = repository({ a: 'a' });
    await expect(locateWorkspace(path.join(root, 'no'), process.env)).rejects.toMatchObject({
      code: 'no_folder',
    });
    await expect(locateWorkspace(root, { PATH: temporaryFolder() })).rejects.toThrow(/Install git/);
    const foreign = { ...process.env, GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' };
    await expect(locateWorkspace(root, foreign)).rejects.toThrow(`safe.directory "${root}"`);
  });

  it('takes a folder that an enclosing repository ignores as a workspace of its own', async () => {
    const { root } = repository({ '.gitignore': 'play/\n', 'play/a.js': 'a' });
    const play = path.join(root, 'play');
    expect(await locateWorkspace(play, process.env)).toEqual({ root: play, folder: '', isRepository: false });
  });
});

describe('snapshots', () => {
  it("equal git's own tree, and leave every byte of both a repository and a nested one alone", async () => {
    const { root, git, write, workspace } = await project({ a: '1', gone: '1', 'dir/x': '1', file: '1' });
    write({ a: 'staged' });
    git('add', 'a');
    git('update-index', '--split-index');
    write({ a: '2', gone: null, dir: null, file: null });
    write({ dir: 'now a file', 'file/y': 'now a folder', '文档 x/é.js': 'é' });
    symlinkSync('a', path.join(root, 'link'));
    writeFiles(root, { 'inner/n': '1' });
    repository({}, path.join(root, 'inner'));
    const before = contentsOf(root);
    const snapshot = await workspace.snapshot();
    expect(await workspace.snapshot()).toEqual(snapshot);
    expect(contentsOf(root)).toEqual(before);
    expect(snapshot.uncovered).toEqual([{ path: 'inner', why: 'a nested repository' }]);
    git('add', '-A');
    expect(snapshot.tree).toBe(git('write-tree'));
  });

  it.each(['--assume-unchanged', '--skip-worktree'])('see an edit and a deletion behind %s', async (bit) => {
    const { git, write, workspace, base } = await project({ a: '1', b: '1' });
    git('update-index', bit, 'a', 'b');
    write({ a: '22', b: null });
    expect((await workspace.drift(base)).changed).toEqual(['a', 'b']);
  });

  it('see an edit that keeps the size and the time of the file', async () => {
    const { root, write, workspace } = await project({ a: '1' });
    for (const text of ['2', '3', '4']) {
      write({ a: text });
      const later = Math.floor(Date.now() / 1000) + 100;
      utimesSync(path.join(root, 'a'), later, later);
      expect(await workspace.read((await workspace.snapshot()).tree, 'a')).toBe(text);
    }
  });

  it('do not take the files outside a sparse checkout as deleted', async () => {
    const repo = repository({ 'in/a': '1', 'out/b': '1', 'out/c': '1' });
    repo.git('sparse-checkout', 'set', '--sparse-index', 'in');
    const workspace = await workspaceAt(repo.root);
    repo.write({ 'in/a': '22', 'out/c': '22', 'new/d': '1' });
    const { changed } = await workspace.drift(repo.git('rev-parse', 'HEAD^{tree}'));
    expect(changed).toEqual(['in/a', 'new/d', 'out/c']);
  });

  it('take a merge conflict as it is on disk', async () => {
    const { git, commit, workspace } = await project({ a: '0\n' });
    git('checkout', '-qb', 'side');
    commit({ a: '1\n' });
    git('checkout', '-q', 'main');
    commit({ a: '2\n' });
    expect(() => git('merge', 'side')).toThrow();
    expect(await workspace.read((await workspace.snapshot()).tree, 'a')).toContain('<<<<<<<');
    await expect(workspace.resolve({ type: 'staged' })).rejects.toThrow(/merge conflicts/);
  });

  it('work without git-lfs, and name the changed files that it would have filtered', async () => {
    const repo = repository({
      '.gitattributes': '*.bin filter=lfs\n',
      'a.bin': 'pointer',
      'b.bin': 'pointer',
    });
    repo.git('config', 'filter.lfs.process', 'git-lfs filter-process');
    repo.git('config', 'filter.lfs.required', 'true');
    repo.write({ 'a.bin': 'new content', 'x.js': 'x' });
    const workspace = await workspaceAt(repo.root);
    const { tree, uncovered } = await workspace.snapshot();
    expect(uncovered).toEqual([{ path: 'a.bin', why: expect.stringContaining('"lfs" filter') }]);
    expect(contentsOf((await checkCopyOf(workspace, tree)).root)).toMatchObject({
      'x.js': 'x',
      'b.bin': 'pointer',
    });
  });

  it('list a huge file as skipped, store none of it, and see it change', async () => {
    const { root, home, write, workspace } = await project({ a: '1' });
    write({ 'data.bin': '' });
    truncateSync(path.join(root, 'data.bin'), 2 ** 31);
    const { tree, uncovered } = await workspace.snapshot();
    expect(uncovered).toEqual([{ path: 'data.bin', why: 'skipped: larger than 32 MB' }]);
    expect(Object.values(contentsOf(home)).join('').length).toBeLessThan(10_000);
    expect((await workspace.drift(tree)).changed).toEqual([]);
    appendFileSync(path.join(root, 'data.bin'), 'x');
    expect((await workspace.drift(tree)).changed).toEqual(['data.bin']);
  });

  it('leave out caches and declared reports, but not source that has such a name', async () => {
    const { write, workspace, base } = await project(
      { 'Cargo.toml': '', 'out/kept.xml': '1' },
      { ignore: ['out/*.xml'] },
    );
    const caches = [
      'a/__pycache__/m.pyc',
      'node_modules/x/i.js',
      'env/pyvenv.cfg',
      'env/bin/python',
      'target/x',
    ];
    const more = ['coverage/lcov.info', 'p.egg-info/PKG-INFO', '.coverage', 'out/junit.xml'];
    const source = ['out/kept.xml', 'src/coverage/a.ts', 'src/target/a.rs'];
    write(Object.fromEntries([...caches, ...more, ...source].map((name) => [name, 'xx'])));
    expect((await workspace.drift(base)).changed).toEqual(source);
  });

  it('declare a changed or empty submodule, and give checks its files as they were at each snapshot', async () => {
    const library = repository({ 'lib.js': 'old' });
    const { root, git, commit, write, workspace } = await project({ a: '1' });
    for (const name of ['used', 'empty'])
      git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, name);
    commit();
    git('submodule', 'deinit', '-f', 'empty');
    const clean = await workspace.snapshot();
    expect(clean.tree).toBe(git('rev-parse', 'HEAD^{tree}'));
    expect(clean.uncovered).toEqual([{ path: 'empty', why: 'a submodule that is not initialised' }]);
    expect(await workspace.read(clean.tree, 'used/lib.js')).toBe('old');

    write({ 'used/lib.js': 'newer' });
    const before = contentsOf(root);
    const { snapshot, changed } = await workspace.drift(clean.tree);
    expect(changed).toEqual(['used']);
    expect(snapshot.uncovered.map((each) => each.path)).toEqual(['empty', 'used']);
    for (const [tree, text] of [
      [snapshot.tree, 'newer'],
      [clean.tree, 'old'],
    ]) {
      const copy = await checkCopyOf(workspace, tree);
      expect(contentsOf(copy.root)['used/lib.js']).toBe(text);
      expect(await copy.snapshot()).toBe(tree);
    }
    expect(contentsOf(root)).toEqual(before);
  });

  it('cover a plain folder and a repository with no commit', async () => {
    const root = temporaryFolder();
    writeFiles(root, { 'a.js': 'a', '.gitignore': 'b.js\n', 'b.js': 'b' });
    const fresh = repository({ 'a.js': 'a', '.gitignore': 'b.js\n' });
    fresh.git('update-ref', '-d', 'HEAD');
    for (const folder of [root, fresh.root]) {
      const workspace = await workspaceAt(folder);
      const { base, snapshot } = await workspace.resolve({ type: 'uncommitted', base: null });
      expect(base).toMatchObject({ empty: true, commit: null });
      expect((await workspace.changes(base.tree, snapshot.tree)).map((each) => each.path)).toEqual([
        '.gitignore',
        'a.js',
      ]);
      expect(contentsOf((await checkCopyOf(workspace, snapshot.tree)).root)['a.js']).toBe('a');
    }
    expect(Object.keys(contentsOf(root))).toEqual(['.gitignore', 'a.js', 'b.js']);
  });

  it('can be taken by several openers of one home at once, also in a SHA-256 repository', async () => {
    const [root, home] = [temporaryFolder(), temporaryFolder()];
    const repo = repository({}, root);
    renameSync(path.join(root, '.git'), path.join(temporaryFolder(), 'old'));
    repo.git('init', '-q', '--object-format=sha256');
    repo.commit({ a: '1' });
    repo.write({ 'd/b': '2' });
    const all = await Promise.all([1, 2, 3].map(() => workspaceAt(root, { home })));
    const trees = await Promise.all(
      all.map(async (each) => withTexts(each, (await each.snapshot()).tree, { 'd/c': '3' })),
    );
    repo.commit({ 'd/c': '3' });
    expect(new Set(trees)).toEqual(new Set([repo.git('rev-parse', 'HEAD^{tree}')]));
  });

  it('reject with the reason of a stop', async () => {
    const stop = new AbortController();
    const { workspace, base } = await project({ a: '1' }, { signal: stop.signal });
    const work = Promise.allSettled([workspace.snapshot(), workspace.read(base, 'a')]);
    stop.abort(new Error('Stopped'));
    expect((await work).map((each) => each.status === 'rejected' && each.reason.message)).toEqual([
      'Stopped',
      'Stopped',
    ]);
  });
});

describe('what lies outside a snapshot', () => {
  it('names files hidden by new ignore rules, and not those that the base ignores', async () => {
    const { root, write, workspace, base } = await project({ '.gitignore': 'dist/\n*.log\n' });
    writeFileSync(path.join(root, '.git/info/exclude'), 'local.js\n');
    write({
      '.gitignore': 'dist/\n*.log\nconftest.py\nextra/\nnode_modules\n',
      'conftest.py': '',
      'local.js': '',
    });
    write({ 'extra/a.js': '', 'extra/b.log': '', 'dist/a.js': '', 'x.log': '', 'node_modules/x/i.js': '' });
    write({ 't/.gitignore': '*\n', 't/setup.js': '' });
    expect(await workspace.hidden(base)).toEqual([
      'conftest.py',
      'extra/a.js',
      'local.js',
      't/.gitignore',
      't/setup.js',
    ]);
  });

  it('keys the environment by dependencies, lock files and carried files, not by what tests write', async () => {
    const ignored = 'node_modules\n*.log\nfixture.db\ndist/\n';
    const { write, workspace, base } = await project({
      '.gitignore': ignored,
      'node_modules/x/lib/i.js': '1',
    });
    const environment = async (tree = base) => {
      await workspace.snapshot();
      return workspace.environment(tree, checkRules({ carry_files: ['*.db'] }));
    };
    const keys = [await environment()];
    write({ 'a.log': '1', 'node_modules/.cache/x': '1', 'node_modules/.vite/r.json': '1', 'dist/a.js': '1' });
    expect(await environment(await withTexts(workspace, base, { 'a.js': '1' }))).toBe(keys[0]);
    for (const file of ['node_modules/x/lib/i.js', 'fixture.db']) {
      write({ [file]: 'changed' });
      keys.push(await environment());
    }
    keys.push(await environment(await withTexts(workspace, base, { 'package-lock.json': '{}' })));
    expect(new Set(keys).size).toBe(4);
  });
});

it('pruning keeps the named trees, and frees the rest and idle copies', async () => {
  const { root, home, write, workspace } = await project({ a: '1' });
  write({ 'd/a': 'kept', 'inner/n': '1' });
  repository({}, path.join(root, 'inner')).write({ n: 'uncommitted' });
  const { tree: kept } = await workspace.snapshot();
  write({ 'd/a': 'dropped' });
  const { tree: dropped } = await workspace.snapshot();
  await checkCopyOf(workspace, kept);
  await pruneWorkspace(home, [kept], { now: Date.now() + 30 * 86_400_000 });

  const reopened = await workspaceAt(root, { home });
  expect([await reopened.read(kept, 'd/a'), await reopened.read(kept, 'inner/n')]).toEqual([
    'kept',
    'uncommitted',
  ]);
  await expect(reopened.read(dropped, 'd/a')).rejects.toThrow(/Start a new run/);
  expect(contentsOf(path.join(home, 'copies'))).toEqual({});
  expect((await reopened.snapshot()).tree).toBe(dropped);
});
