import { readFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { sha256 } from '../../core/digest';
import { readRecord, replaceFile } from '../../system/files';
import { isLockFile, isMadeLock, isManifest } from '../../toolchains/files';
import { isSource } from '../../toolchains/source';

const MAX_LEARNED = 5000;
/** Someone may write such a file by hand while the checks run, so only what they made in the copy counts. */
const isWritten = (file: string): boolean =>
  isSource(file) || isManifest(file) || /\.(toml|ini|cfg|ya?ml|lock)$/.test(file);
/** What a test records as its expected result belongs to the change, as do lock files that no test command makes. */
const isNever = (file: string): boolean =>
  /\.(snap|ambr|golden)$|(^|\/)\.gitignore$|(^|\/)(testdata|fixtures|(__)?snapshots(__)?)\//.test(file) ||
  ((isLockFile(file) || file.endsWith('.lock')) && !isMadeLock(file));

/** A path, the hash of what checks make there (null if that differs each time), and of what they last left. */
const learnedSchema = z.array(z.tuple([z.string(), z.string().nullable()], z.string()));
type Learned = Map<string, [made: string | null, ...left: string[]]>;

const recordIn = (home: string): string => path.join(home, 'snapshots', 'by-products.json');

function hashOf(file: string): string {
  try {
    return sha256(readFileSync(file));
  } catch {
    return '';
  }
}

async function readLearned(home: string): Promise<Learned> {
  const rows = (await readRecord(recordIn(home), learnedSchema)) ?? [];
  return new Map(rows.map(([file, ...hashes]) => [file, hashes]));
}

async function writeLearned(home: string, learned: Learned): Promise<void> {
  const rows = [...learned].slice(-MAX_LEARNED).map(([file, hashes]) => [file, ...hashes]);
  await replaceFile(recordIn(home), JSON.stringify(rows));
}

/** Tells whether an untracked file of the workspace still holds what checks put there. */
export async function byProductMatcher(home: string, root: string): Promise<(file: string) => boolean> {
  const learned = await readLearned(home);
  return (file) => learned.get(file)?.includes(hashOf(path.join(root, file))) ?? false;
}

/** The same for a copy, where a file that differs in every run, such as a log, can only be known by its path. */
export async function copyByProductMatcher(home: string, root: string): Promise<(file: string) => boolean> {
  const learned = await readLearned(home);
  return (file) => {
    const [made] = learned.get(file) ?? [];
    return made === null || (made !== undefined && made === hashOf(path.join(root, file)));
  };
}

export async function rememberByProducts(home: string, copy: string, files: string[]): Promise<void> {
  if (files.length === 0) return;
  const learned = await readLearned(home);
  for (const file of files.filter((each) => !isNever(each))) {
    const [made, ...left] = learned.get(file) ?? [];
    learned.delete(file);
    const varies = made !== undefined && !isWritten(file);
    learned.set(file, [varies ? null : hashOf(path.join(copy, file)), ...left]);
  }
  await writeLearned(home, learned);
}

/** Binds the known by-products among the files to what checks have just written there. Says if there were any. */
export async function adoptByProducts(home: string, root: string, files: string[]): Promise<boolean> {
  const learned = await readLearned(home);
  const known = files.filter((file) => learned.has(file) && !isWritten(file));
  for (const file of known) learned.set(file, [null, hashOf(path.join(root, file))]);
  if (known.length > 0) await writeLearned(home, learned);
  return known.length > 0;
}
