import { existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';

export const isolation = [
  ...['--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'],
  ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
];

/** Replaced by empty folders: programs expect to write there, and a read-only mount leaves sockets usable. */
const replaced = ['/tmp', '/var/tmp', '/run'];
const namesFolders = /(PATH|HOME|ROOT|CACHE|PREFIX|VIRTUAL_ENV)$/i;

export function bubblewrapArguments(walls: {
  writable: string[];
  /** Writes to these seem to succeed, and are thrown away. */
  overlaid: string[];
  env: Record<string, string>;
  command: string;
  cwd: string;
}): string[] {
  const hidden = replaced.filter((folder) => existsSync(folder) && realpathSync(folder) === folder);
  const needed = Object.entries(walls.env)
    .flatMap(([name, value]) => (namesFolders.test(name) ? value.split(path.delimiter) : []))
    .concat(path.dirname(process.execPath), walls.command.match(/\/[^\s'":]+/g) ?? []);
  // Tools and a home that live in a replaced folder come back, read-only.
  const restored = hidden.flatMap((folder) =>
    needed
      .filter((entry) => entry.startsWith(`${folder}/`) && !entry.startsWith('/run/user/'))
      .map((entry) => path.join(folder, path.relative(folder, entry).split('/')[0] ?? ''))
      .filter((entry) => entry !== folder && statSync(entry, { throwIfNoEntry: false })?.isDirectory()),
  );
  return [
    ...isolation,
    ...hidden.flatMap((folder) => ['--tmpfs', folder]),
    ...[...new Set(restored)].flatMap((folder) => ['--ro-bind', folder, folder]),
    ...walls.overlaid.flatMap((folder) => ['--overlay-src', folder, '--tmp-overlay', folder]),
    ...walls.writable.flatMap((folder) => ['--bind', folder, folder]),
    ...['--chdir', walls.cwd, '--'],
  ];
}
