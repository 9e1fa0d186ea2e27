import { chmodSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findExecutable, widenPath } from '../../../src/system/executables';
import { temporaryFolder, writeFiles } from '../../support/repository';

const tool = process.platform === 'win32' ? 'tool.CMD' : 'tool';

function homeWithToolIn(...folders: string[]) {
  const HOME = temporaryFolder('home');
  for (const folder of folders) {
    writeFiles(HOME, { [`${folder}/${tool}`]: '' });
    chmodSync(path.join(HOME, folder, tool), 0o755);
  }
  return HOME;
}

test("a tool is found without the shell's PATH, under the newest Node version", async () => {
  const HOME = homeWithToolIn('.nvm/versions/node/v9.1.0/bin', '.nvm/versions/node/v22.1.0/bin');
  expect((await findExecutable('tool', { HOME })).path).toBe(
    path.join(HOME, '.nvm/versions/node/v22.1.0/bin', tool),
  );
});

test('the PATH comes first, and widening it only appends folders that exist', async () => {
  const HOME = homeWithToolIn('chosen', '.local/bin');
  const PATH = path.join(HOME, 'chosen');
  expect((await findExecutable('tool', { HOME, PATH })).path).toBe(path.join(PATH, tool));
  expect(widenPath({ HOME, PATH }).PATH?.split(path.delimiter)).toEqual([
    PATH,
    path.join(HOME, '.local/bin'),
  ]);
});

test("neither this process's PATH, a system folder nor a relative folder is searched", async () => {
  const HOME = homeWithToolIn('here');
  const PATH = path.relative(process.cwd(), path.join(HOME, 'here'));
  for (const name of ['node', 'tool']) {
    const { path: found, tried } = await findExecutable(name, { HOME, PATH });
    expect(found).toBeNull();
    expect(tried.filter((folder) => !folder.startsWith(HOME))).toEqual([]);
  }
});
