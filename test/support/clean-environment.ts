// Runs before every test file, so that no test can see the developer's keys, logins, profile or git settings.
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';
import { toolPath } from './tool-path';

// A worker runs one file after another, and the last one's folder is gone.
process.env.PANDA_TEST_MACHINE ??= JSON.stringify({
  PATH: process.env.PATH,
  TMPDIR: tmpdir(),
  TEMP: tmpdir(),
});
Object.assign(process.env, JSON.parse(process.env.PANDA_TEST_MACHINE));
process.chdir(path.join(import.meta.dirname, '../..'));

const root = realpathSync.native(mkdtempSync(path.join(tmpdir(), 'panda-test-')));
const PATH = toolPath(path.join(root, 'bin'), ['git', 'npm', 'bwrap', 'pngquant']);
const kept = /^(VITEST|TINYPOOL|LANG$|LC_|SYSTEMROOT$|COMSPEC$|PATHEXT$|PANDA_TEST_)/i;

for (const name of Object.keys(process.env)) if (!kept.test(name)) delete process.env[name];
Object.assign(process.env, {
  PATH,
  HOME: root,
  USERPROFILE: root,
  TMPDIR: root,
  TEMP: root,
  GIT_CONFIG_NOSYSTEM: '1',
});
// Set-up would otherwise look for model servers on this machine's usual ports.
process.env.PANDA_LOCAL_SERVERS = 'none';
writeFileSync(
  path.join(root, '.gitconfig'),
  '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n',
);

afterAll(() => {
  // Windows cannot remove the folder that a process is in.
  process.chdir(import.meta.dirname);
  rmSync(root, { recursive: true, force: true, maxRetries: 3 });
});
