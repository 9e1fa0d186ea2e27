import { existsSync } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import path from 'node:path';
import { InputError } from '../core/errors';
import { eventSchema, type Entry, type RunEvent } from '../core/run/events';
import type { EntryContext, Journal } from '../ports/journal';
import { explained, makeFolder, privateFile, syncFolder, writingIn } from '../system/disk';
import type { Lock } from '../system/lock';
import { readBlob, writeBlob } from './blobs';
import { blobFolder, journalFile } from './layout';
import { encodeLine, onceEach, type Link } from './line';
import { scanJournal, type Scan } from './read';
import { lockRun, watchForStop } from './run-locks';
import { announce, readLabel } from './runs';

export interface OpenJournal extends Journal {
  /** Waits for pending appends, then lets go of the run. */
  close(): Promise<void>;
  /** Calls the listener once if any process asks this holder to stop. Returns the way to stop listening. */
  stopRequests(listener: () => void): () => void;
}

interface Pending {
  entry: Entry;
  json: string;
  context: EntryContext;
  resolve: (entry: Entry) => void;
  reject: (error: unknown) => void;
}

const largestInlineEvent = 16 * 1024;

/** Written at once like the rest, but nothing acts on them, so they can share the next event's sync. */
const bookkeeping = new Set<RunEvent['type']>(['step_finished', 'time_spent']);

/** Takes the run's lock and drops a torn last line. Any other damage refuses. */
export async function openJournal(directory: string): Promise<OpenJournal> {
  const label = await readLabel(directory);
  const lock = await lockRun(directory, label?.id ?? path.basename(directory));
  let handle: FileHandle | undefined;
  try {
    const scan = await scanJournal(directory);
    if (scan.damage !== null) throw new InputError('damaged_journal', scan.damage);
    await makeFolder(blobFolder(directory));
    handle = await open(journalFile(directory), existsSync(journalFile(directory)) ? 'r+' : 'w', privateFile);
    await handle.truncate(scan.length);
    if (scan.length === 0) await syncFolder(directory);
    await announce(label);
    return new JournalWriter(directory, handle, lock, scan, () => announce(label));
  } catch (error) {
    await handle?.close();
    await lock.release();
    throw explained(error, directory);
  }
}

class JournalWriter implements OpenJournal {
  readonly entries: Entry[];
  private next: Link;
  private length: number;
  private unterminated: boolean;
  private unsynced = false;
  private queue: Pending[] = [];
  private writing: Promise<void> = Promise.resolve();
  /** After one event is lost, no later one may be written: the record would have a gap. */
  private failure: { error: unknown } | null = null;
  private closing: Promise<void> | null = null;
  private readonly watches: (() => void)[] = [];

  constructor(
    private readonly directory: string,
    private readonly handle: FileHandle,
    private readonly lock: Lock,
    scan: Scan,
    private readonly onClosed: () => Promise<void>,
  ) {
    this.entries = scan.entries;
    this.next = scan.next;
    this.length = scan.length;
    this.unterminated = scan.unterminated;
  }

  append = (event: RunEvent, context: EntryContext): Promise<Entry> =>
    new Promise((resolve, reject) => {
      if (this.closing) throw new Error(`The journal in ${this.directory} is closed.`);
      const json = JSON.stringify(event);
      // The running process sees what a resumed one would, and an event that cannot be read back is never stored.
      const entry = { at: new Date().toISOString(), event: eventSchema.parse(JSON.parse(json), onceEach) };
      this.queue.push({ entry, json, context, resolve, reject });
      this.writing = this.writing.then(() => this.flush());
    });

  putBlob = (content: string | Uint8Array): Promise<string> =>
    writingIn(this.directory, () => writeBlob(this.directory, content));

  getBlob = (hash: string): Promise<Uint8Array> => readBlob(this.directory, hash);

  stopRequests = (listener: () => void): (() => void) => {
    const end = watchForStop(this.lock, listener);
    this.watches.push(end);
    return end;
  };

  close = (): Promise<void> => (this.closing ??= this.finish());

  /** Appends that arrive during a write share the next write and its sync. */
  private async flush(): Promise<void> {
    const batch = this.queue.splice(0);
    if (batch.length === 0) return;
    try {
      if (this.failure) throw this.failure.error;
      await this.write(batch);
    } catch (error) {
      if (!this.failure && existsSync(this.lock.claim)) {
        // If this fails too, the next open drops the torn line.
        await this.handle.truncate(this.length).catch(() => undefined);
      }
      this.failure ??= { error: explained(error, this.directory) };
      for (const { reject } of batch) reject(this.failure.error);
      return;
    }
    for (const { entry, resolve } of batch) {
      this.entries.push(entry);
      resolve(entry);
    }
  }

  private async write(batch: Pending[]): Promise<void> {
    let next = this.next;
    let text = this.unterminated ? '\n' : '';
    for (const { entry, json, context } of batch) {
      const payload =
        json.length > largestInlineEvent
          ? { blob: await writeBlob(this.directory, json) }
          : { event: entry.event };
      const line = encodeLine(next, { ...context, at: entry.at, type: entry.event.type }, payload);
      text += line.text;
      next = line.next;
    }
    if (!existsSync(this.lock.claim)) {
      throw new InputError(
        'lock_lost',
        `The run's lock in ${this.directory} was removed while it worked. Keep that folder out of clean-up commands, then run again.`,
      );
    }

    const bytes = Buffer.from(text);
    for (let done = 0; done < bytes.length;) {
      done += (await this.handle.write(bytes, done, bytes.length - done, this.length + done)).bytesWritten;
    }
    this.unsynced = batch.every(({ entry }) => bookkeeping.has(entry.event.type));
    if (!this.unsynced) await this.handle.datasync();
    this.next = next;
    this.length += bytes.length;
    this.unterminated = false;
  }

  private async finish(): Promise<void> {
    for (const end of this.watches) end();
    try {
      await this.writing;
      if (this.unsynced) await this.handle.datasync().catch(() => undefined);
      await this.handle.close();
    } finally {
      await this.lock.release();
      await this.onClosed();
    }
  }
}
