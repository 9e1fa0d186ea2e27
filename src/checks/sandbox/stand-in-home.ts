import { mkdir, readdir, symlink } from 'node:fs/promises';
import path from 'node:path';

/**
 * Some coverage tools cannot start without making a file in the home folder. This one takes new files and is
 * thrown away, and links to all that the real one holds, which stays read-only.
 */
export async function standInHome(home: string | undefined, temporary: string): Promise<string> {
  const folder = path.join(temporary, 'home');
  await mkdir(folder);
  if (!home) return folder;
  const names = await readdir(home).catch(() => []);
  await Promise.all(names.map((name) => symlink(path.join(home, name), path.join(folder, name))));
  return folder;
}
