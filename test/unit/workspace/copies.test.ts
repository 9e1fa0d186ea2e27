import { execFileSync, execSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { temporaryFolder, writeFiles } from '../../support/repository';
import { checkCopyOf, contentsOf, project, withTexts, workspaceAt } from '../../support/workspace';

const run = (copy, command: string) =>
  execSync(command, {
    cwd: copy.root,
    env: { ...process.env, ...copy.env },
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();
const filesOf = (folder: string) =>
  Object.keys(contentsOf(folder)).filter((name) => !name.startsWith('.git/'));
const installed = {
  '.gitignore': 'node_modules\ndist/\n.env\n',
  'node_modules/dep/index.js': 'module.exports = 7;',
};

describe('check copies', () => {
  it("have the ignored dependencies, and npm ci there leaves the workspace's alone", async () => {
    const lock = JSON.stringify({ lockfileVersion: 3, packages: { '': {} } });
    const { read, workspace, base } = await project({
      ...installed,
      'package.json': '{}',
      'package-lock.json': lock,
    });
    const copy = await checkCopyOf(workspace, base);
    expect(run(copy, `node -p "require('dep')"`)).toBe('7');
    run(copy, 'npm ci --offline --no-audit --no-update-notifier');
    expect(existsSync(path.join(copy.root, 'node_modules/dep'))).toBe(false);
    expect(read('node_modules/dep/index.js')).toContain('7');
    expect(run(await checkCopyOf(workspace, base), `node -p "require('dep')"`)).toBe('7');
  });

  it("resolve workspace packages to the copy's source, by relative and absolute links", async () => {
    const { root, workspace, base } = await project({
      ...installed,
      'packages/a/index.js': 'exports.v = 1;',
    });
    mkdirSync(path.join(root, 'node_modules/@s'));
    symlinkSync('../../packages/a', path.join(root, 'node_modules/@s/a'));
    symlinkSync(path.join(root, 'packages/a'), path.join(root, 'node_modules/b'));
    const copy = await checkCopyOf(
      workspace,
      await withTexts(workspace, base, { 'packages/a/index.js': 'exports.v = 2;' }),
    );
    expect(run(copy, `node -p "[require('@s/a').v, require('b').v].join()"`)).toBe('2,2');
    expect(await copy.leaks()).toEqual([]);
    symlinkSync(path.join(root, 'packages/a'), path.join(copy.root, 'node_modules/c'));
    expect(await copy.leaks()).toEqual(['node_modules/c']);
  });

  it('clone a node_modules that is itself a link', async () => {
    const shared = temporaryFolder();
    writeFiles(shared, { 'dep/index.js': 'shared' });
    const { root, workspace, base } = await project({ '.gitignore': 'node_modules\n' });
    symlinkSync(shared, path.join(root, 'node_modules'));
    const copy = await checkCopyOf(workspace, base);
    expect(readFileSync(path.join(copy.root, 'node_modules/dep/index.js'), 'utf8')).toBe('shared');
    writeFiles(copy.root, { 'node_modules/dep/index.js': 'changed' });
    expect(contentsOf(shared)).toEqual({ 'dep/index.js': 'shared' });
  });

  it('never hold an old build, are cleaned between uses, and carry only the named files', async () => {
    const { workspace, base } = await project({ ...installed, a: '1', 'dist/old.js': '', '.env': 'A=1' });
    const first = await checkCopyOf(workspace, base, { carry_files: ['.env'] });
    expect(filesOf(first.root)).toEqual(['.env', '.gitignore', 'a', 'node_modules/dep/index.js']);
    writeFiles(first.root, { 'dist/built.js': '', a: '2', 'stray/x': '' });
    expect(await first.snapshot()).toBe(await withTexts(workspace, base, { a: '2', 'stray/x': '' }));
    const second = await checkCopyOf(workspace, base);
    expect(filesOf(second.root)).toEqual(['.gitignore', 'a', 'node_modules/dep/index.js']);
    expect(await second.snapshot()).toBe(base);
  });

  it('clone and set up once for each lock file and installed state', async () => {
    const progress: string[] = [];
    const { write, workspace, base } = await project(installed, {
      onProgress: (message) => progress.push(message),
    });
    const use = async (tree: string) => {
      const copy = await checkCopyOf(workspace, tree, { setup_commands: ['install'] });
      const found = [copy.needsSetUp, existsSync(path.join(copy.root, 'node_modules/extra'))];
      if (copy.needsSetUp) writeFiles(copy.root, { 'node_modules/extra/i.js': '' });
      await copy.markSetUp();
      return found;
    };
    expect(await use(base)).toEqual([true, false]);
    expect(await use(await withTexts(workspace, base, { a: '1' }))).toEqual([false, true]);
    expect(progress).toEqual([
      'Making the first scratch copy for checks',
      'Copying node_modules to the scratch copy',
    ]);
    write({ 'node_modules/dep/index.js': 'upgraded' });
    expect(await use(base)).toEqual([true, false]);
    expect(await use(await withTexts(workspace, base, { 'package-lock.json': '{}' }))).toEqual([true, false]);
  });

  it('have a repository of their own, reach folders beside the workspace, and move variables', async () => {
    const beside = temporaryFolder();
    writeFiles(beside, { 'x.txt': 'beside' });
    const manifest = JSON.stringify({ dependencies: { x: `file:../${path.basename(beside)}` } });
    const { root, base } = await project({ 'package.json': manifest, 'lib/a.js': '' });
    const workspace = await workspaceAt(root, { env: { ...process.env, NODE_PATH: path.join(root, 'lib') } });
    const copy = await checkCopyOf(workspace, base);
    expect(run(copy, 'git rev-parse --show-toplevel && git status --porcelain')).toBe(copy.root);
    expect(run(copy, `cat ../${path.basename(beside)}/x.txt`)).toBe('beside');
    expect(copy.env.NODE_PATH).toBe(path.join(copy.root, 'lib'));
  });

  it('teach snapshots what checks create, without hiding what someone writes there later', async () => {
    const { write, workspace, base } = await project({ a: '1' });
    const copy = await checkCopyOf(workspace, base);
    writeFiles(copy.root, { 'run.log': '1', 'made.js': 'generated' });
    write({ 'run.log': '2', 'made.js': 'generated' });
    const { tree: earlier } = await workspace.snapshot();
    await copy.learnByProducts();
    await workspace.adoptByProducts(['run.log', 'made.js']);
    expect([(await workspace.drift(base)).changed, (await workspace.drift(earlier)).changed]).toEqual([
      [],
      [],
    ]);
    write({ 'made.js': 'by hand', 'run.log': 'by hand' });
    expect((await workspace.drift(base)).changed).toEqual(['made.js', 'run.log']);
  });

  it("run one at a time across openers, and take over a dead process's turn", async () => {
    const { root, home, workspace } = await project({ a: '1' });
    const dead = spawnSync(process.execPath, ['-e', '']).pid;
    writeFiles(home, { 'copies/checks.owner': `${dead} ${hostname()}` });
    mkdirSync(path.join(home, 'copies/checks.lock'));
    const order: string[] = [];
    let second;
    await workspace.exclusively(async () => {
      await new Promise((onProgress) => {
        second = workspaceAt(root, { home, onProgress }).then((other) =>
          other.exclusively(async () => order.push('second')),
        );
      });
      order.push('first');
    });
    await second;
    expect(order).toEqual(['first', 'second']);
  });
});

describe('seat copies', () => {
  it('hold no ignored or excluded file and no link out, which all count as unchanged', async () => {
    const { root, workspace } = await project({ ...installed, '.env': 'A=1', a: '1', 'private/key': '1' });
    symlinkSync('a', path.join(root, 'near'));
    symlinkSync(path.join(root, '.env'), path.join(root, 'out'));
    symlinkSync('.', path.join(root, 'here'));
    symlinkSync('here/../x', path.join(root, 'roundabout'));
    const { tree } = await workspace.snapshot();
    const lent = await workspace.withSeatCopy(tree, ['private'], async (cwd) => {
      const names = run({ root: cwd }, 'ls -A');
      writeFiles(cwd, { 'private/key': 'guess' });
      return names.split('\n').sort();
    });
    expect(lent).toEqual({ value: ['.git', '.gitignore', 'a', 'here', 'near'], after: tree });
    const next = await withTexts(workspace, tree, { 'private/new': '1', b: '1' });
    const again = await workspace.withSeatCopy(next, ['Private'], async (cwd) => run({ root: cwd }, 'ls'));
    expect(again).toEqual({ value: 'a\nb\nhere\nnear', after: next });
  });

  it("keep a reviewer's git stash and reset from the user's work", async () => {
    const { root, write, workspace } = await project({ a: '1' });
    write({ a: 'uncommitted' });
    const { tree } = await workspace.snapshot();
    const before = contentsOf(root);
    const { after } = await workspace.withSeatCopy(tree, [], async (cwd) => {
      writeFiles(cwd, { a: 'reviewer' });
      for (const args of ['stash', 'reset --hard', 'rm a', 'commit -m x'])
        execFileSync('git', args.split(' '), { cwd });
    });
    expect(contentsOf(root)).toEqual(before);
    expect(await workspace.changes(tree, after)).toMatchObject([{ path: 'a', status: 'deleted' }]);
  });

  it('are lent several at once, and come back clean', async () => {
    const { workspace, base } = await project({ '.gitignore': '*.tmp\n', a: '1' });
    const next = await withTexts(workspace, base, { b: '2' });
    const outer = await workspace.withSeatCopy(base, [], async (first) => {
      writeFiles(first, { 'left.tmp': '' });
      return workspace.withSeatCopy(next, [], async (second) => second !== first && filesOf(second));
    });
    expect(outer).toEqual({ value: { value: ['.gitignore', 'a', 'b'], after: next }, after: base });
    const list = async (tree) => (await workspace.withSeatCopy(tree, [], async (cwd) => filesOf(cwd))).value;
    expect([await list(next), await list(base), await list(null)]).toEqual([
      ['.gitignore', 'a', 'b'],
      ['.gitignore', 'a'],
      [],
    ]);
  });
});
