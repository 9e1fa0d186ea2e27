// Installs the locked dependencies when they are missing or the lock file has changed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';

const root = path.dirname(import.meta.dirname);
const packagesOf = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {});
const wanted = packagesOf(path.join(root, 'package-lock.json'));
const installed = packagesOf(path.join(root, 'node_modules', '.package-lock.json'));
const outdated = Object.entries(wanted).some(
  ([name, { version, optional }]) => name !== '' && !optional && installed[name]?.version !== version,
);

if (outdated) {
  console.error('Installing dependencies…');
  // During "npm install --global" from git, this inherits the global mode and its prefix.
  const here = '--global=false --location=project --prefix=.';
  const { status } = spawnSync(`npm ci ${here} --include=dev --ignore-scripts --no-audit --no-fund`, {
    cwd: root,
    shell: true,
    stdio: ['ignore', 2, 2],
  });
  process.exit(status ?? 1);
}
