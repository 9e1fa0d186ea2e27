import { spawnSync } from 'node:child_process';
import fs from 'node:fs';

export interface ProcessTree {
  /** The leader of the tree's process group; null until it has started. */
  pid: number | null;
  /** The name of a variable that the tree inherits, which finds members that left the group. */
  marker: string;
  /** Members seen earlier, whose parent may have died since. */
  known: number[];
}

/** Sends the signal to every living member of the tree and returns their ids. */
export function signalTree(tree: ProcessTree, signal: 'SIGTERM' | 'SIGKILL'): number[] {
  if (process.platform === 'win32') {
    if (tree.pid === null) return [];
    // By its whole path, since Windows would look in the current folder first.
    const taskkill = `${process.env.SystemRoot ?? 'C:\\Windows'}\\System32\\taskkill.exe`;
    const end = (...flags: string[]): number | null =>
      spawnSync(taskkill, ['/pid', String(tree.pid), '/F', ...flags], { windowsHide: true }).status;
    // Where it cannot walk the tree, it ends nothing at all.
    if (end('/T') === 1) end();
    return [];
  }

  const rows: { pid: number; parent: number; group: number; marked: boolean }[] = [];
  if (process.platform === 'linux') {
    const read = (file: string): string => {
      try {
        return fs.readFileSync(file, 'latin1');
      } catch {
        return '';
      }
    };
    const statusOf = (pid: string): string[] => {
      const text = read(`/proc/${pid}/stat`);
      return text.slice(text.lastIndexOf(')') + 2).split(' ');
    };
    const startField = 19;
    // The watchdog starts before any tree does, so what is older than the caller cannot be a member.
    const born = Number(statusOf('self')[startField]);
    for (const name of fs.existsSync('/proc') ? fs.readdirSync('/proc') : []) {
      const status = /^\d+$/.test(name) ? statusOf(name) : [];
      if (status[0] === 'Z' || !(Number(status[startField]) >= born)) continue;
      const marked = read(`/proc/${name}/environ`).includes(`${tree.marker}=`);
      rows.push({ pid: Number(name), parent: Number(status[1]), group: Number(status[2]), marked });
    }
  } else {
    const columns = [
      '-xww',
      process.platform === 'darwin' ? '-E' : '-e',
      '-o',
      'pid=,ppid=,pgid=,stat=,command=',
    ];
    const listing = spawnSync('/bin/ps', columns, { encoding: 'utf8', maxBuffer: 2 ** 28 });
    for (const line of listing.error ? [] : listing.stdout.split('\n')) {
      const [pid, parent, group, state] = line.trim().split(/\s+/, 4);
      if (state === undefined || state.startsWith('Z')) continue;
      const marked = line.includes(`${tree.marker}=`);
      rows.push({ pid: Number(pid), parent: Number(parent), group: Number(group), marked });
    }
  }

  const members = new Set(
    rows
      .filter((row) => row.marked || row.group === tree.pid || tree.known.includes(row.pid))
      .map((row) => row.pid),
  );
  // A set's iterator also visits what is added on the way, so this reaches every generation.
  for (const member of members) {
    for (const row of rows) if (row.parent === member) members.add(row.pid);
  }
  const outsideGroup = rows.filter((row) => members.has(row.pid) && row.group !== tree.pid);
  for (const target of [...(tree.pid === null ? [] : [-tree.pid]), ...outsideGroup.map((row) => row.pid)]) {
    try {
      process.kill(target, signal);
    } catch {
      // It has gone already.
    }
  }
  return [...members];
}
