import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { InputError } from '../core/errors';
import { dismissalSchema } from '../core/findings/finding';
import { ifPresent, privateFile, writingIn } from '../system/disk';
import { describeHolder, takeLock } from '../system/lock';
import { writeWhole } from '../system/write-whole';

const memoryVersion = 1;
const lockWaitMs = 30_000;

const memorySchema = z.object({
  consents: z.array(z.string()).default([]),
  dismissals: z.array(dismissalSchema).default([]),
  dismissed_hints: z.array(z.string()).default([]),
  accepted_tests: z.array(z.string()).default([]),
  accepted_test_keys: z.array(z.string()).default([]),
  flaky_tests: z.array(z.string()).default([]),
  waived_gaps: z.array(z.string()).default([]),
  /** A waiver of version 0.1, which named no cause. It turns into `waived_gaps` when it is first used. */
  weak_evidence: z.boolean().default(false),
});

/** What the user has said about a workspace, for every later run. */
export type Memory = z.infer<typeof memorySchema>;

const memoryFile = (home: string): string => path.join(home, 'memory.json');

export async function readMemory(home: string): Promise<Memory> {
  const file = memoryFile(home);
  const text = await ifPresent(readFile(file, 'utf8'));
  if (text === null) return memorySchema.parse({});
  try {
    const stored: unknown = JSON.parse(text);
    const { schema_version } = z.object({ schema_version: z.number() }).parse(stored);
    if (schema_version <= memoryVersion) return memorySchema.parse(stored);
  } catch {
    throw new InputError(
      'bad_file',
      `${file} is damaged. Delete it; Panda will then ask again for this workspace's consents, waivers and dismissals.`,
      file,
    );
  }
  throw new InputError('bad_file', `${file} was written by a newer Panda. Update Panda.`);
}

/** `change` returns the new memory. Updates from any number of processes all take effect. */
export async function updateMemory(home: string, change: (memory: Memory) => Memory): Promise<Memory> {
  const lock = await takeLock(path.join(home, 'locks', 'memory'), 'memory', lockWaitMs);
  if ('holder' in lock) {
    throw new InputError('busy', `${memoryFile(home)} is held by ${describeHolder(lock.holder)}. Try again.`);
  }
  try {
    const memory = memorySchema.parse(change(await readMemory(home)));
    const text = `${JSON.stringify({ schema_version: memoryVersion, ...memory }, null, 2)}\n`;
    await writingIn(home, () => writeWhole(memoryFile(home), text, { mode: privateFile }));
    return memory;
  } finally {
    await lock.release();
  }
}
