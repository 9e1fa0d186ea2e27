import { readdirSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { repository, temporaryFolder } from '../../support/repository';
import { project, withTexts, workspaceAt } from '../../support/workspace';

async function changedBy(root: string, target) {
  const workspace = await workspaceAt(root);
  const { base, snapshot } = await workspace.resolve(target);
  return { base, paths: (await workspace.changes(base.tree, snapshot.tree)).map((each) => each.path) };
}

function cloneOf(origin, ...options: string[]) {
  const root = temporaryFolder();
  origin.git('clone', '-q', ...options, pathToFileURL(origin.root).href, root);
  return root;
}

describe('resolving', () => {
  it("leaves out other people's commits when the default branch is trunk and its local copy is behind", async () => {
    const origin = repository({ a: '1' });
    origin.git('branch', '-m', 'trunk');
    for (const name of ['x', 'y', 'z']) origin.commit({ [name]: '1' });
    const root = cloneOf(origin);
    origin.git('-C', root, 'checkout', '-qb', 'feature');
    origin.git('-C', root, 'branch', '-f', 'trunk', 'HEAD~3');
    repository({ mine: '1' }, root).git('push', '-qu', 'origin', 'feature');
    for (const target of [{ type: 'branch' }, { type: 'uncommitted', base: 'trunk' }]) {
      const { base, paths } = await changedBy(root, target);
      expect(paths).toEqual(['mine']);
      expect(base.label).toMatch(/^fork point with origin\/trunk \(\w{7}\)$/);
    }
  });

  it('reviews a linked worktree, not the main checkout', async () => {
    const repo = repository({ a: '1' });
    repo.git('branch', '-m', 'line');
    const linked = path.join(temporaryFolder(), 'linked');
    repo.git('worktree', 'add', '-qb', 'bug', linked);
    repository({ bug: '1' }, linked).write({ more: '1' });
    repo.commit({ later: '1' });
    expect((await changedBy(linked, { type: 'branch' })).paths).toEqual(['bug', 'more']);
  });

  it('takes staged work, a commit and a root commit', async () => {
    const repo = repository({ a: '1' });
    repo.commit({ b: '1' });
    repo.write({ c: '1', d: '1' });
    repo.git('add', 'c');
    expect((await changedBy(repo.root, { type: 'staged' })).paths).toEqual(['c']);
    expect((await changedBy(repo.root, { type: 'commit', ref: 'HEAD' })).paths).toEqual(['b']);
    expect(await changedBy(repo.root, { type: 'commit', ref: 'HEAD~' })).toMatchObject({
      paths: ['a'],
      base: { empty: true },
    });
    for (const ref of ['nope', '--all', '@{upstream}']) {
      await expect(changedBy(repo.root, { type: 'uncommitted', base: ref })).rejects.toMatchObject({
        code: 'bad_ref',
      });
    }
    await expect(changedBy(repo.root, { type: 'uncommitted', base: 'HEAD~9' })).rejects.toThrow(
      'before the first commit',
    );
  });

  it('says what a shallow clone has to fetch', async () => {
    const origin = repository({ a: '1' });
    origin.git('checkout', '-qb', 'feature');
    origin.commit({ b: '1' });
    const root = cloneOf(origin, '--depth=1');
    await expect(changedBy(root, { type: 'commit', ref: 'HEAD' })).rejects.toThrow('git fetch --deepen=1');
    await expect(changedBy(root, { type: 'uncommitted', base: 'origin/main' })).rejects.toThrow(
      'git fetch --unshallow origin main:refs/remotes/origin/main',
    );
    await expect(changedBy(root, { type: 'branch' })).rejects.toThrow('git fetch --unshallow');
  });

  it('compares with an old commit in a clone that fetches files on demand', async () => {
    const origin = repository({ a: 'old\n' });
    origin.commit({ a: 'new\n' });
    origin.git('config', 'uploadpack.allowFilter', 'true');
    const root = cloneOf(origin, '--filter=blob:none');
    expect((await changedBy(root, { type: 'uncommitted', base: 'HEAD~' })).paths).toEqual(['a']);
  });
});

it('gives seats and research only what a sparse partial clone has checked out', async () => {
  const origin = repository({ 'in/cart.js': 'cart', 'out/cart.js': 'cart, far away', top: '1' });
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const root = cloneOf(origin, '--filter=blob:none', '--sparse');
  origin.git('-C', root, 'sparse-checkout', 'set', 'in');
  const workspace = await workspaceAt(root);
  const { tree } = await workspace.snapshot();
  const lent = await workspace.withSeatCopy(tree, [], async (cwd) => readdirSync(cwd).sort());
  expect(lent).toEqual({ value: ['.git', 'in', 'top'], after: tree });
  expect(await workspace.rank(tree, 'cart', 5)).toEqual(['in/cart.js']);
  expect(await workspace.search(tree, { text: 'cart', limit: 5 })).toMatchObject([{ path: 'in/cart.js' }]);
});

describe('committing', () => {
  const lines = (first: string, last: string) => `${first}\n2\n3\n4\n5\n${last}\n`;

  it("holds only the run's own change, keeps the user's staging, and can be repeated", async () => {
    const { git, write, workspace } = await project({ a: lines('1', '6'), b: '1' });
    write({ a: lines('user', '6'), b: 'staged', c: 'untracked' });
    git('add', 'b');
    const status = git('status', '--porcelain', '--branch');
    const { tree } = await workspace.snapshot();
    const to = await withTexts(workspace, tree, { a: lines('user', 'panda'), 'new/d': 'd' });
    const made = await workspace.commit(tree, to, 'panda/fix', 'Fix');
    expect(made).toEqual({ commit: git('rev-parse', 'panda/fix') });
    expect(git('diff', '--name-only', 'HEAD', 'panda/fix')).toBe('a\nnew/d');
    expect(git('show', 'panda/fix:a')).toBe(lines('1', 'panda').trim());
    expect(git('status', '--porcelain', '--branch')).toBe(status);
    git('fsck', '--full');
    expect(await workspace.commit(tree, to, 'panda/fix', 'Fix')).toEqual(made);
  });

  it("refuses a taken or bad name, and a change that builds on the user's uncommitted lines", async () => {
    const { git, write, workspace, base } = await project({ a: '1\n' });
    const to = await withTexts(workspace, base, { a: '3\n' });
    expect(await workspace.commit(base, to, 'main', 'Fix')).toEqual({
      failure: expect.stringContaining('already exists'),
    });
    expect(await workspace.commit(base, to, 'a b', 'Fix')).toEqual({
      failure: expect.stringContaining('not a valid'),
    });
    write({ a: '2\n' });
    const { tree } = await workspace.snapshot();
    expect(await workspace.commit(tree, to, 'fix', 'Fix')).toEqual({
      failure: expect.stringContaining('not committed'),
    });
    expect(git('branch')).toBe('* main');
  });
});
