import { mkdir } from 'node:fs/promises';
import { hostname } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import { runsHere } from '../system/process-owner';
import { codeOf, removeAll, replaceFile, statOf, textOf } from './files';

type Release = () => Promise<void>;

/** Only for a holder that cannot be seen from here: a dead one on this machine is noticed at once. */
const STALE_MS = 5 * 60_000;
/** Longer than the holder's heartbeat, so that a living one is never taken for this. */
const UNSIGNED_MS = 5000;
const HEARTBEAT_MS = 1000;
const POLL_MS = 50;

/** Null while someone else holds it. */
export async function tryLock(target: string): Promise<Release | null> {
  await mkdir(path.dirname(target), { recursive: true });
  const ownerFile = `${target}.owner`;
  let release = await acquire(target, STALE_MS);
  if (!release && (await hasDied(target))) {
    // One contender at a time clears a dead holder's lock, or the second would clear the first one's.
    const leave = await acquire(`${target}.recovery`, UNSIGNED_MS);
    try {
      if (leave && (await hasDied(target))) {
        await removeAll(ownerFile);
        await removeAll(`${target}.lock`);
        release = await acquire(target, STALE_MS);
      }
    } finally {
      await leave?.();
    }
  }
  if (!release) return null;
  const held = release;
  try {
    await replaceFile(ownerFile, `${process.pid} ${hostname()}`);
  } catch (error) {
    await held();
    throw error;
  }
  return async () => {
    await removeAll(ownerFile);
    await held();
  };
}

export async function waitForLock(target: string, signal: AbortSignal, onWait: () => void): Promise<Release> {
  for (let tries = 0; ; tries++) {
    signal.throwIfAborted();
    const release = await tryLock(target);
    if (release) return release;
    if (tries === 0) onWait();
    await sleep(POLL_MS);
  }
}

async function acquire(target: string, stale: number): Promise<Release | null> {
  let lost = false;
  try {
    const onCompromised = (): void => void (lost = true);
    const release = await lockfile.lock(target, {
      realpath: false,
      stale,
      update: HEARTBEAT_MS,
      onCompromised,
    });
    return async () => (lost ? undefined : release());
  } catch (error) {
    if (codeOf(error) === 'ELOCKED') return null;
    throw error;
  }
}

async function hasDied(target: string): Promise<boolean> {
  const owner = await textOf(`${target}.owner`);
  // Killed between taking the lock and signing it.
  if (owner === null)
    return Date.now() - ((await statOf(`${target}.lock`))?.mtimeMs ?? Infinity) > UNSIGNED_MS;
  const [, pid, host] = /^(\d+) (.*)$/.exec(owner) ?? [];
  return host === hostname() && !(await runsHere({ pid: Number(pid) }));
}
