import { readFile } from 'node:fs/promises';
import { eventSchema, type Entry } from '../core/run/events';
import { ifPresent } from '../system/disk';
import { intactBlob } from './blobs';
import { journalFile } from './layout';
import { decodeLine, firstLink, onceEach, type Link } from './line';
import { isLive } from './run-locks';

export interface Scan {
  entries: Entry[];
  /** Why the entries end early, and what to do. */
  damage: string | null;
  next: Link;
  /** The bytes that hold the entries. Whatever follows is a torn line, or damage. */
  length: number;
  /** The last entry is whole but for its line end. */
  unterminated: boolean;
}

const newline = 10;
/** A power cut can leave a block of an unsynced line unwritten, and its end in place. */
const hole = Buffer.alloc(16);

/** Takes no lock, so it works while the run does. With damage, the entries are those before it. */
export async function readJournal(
  directory: string,
): Promise<{ entries: Entry[]; damage: string | null; live: boolean }> {
  // A run that starts or ends during the read must not look like one that died.
  const wasLive = await isLive(directory);
  const { entries, damage } = await scanJournal(directory);
  return { entries, damage, live: wasLive || (await isLive(directory)) };
}

export async function scanJournal(directory: string): Promise<Scan> {
  const file = journalFile(directory);
  const bytes = (await ifPresent(readFile(file))) ?? Buffer.alloc(0);
  const scan: Scan = { entries: [], damage: null, next: firstLink, length: 0, unterminated: false };
  const damaged = (fault: string): Scan => ({
    ...scan,
    damage: `Line ${scan.next.seq} of ${file} ${fault}. The run can be inspected up to there but not resumed; start a new run.`,
  });
  const tooNew = (what: string): Scan => ({
    ...scan,
    damage: `${file} was written by a newer Panda (${what}). Update Panda to open this run.`,
  });

  while (scan.length < bytes.length) {
    const end = bytes.indexOf(newline, scan.length);
    const after = end < 0 ? bytes.length : end + 1;
    const raw = bytes.subarray(scan.length, after);
    const line = decodeLine(raw, scan.next);
    if ('newer' in line) return tooNew(`format version ${line.newer}`);
    if ('fault' in line) {
      const torn =
        line.fault === 'is not JSON' && (end < 0 || (after === bytes.length && isOneHoledLine(raw)));
      return torn ? scan : damaged(line.fault);
    }

    let payload = line.event;
    if (line.blob !== undefined) {
      const content = await intactBlob(directory, line.blob);
      if (!content) return damaged('needs a file in journal.blobs that is missing or changed');
      payload = JSON.parse(content.toString('utf8'));
    }
    const event = eventSchema.safeParse(payload, onceEach).data;
    if (!event) return tooNew(`line ${line.seq} holds an event that this release does not know`);

    scan.entries.push({ at: line.at, event });
    scan.next = { seq: line.seq + 1, parent: line.hash };
    scan.length = after;
    scan.unterminated = end < 0;
  }
  return scan;
}

function isOneHoledLine(raw: Buffer): boolean {
  return raw.includes(hole) && raw.lastIndexOf('{"format_version":') <= 0;
}
