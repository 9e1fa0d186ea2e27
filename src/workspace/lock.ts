import { setTimeout as sleep } from 'node:timers/promises';
import { takeLock } from '../system/lock';

type Release = () => Promise<void>;

const POLL_MS = 100;

/** Null while someone else holds the copy. */
export async function tryLock(slot: string): Promise<Release | null> {
  const lock = await takeLock(`${slot}.lock`, 'copy');
  return 'holder' in lock ? null : lock.release;
}

export async function waitForLock(slot: string, signal: AbortSignal, onWait: () => void): Promise<Release> {
  for (let tries = 0; ; tries++) {
    signal.throwIfAborted();
    const release = await tryLock(slot);
    if (release) return release;
    if (tries === 0) onWait();
    await sleep(POLL_MS);
  }
}
