import { chmodSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { failingProject } from '../support/agent-hook';
import { fix, source, testFile } from '../support/calculator';
import { temporaryFolder, writeFiles, type Files } from '../support/repository';
import { scenario } from '../support/scenario';

const broken = { 'src/math.js': source('a * b') };
const harmless = { 'src/math.js': source('b + a') };

function project(files: Files = {}) {
  const made = scenario({ ...failingProject, ...fix, ...files });
  const remote = temporaryFolder('remote');
  made.git('clone', '-q', '--bare', '.', remote);
  made.git('remote', 'add', 'origin', remote);
  made.git('fetch', '-q');
  const hooked = async (...args: string[]) => {
    const { exitCode, all } = await execa('git', args, {
      cwd: made.root,
      env: made.env,
      reject: false,
      all: true,
    });
    return { exitCode, said: all };
  };
  return { ...made, hooked, push: () => hooked('push', '-q', 'origin', 'HEAD') };
}

test("a push is judged on its commits and not on the working files, and the user's own hook still gets its input", async () => {
  const { root, spawn, commit, write, push, read, outside } = project();
  const own = `#!/bin/sh\ncat > '${outside}/refs'\n`;
  write({ '.git/hooks/pre-push': own });
  chmodSync(path.join(root, '.git/hooks/pre-push'), 0o755);
  expect((await spawn('install', 'git')).exitCode).toBe(0);
  await spawn('install', 'git');

  commit(broken);
  write(harmless);
  expect(await push()).toEqual({
    exitCode: 1,
    said: expect.stringMatching(/adds[^]*Panda stopped the push/),
  });
  commit();
  write(broken);
  expect(await push()).toEqual({ exitCode: 0, said: expect.stringContaining('ran in a copy') });
  expect(readFileSync(path.join(outside, 'refs'), 'utf8')).toMatch(/^HEAD \w+ refs\/heads\/main \w+\n$/);
  expect(read('src/math.js')).toBe(broken['src/math.js']);

  await spawn('install', 'git', '--remove');
  expect(read('.git/hooks/pre-push')).toBe(own);
  expect(existsSync(path.join(root, '.git/panda'))).toBe(false);
});

test('a changed test holds a push until it is accepted, and one that was merged in does not', async () => {
  const { spawn, panda, commit, git, push } = project();
  git('checkout', '-qb', 'theirs');
  commit({ 'test/math.test.js': null });
  git('push', '-q', 'origin', 'theirs');
  git('checkout', '-q', 'main');
  commit({ 'NOTES.md': 'Mine.\n' });
  git('push', '-q', 'origin', 'main');
  await spawn('install', 'git');
  commit(harmless);
  git('merge', '-q', '--no-edit', 'theirs');
  expect((await push()).exitCode).toBe(0);

  commit({ ...broken, 'test/sum.test.js': testFile(['adds', 'add(2, 3)', 6]) });
  expect(await push()).toEqual({ exitCode: 1, said: expect.stringContaining('changed to pass') });
  expect((await panda('resume', '--accept-test-changes')).status).toBe('checks_passed');
  expect((await push()).exitCode).toBe(0);
});

test('before a commit, what is staged is judged, also by "commit -a", under the layout of husky', async () => {
  const { root, git, write, spawn, hooked, read } = project({
    '.husky/pre-commit': 'echo mine\n',
    '.gitignore': '.husky/_\n',
  });
  write({ '.husky/_/pre-commit': '#!/bin/sh\nsh -e .husky/pre-commit\n' });
  chmodSync(path.join(root, '.husky/_/pre-commit'), 0o755);
  git('config', 'core.hooksPath', '.husky/_');
  expect((await spawn('install', 'git', '--pre-commit')).stdout).toContain('You can commit them');
  expect(read('.husky/pre-commit')).not.toContain(root);

  write(harmless);
  git('add', 'src');
  write(broken);
  expect(await hooked('commit', '-qam', 'All')).toEqual({
    exitCode: 1,
    said: expect.stringContaining('Panda stopped the commit'),
  });
  expect(await hooked('commit', '-qm', 'Staged')).toEqual({
    exitCode: 0,
    said: expect.stringMatching(/Checks passed[^]*mine/),
  });
  await spawn('install', 'git', '--remove');
  expect(read('.husky/pre-commit')).toBe('echo mine\n');
});

test('what Panda cannot judge goes through, with the cause', async () => {
  const { spawn, commit, push } = project({
    '.panda/config.json': '{ "verification_commands": ["no-such-runner"] }',
  });
  await spawn('install', 'git');
  commit(harmless);
  expect(await push()).toEqual({
    exitCode: 0,
    said: expect.stringMatching(/no-such-runner[^]*has not passed/),
  });
});

test("lefthook gets a command in the user's own file, and a hook that is no shell script is left alone", async () => {
  const managed = project({ 'lefthook.yml': 'pre-commit:\n' });
  expect((await managed.spawn('install', 'git')).stdout).toContain('lefthook install');
  expect(managed.read('lefthook-local.yml')).toMatch(
    /pre-push:\n {2}commands:\n {4}panda:[^]*use_stdin: true/,
  );
  expect(managed.git('status', '--short')).toBe('');
  await managed.spawn('install', 'git', '--remove');
  expect(existsSync(path.join(managed.root, 'lefthook-local.yml'))).toBe(false);

  const { root, spawn, read } = project();
  writeFiles(root, { '.git/hooks/pre-push': '#!/usr/bin/env python3\n' });
  expect(await spawn('install', 'git')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('no shell script'),
  });
  expect(read('.git/hooks/pre-push')).toBe('#!/usr/bin/env python3\n');
});
