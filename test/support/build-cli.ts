// Runs once before a suite: bundles the CLI into a temporary folder, so that tests run what users run.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

export function setup() {
  const folder = mkdtempSync(path.join(tmpdir(), 'panda-cli-'));
  writeFileSync(path.join(folder, 'package.json'), '{"type":"module"}');
  const dist = path.join(folder, 'dist');
  execFileSync(process.execPath, [
    path.join(import.meta.dirname, '../../esbuild.mjs'),
    '--cli',
    '--outdir',
    dist,
  ]);
  process.env.PANDA_TEST_CLI = path.join(dist, 'panda.js');
  return () => rmSync(folder, { recursive: true, force: true });
}
