// Runs inside a private mount namespace in which DISK is a small tmpfs. The workspace and all of Panda's state live
// there. The disk is filled, then given a little more room before each try, until the run ends.
// Usage: node full-disk.mjs DISK REPOSITORY COPY_BACK CLI ARGUMENTS...
import { spawnSync } from 'node:child_process';
import { cpSync, rmSync, statfsSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const [disk, repository, copyBack, cli, ...start] = process.argv.slice(2);
const [cwd, filler] = ['work', 'filler'].map((name) => path.join(disk, name));
const env = { ...process.env, PANDA_HOME: path.join(disk, 'state') };
const room = 32 * 1024;
const panda = (...args) => {
  const { stdout, stderr } = spawnSync(process.execPath, [cli, ...args, '--json'], {
    cwd,
    env,
    encoding: 'utf8',
  });
  return stdout ? JSON.parse(stdout) : { status: 'crashed', reasons: [{ code: 'crashed', message: stderr }] };
};

cpSync(repository, cwd, { recursive: true });
const { bavail, bsize } = statfsSync(disk);
writeFileSync(filler, Buffer.alloc(bavail * bsize));
const results = [];
let started = false;
while (statSync(filler).size >= room && results.at(-1)?.status !== 'ready') {
  started ||= panda('runs').runs?.length > 0;
  results.push(started ? panda('resume') : panda(...start));
  truncateSync(filler, statSync(filler).size - room);
}
rmSync(filler);
cpSync(cwd, copyBack, { recursive: true });
process.stdout.write(JSON.stringify(results));
