// Lock libraries judge an owner by a heartbeat, and so rob one whose event loop stalls or whose machine sleeps.
// Here each contender leaves a claim whose name says which process made it, and holds the lock if it then sees
// no other living claim. No name is used twice, so anyone may remove a dead claim without a race.
import { randomBytes } from 'node:crypto';
import { readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runsHere, thisProcess } from './process-owner';
import { ifPresent, makeFolder, namesIn, privateFile, writingIn } from './disk';

export interface Holder {
  pid: number;
  /** What the holder said of itself. Empty while it is still contending. */
  label: string;
  claim: string;
  /** On another machine, or in another container, that shares the folder. */
  elsewhere: boolean;
}

export interface Lock {
  claim: string;
  release: () => Promise<void>;
}

const heartbeatMs = 10_000;
/** Only for an owner whose process cannot be seen from here. */
const silenceMs = 5 * 60_000;
const contentionMs = 5000;

/** Returns the holder if the lock is still taken after `waitMs`. */
export async function takeLock(
  folder: string,
  label: string,
  waitMs = 0,
): Promise<Lock | { holder: Holder }> {
  const { pid, machine, birth } = await thisProcess();
  const start = performance.now();
  return writingIn(folder, async () => {
    await makeFolder(folder);
    for (let round = 1; ; round++) {
      const claim = path.join(folder, `${pid}.${machine}.${birth}.${randomBytes(6).toString('hex')}.claim`);
      await writeFile(claim, '', { flag: 'wx', mode: privateFile });
      const outcome = await contend(folder, claim, label).catch(async (error: unknown) => {
        await rm(claim, { force: true });
        throw error;
      });
      if (!('holder' in outcome)) return outcome;
      await rm(claim, { force: true });
      const patience = outcome.holder.label === '' ? Math.max(waitMs, contentionMs) : waitMs;
      if (performance.now() - start >= patience) return outcome;
      await sleep(Math.random() * Math.min(200, 10 * round));
    }
  });
}

async function contend(folder: string, claim: string, label: string): Promise<Lock | { holder: Holder }> {
  const { living, dead } = await claimsIn(folder);
  await Promise.all(dead.map(removeClaim));
  const rivals = living.filter((rival) => rival.claim !== claim);
  const holder = rivals.find((rival) => rival.label !== '') ?? rivals[0];
  if (holder) return { holder };

  await writeFile(claim, label);
  const heartbeat = setInterval(() => {
    utimes(claim, new Date(), new Date()).catch(() => undefined);
  }, heartbeatMs).unref();
  return {
    claim,
    release: async () => {
      clearInterval(heartbeat);
      await removeClaim(claim);
    },
  };
}

export async function holdersOf(folder: string): Promise<Holder[]> {
  return (await claimsIn(folder)).living;
}

/** Tied to one claim, so that a request which comes too late cannot stop the next holder. */
export const stopFile = (claim: string): string => `${claim}.stop`;

async function removeClaim(claim: string): Promise<void> {
  await rm(claim, { force: true, maxRetries: 3 });
  await rm(stopFile(claim), { force: true, maxRetries: 3 });
}

async function claimsIn(folder: string): Promise<{ living: Holder[]; dead: string[] }> {
  const here = (await thisProcess()).machine;
  const living: Holder[] = [];
  const dead: string[] = [];
  for (const name of await namesIn(folder)) {
    const [, id, machine, birth] = /^([1-9]\d*)\.(\w+)\.(\w+)\.\w+\.claim$/.exec(name) ?? [];
    if (!id || !machine || !birth) continue;
    const pid = Number(id);
    const claim = path.join(folder, name);
    // A laptop's host name changes with its network, so the process is looked for in any case.
    const seen = await runsHere({ pid, machine, birth });
    if (seen || (machine !== here && (await beatsStill(claim)))) {
      const label = await ifPresent(readFile(claim, 'utf8'));
      if (label !== null) living.push({ pid, label, claim, elsewhere: !seen });
    } else {
      dead.push(claim);
    }
  }
  return { living, dead };
}

async function beatsStill(claim: string): Promise<boolean> {
  const status = await ifPresent(stat(claim));
  return status !== null && Date.now() - status.mtimeMs < silenceMs;
}

export function describeHolder({ pid, elsewhere }: Holder): string {
  return elsewhere
    ? `process ${pid} of another machine or container, whose lock lapses ${silenceMs / 60_000} minutes after it ends`
    : `process ${pid}`;
}
