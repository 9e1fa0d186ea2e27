import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../core/errors';
import { ifPresent, privateFile, writingIn } from '../system/disk';
import { lockFolder } from './layout';
import { describeHolder, holdersOf, stopFile, takeLock, type Holder, type Lock } from '../system/lock';

const stopPollMs = 100;

const workspaceLock = (home: string): string => path.join(home, 'locks', 'workspace');

/** One writer for each workspace. Returns the release. */
export async function lockWorkspace(home: string, runId: string): Promise<() => Promise<void>> {
  const lock = await takeLock(workspaceLock(home), runId);
  if (!('holder' in lock)) return lock.release;
  throw workspaceBusy(lock.holder);
}

/** Refuses early what `lockWorkspace` would refuse later, before anything is recorded. */
export async function requireFreeWorkspace(home: string): Promise<void> {
  const holder = (await holdersOf(workspaceLock(home))).find(({ label }) => label !== '');
  if (holder) throw workspaceBusy(holder);
}

export async function workingRuns(home: string): Promise<string[]> {
  return (await holdersOf(workspaceLock(home))).map(({ label }) => label).filter(Boolean);
}

/** Returns when no run works in the workspace, or when the time is up. */
export async function waitForFreeWorkspace(home: string, waitMs: number, signal: AbortSignal): Promise<void> {
  const deadline = Date.now() + waitMs;
  while ((await holdersOf(workspaceLock(home))).length > 0 && Date.now() < deadline)
    await sleep(2 * stopPollMs, undefined, { signal });
}

function workspaceBusy(holder: Holder): InputError {
  const { label } = holder;
  return new InputError(
    'busy',
    `${label ? `Run ${label}` : 'Another run'} is working in this workspace (${describeHolder(holder)}). ` +
      `Wait for it, or end it with "${`panda abort ${label}`.trim()}".`,
  );
}

export async function lockRun(directory: string, id: string): Promise<Lock> {
  const lock = await takeLock(lockFolder(directory), id);
  if (!('holder' in lock)) return lock;
  throw new InputError(
    'busy',
    `Run ${id} in ${directory} is being worked on by ${describeHolder(lock.holder)}. ` +
      `Wait for it, or end it with "panda abort ${id}".`,
  );
}

export async function isLive(directory: string): Promise<boolean> {
  return (await holdersOf(lockFolder(directory))).length > 0;
}

/** Asks whichever process holds the run to stop. False when none does. */
export async function requestStop(directory: string): Promise<boolean> {
  const holders = await holdersOf(lockFolder(directory));
  for (const { claim } of holders) {
    await writingIn(directory, () => ifPresent(writeFile(stopFile(claim), '', { mode: privateFile })));
  }
  return holders.length > 0;
}

/** Polls, because file watchers miss changes on shares and in containers. Returns the way to end the watch. */
export function watchForStop({ claim }: Lock, listener: () => void): () => void {
  const timer = setInterval(() => {
    if (!existsSync(stopFile(claim))) return;
    clearInterval(timer);
    listener();
  }, stopPollMs).unref();
  return () => clearInterval(timer);
}
