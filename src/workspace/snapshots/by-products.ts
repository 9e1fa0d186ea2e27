import { readFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { sha256 } from '../../core/digest';
import { readRecord, replaceFile } from '../files';
import { SOURCE_FILE } from '../trees/content';

const MAX_LEARNED = 5000;
/** Someone may later write such a file by hand, so it is a by-product only while it holds the same bytes. */
const isSource = (file: string): boolean =>
  SOURCE_FILE.test(file) || /\.(toml|ini|cfg|ya?ml|lock)$|(^|\/)package\.json$/.test(file);
/** What a test records as its expected result belongs to the change, as do lock files that no test command makes. */
const NEVER =
  /\.(snap|ambr|golden)$|(?<!(^|\/)(Cargo|uv))\.lock$|(^|\/)(go\.sum|package-lock\.json|pnpm-lock\.yaml|\.gitignore)$|(^|\/)(testdata|fixtures|(__)?snapshots(__)?)\//;

const learnedSchema = z.array(z.tuple([z.string(), z.string().nullable()]));

const recordIn = (home: string): string => path.join(home, 'snapshots', 'by-products.json');

function hashOf(file: string): string {
  try {
    return sha256(readFileSync(file));
  } catch {
    return '';
  }
}

/** Tells whether an untracked file under `root` is one that checks were seen to create. */
export async function byProductMatcher(home: string, root: string): Promise<(file: string) => boolean> {
  const learned = new Map(await readRecord(recordIn(home), learnedSchema));
  return (file) => {
    const hash = learned.get(file);
    return hash === null || (hash !== undefined && hash === hashOf(path.join(root, file)));
  };
}

export async function rememberByProducts(home: string, copy: string, files: string[]): Promise<void> {
  if (files.length === 0) return;
  const learned = new Map(await readRecord(recordIn(home), learnedSchema));
  for (const file of files.filter((each) => !NEVER.test(each))) {
    learned.delete(file);
    learned.set(file, isSource(file) ? hashOf(path.join(copy, file)) : null);
  }
  await replaceFile(recordIn(home), JSON.stringify([...learned].slice(-MAX_LEARNED)));
}
