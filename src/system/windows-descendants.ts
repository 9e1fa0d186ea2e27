// Windows has no process groups, and an orphan names only a parent that is gone. So the family is noted while it lives.
import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';

export interface Listed {
  pid: number;
  parent: number;
  /** Milliseconds since the epoch. Ids are reused, and this tells two processes apart. */
  started: number;
}

const lookEveryMs = 3000;
const query =
  'Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object { $_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds() -join [char]32 }';

async function listProcesses(): Promise<Listed[]> {
  const program = path.join(
    process.env.SystemRoot ?? 'C:\\Windows',
    'System32/WindowsPowerShell/v1.0/powershell.exe',
  );
  const args = ['-NoProfile', '-NonInteractive', '-Command', query];
  const { stdout } = await promisify(execFile)(program, args, { windowsHide: true, timeout: 10_000 });
  return [...stdout.matchAll(/^(\d+) (\d+) (\d+)/gm)].map(([, pid, parent, started]) => ({
    pid: Number(pid),
    parent: Number(parent),
    started: Number(started),
  }));
}

/**
 * Begins to follow a process that has just started. The result stops that, and gives the ids of the descendants
 * that are still alive. A command that has run for less than one interval is not looked at.
 */
export function followDescendants(
  pid: number,
  started: number,
  list = listProcesses,
  everyMs = lookEveryMs,
): () => Promise<number[]> {
  // A member's children began between its start and the moment by which it is known to have ended.
  const members = [{ pid, started, endedBy: Infinity }];
  let looking: Promise<number[]> | null = null;
  async function look(): Promise<number[]> {
    const rows = await list();
    const rowOf = (member: (typeof members)[number]): Listed | undefined =>
      rows.find((row) => row.pid === member.pid);
    const isItself = (member: (typeof members)[number], row = rowOf(member)): boolean =>
      row !== undefined &&
      (member === members[0]
        ? row.parent === process.pid && row.started < started + everyMs
        : row.started === member.started);
    for (const member of members) {
      if (!isItself(member)) member.endedBy = Math.min(member.endedBy, rowOf(member)?.started ?? Date.now());
      const children = rows.filter(
        (row) => row.parent === member.pid && row.started >= member.started && row.started < member.endedBy,
      );
      for (const child of children)
        if (!members.some((known) => known.pid === child.pid && known.started === child.started))
          members.push({ ...child, endedBy: Infinity });
    }
    return members
      .slice(1)
      .filter((member) => isItself(member))
      .map((member) => member.pid);
  }
  const lookAgain = (): Promise<number[]> =>
    (looking = Promise.resolve(looking)
      .then(look)
      .catch(() => []));
  const timer = setInterval(() => void lookAgain(), everyMs).unref();
  return () => {
    clearInterval(timer);
    return looking ? lookAgain() : Promise.resolve([]);
  };
}
