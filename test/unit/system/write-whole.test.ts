import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { writeWhole } from '../../../src/system/write-whole';
import { temporaryFolder } from '../../support/repository';

const posix = process.platform !== 'win32';

test.runIf(posix)('a write that fills the disk halfway fails, and leaves the old file', () => {
  const folder = temporaryFolder();
  const file = path.join(folder, 'mine.txt');
  writeFileSync(file, 'old');
  const outfile = path.join(temporaryFolder(), 'write.cjs');
  // A size limit stands in for the full disk, which sends no signal.
  const contents = `process.on('SIGXFSZ', () => {});
    require('../../../src/system/write-whole').writeWhole(process.argv[2], 'x'.repeat(100000))
      .then(() => console.log('written'), (error) => console.log(error.code));`;
  buildSync({
    stdin: { contents, resolveDir: import.meta.dirname },
    bundle: true,
    platform: 'node',
    outfile,
  });

  const output = execFileSync('sh', ['-c', 'ulimit -f 8; exec "$@"', 'sh', process.execPath, outfile, file]);
  expect([output.toString().trim(), readFileSync(file, 'utf8'), readdirSync(folder)]).toEqual([
    'EFBIG',
    'old',
    ['mine.txt'],
  ]);
});

test.runIf(posix)('a read-only file is replaced and stays read-only', async () => {
  const file = path.join(temporaryFolder(), 'mine.txt');
  writeFileSync(file, 'old', { mode: 0o444 });
  await writeWhole(file, 'new');
  expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual(['new', 0o444]);
});
