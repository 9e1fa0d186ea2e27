import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { InputError } from '../core/errors';
import { trackedSchema, type Tracked } from '../core/findings/tracked';
import { ifPresent, privateFile, writingIn } from '../system/disk';
import { describeHolder, takeLock } from '../system/lock';
import { writeWhole } from '../system/write-whole';

const fileSchema = z.object({ schema_version: z.literal(1), findings: z.array(trackedSchema) });
const lockWaitMs = 30_000;

export const findingsFile = (home: string): string => path.join(home, 'findings.json');

/** The findings of a workspace, on every branch. */
export async function readFindings(home: string): Promise<Tracked[]> {
  const file = findingsFile(home);
  const text = await ifPresent(readFile(file, 'utf8'));
  try {
    return text === null ? [] : fileSchema.parse(JSON.parse(text)).findings;
  } catch {
    throw new InputError(
      'bad_file',
      `${file} is damaged, or was written by a newer Panda. Update Panda, or delete the file; each run keeps its own findings.`,
      file,
    );
  }
}

/** Updates from any number of processes all take effect. */
export async function updateFindings(
  home: string,
  change: (all: Tracked[]) => Promise<Tracked[]>,
): Promise<void> {
  const file = findingsFile(home);
  const lock = await takeLock(path.join(home, 'locks', 'findings'), 'findings', lockWaitMs);
  if ('holder' in lock)
    throw new InputError('busy', `${file} is held by ${describeHolder(lock.holder)}. Try again.`);
  try {
    const before = await readFindings(home);
    const findings = await change(before);
    if (JSON.stringify(findings) === JSON.stringify(before)) return;
    const text = `${JSON.stringify({ schema_version: 1, findings })}\n`;
    await writingIn(home, () => writeWhole(file, text, { mode: privateFile }));
  } finally {
    await lock.release();
  }
}
