import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile, readlink } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { hostname } from 'node:os';
import { promisify } from 'node:util';
import { sha256 } from '../core/digest';
import { errorCode } from '../core/errors';
import { isWindows } from './platform';

/** A process, told apart from a later one with the same id. */
export interface Owner {
  pid: number;
  /** Stands for the set of processes that can see each other: a machine, or a container on it. */
  machine: string;
  birth: string;
}

const unknownBirth = '0';
const short = (text: string): string => sha256(text).slice(0, 10);

let self: Promise<Owner> | undefined;

export function thisProcess(): Promise<Owner> {
  self ??= (async () => ({
    pid: process.pid,
    machine: short(hostname() + (await readlink('/proc/self/ns/pid').catch(() => ''))),
    birth: isWindows() ? await openBeacon() : ((await birthOf(process.pid)) ?? unknownBirth),
  }))();
  return self;
}

/** In doubt the answer is yes, since a lock must never be taken from a living owner. */
export async function runsHere({
  pid,
  birth = unknownBirth,
}: Partial<Owner> & { pid: number }): Promise<boolean> {
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (errorCode(error) === 'ESRCH') return false;
  }
  if (isWindows()) return birth === unknownBirth || beaconShines(birth);
  const now = await birthOf(pid);
  return now !== null && (now === birth || now === unknownBirth || birth === unknownBirth);
}

const beaconOf = (name: string): string => String.raw`\\.\pipe\panda-${name}`;

/** Windows is slow to say when a process began. A named pipe lasts exactly as long as its process. */
async function openBeacon(): Promise<string> {
  const name = randomBytes(5).toString('hex');
  const server = createServer((socket) => socket.destroy()).unref();
  return once(server.listen(beaconOf(name)), 'listening').then(
    () => name,
    () => unknownBirth,
  );
}

async function beaconShines(name: string): Promise<boolean> {
  const socket = connect({ path: beaconOf(name), signal: AbortSignal.timeout(2000) });
  return once(socket, 'connect')
    .then(
      () => true,
      (error: unknown) => errorCode(error) !== 'ENOENT',
    )
    .finally(() => socket.on('error', () => undefined).destroy());
}

/** Null for a process that has ended and waits to be reaped. */
async function birthOf(pid: number): Promise<string | null> {
  try {
    const { state, started } = await (process.platform === 'linux' ? fromProc(pid) : fromPs(pid));
    return /^[ZX]/.test(state) ? null : short(started);
  } catch {
    return unknownBirth;
  }
}

async function fromProc(pid: number): Promise<{ state: string; started: string }> {
  const [stat, boot] = await Promise.all([
    readFile(`/proc/${pid}/stat`, 'utf8'),
    readFile('/proc/sys/kernel/random/boot_id', 'utf8'),
  ]);
  // The program's name comes first, in brackets, and may hold spaces.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return { state: fields[0] ?? '', started: boot + (fields[19] ?? '') };
}

async function fromPs(pid: number): Promise<{ state: string; started: string }> {
  const { stdout } = await promisify(execFile)('/bin/ps', ['-o', 'state=,lstart=', '-p', String(pid)], {
    env: { LC_ALL: 'C', TZ: 'UTC' },
  });
  const [state = '', ...started] = stdout.trim().split(/\s+/);
  return { state, started: started.join(' ') };
}
