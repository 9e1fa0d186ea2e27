// Ways to look at a run from outside, as a script would.
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import { vi } from 'vitest';

export const until = (condition: () => unknown) =>
  vi.waitUntil(condition, { timeout: 100_000, interval: 10 });

/** The whole lines of the journal in an output folder. */
export function journalOf(folder: string) {
  const file = path.join(folder, 'journal.jsonl');
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line));
}

/** Every byte that is the user's: the files, and git's index, HEAD and refs. */
export function bytesOf(root: string) {
  const names = readdirSync(root, { recursive: true, encoding: 'utf8' }).map((name) =>
    name.replaceAll('\\', '/'),
  );
  return Object.fromEntries(
    names
      .filter((name) => !name.startsWith('.git/') || /^\.git\/(index|HEAD|refs\/)/.test(name))
      .filter((name) => lstatSync(path.join(root, name)).isFile())
      .map((name) => [name, readFileSync(path.join(root, name), 'latin1')]),
  );
}

/** Processes that work in one of these folders. Only Linux can tell; elsewhere see `hangingCheck`. */
export function processesIn(...folders: string[]) {
  return (existsSync('/proc/self/cwd') ? readdirSync('/proc') : []).filter((pid) => {
    try {
      return (
        /^\d+$/.test(pid) && folders.some((folder) => readlinkSync(`/proc/${pid}/cwd`).startsWith(folder))
      );
    } catch {
      return false;
    }
  });
}

export function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    return !existsSync('/proc/self') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** A command that writes its process id to the file, then waits for as long as that file is there. */
export function hangingCheck(file: string) {
  const name = `'${file.replaceAll('\\', '/')}'`;
  const once = `'${file.replaceAll('\\', '/')}.once'`;
  const program = `const fs = require('fs'); if (!fs.existsSync(${once})) { fs.writeFileSync(${name}, String(process.pid)); fs.writeFileSync(${once}, ''); setInterval(() => fs.existsSync(${name}) || process.exit(), 20); }`;
  return {
    command: `node -e "${program}"`,
    async pid() {
      await until(() => existsSync(`${file}.once`));
      return Number(readFileSync(file, 'utf8'));
    },
  };
}
