import { execFile } from 'node:child_process';
import { cp, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';

/** Makes a git copy of the sample in `destination`, with a profile and a state folder of its own beside it. */
export async function createSample(destination, env = process.env) {
  const project = path.join(destination, 'bamboo-shop');
  await cp(path.join(import.meta.dirname, 'project'), project, { recursive: true });
  await cp(path.join(import.meta.dirname, 'seats'), path.join(destination, 'seats'), { recursive: true });

  // The user's own git settings could sign the commit or run hooks, and a GIT_DIR would aim it at their repository.
  const own = Object.entries(env).filter(([name]) => !name.startsWith('GIT_'));
  const plain = {
    ...Object.fromEntries(own),
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CONFIG_GLOBAL: path.join(destination, 'none'),
  };
  const git = (...args) => promisify(execFile)('git', args, { cwd: project, env: plain });
  await git('-c', 'init.defaultBranch=main', 'init');
  await git('add', '--all');
  await git(
    '-c',
    'user.name=Panda sample',
    '-c',
    'user.email=sample@example.com',
    'commit',
    '--message',
    'Open the shop',
  );

  const seat = (name) => ({
    name,
    backend: 'command',
    model: 'script',
    family: name,
    scripted: true,
    command: ['node', path.join(destination, 'seats', 'seat.mjs'), name],
  });
  const profile = { agents: [seat('careful'), seat('pragmatic')], implementer: seat('writer') };
  const preferences = path.join(destination, 'preferences.json');
  await writeFile(preferences, `${JSON.stringify({ schema_version: 1, profile }, null, 2)}\n`);
  return {
    project,
    env: { PANDA_PREFERENCES_FILE: preferences, PANDA_HOME: path.join(destination, 'state') },
  };
}
