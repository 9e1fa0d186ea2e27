import { chmodSync, existsSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import which from 'which';
import { createGit, gitEnvironment } from '../../../src/workspace/git/command';
import { repository, temporaryFolder, writeFiles } from '../../support/repository';
import { project } from '../../support/workspace';

const typedGit = (cwd: string, env: object) =>
  createGit({
    cwd,
    env: gitEnvironment({ ...process.env, ...env }),
    signal: new AbortController().signal,
  }).typed();

it("keeps the user's settings from the environment, and runs none of their hooks", async () => {
  const git = await typedGit(repository({ a: '1' }).root, {
    EDITOR: 'vi',
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'core.pager',
    GIT_CONFIG_VALUE_0: 'cat',
  });
  expect((await git.getConfig('core.pager')).value).toBe('cat');
  expect((await git.getConfig('core.hooksPath')).value).toBe('/dev/null');
});

/** A PATH whose git runs the shell's `line` when it is asked for refs. */
function pathWithGit(line: string) {
  const folder = temporaryFolder();
  writeFiles(folder, {
    git: `#!/bin/sh\ncase "$*" in *for-each-ref*) ${line} ;; esac\nexec '${which.sync('git')}' "$@"\n`,
  });
  chmodSync(path.join(folder, 'git'), 0o755);
  return { ...process.env, PATH: [folder, process.env.PATH].join(path.delimiter) };
}

describe.skipIf(process.platform === 'win32')('while the history is read', () => {
  it('a git that is killed is not taken for an empty answer', async () => {
    const { workspace } = await project({ a: '1' }, { env: pathWithGit('kill -9 $$') });
    await expect(workspace.resolve({ type: 'branch' })).rejects.toThrow('ended before it had answered');
  });

  it('a stop rejects with its own reason', async () => {
    const started = path.join(temporaryFolder(), 'started');
    const controller = new AbortController();
    const env = pathWithGit(`: > '${started}'; exec sleep 60`);
    const { workspace } = await project({ a: '1' }, { env, signal: controller.signal });
    const resolving = workspace.resolve({ type: 'branch' });
    await vi.waitUntil(() => existsSync(started), 60_000);
    const reason = new Error('stopped');
    controller.abort(reason);
    await expect(resolving).rejects.toBe(reason);
  });
});
