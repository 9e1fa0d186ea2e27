// Every hook loads this, so it uses no library: they take longer to load than a hook with nothing to do may take.
import { copyFileSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { sha256 } from '../../core/digest';

export const watchFolder = (home: string): string => path.join(home, 'agent-sessions');
export const watchFile = (home: string, session: string): string =>
  path.join(watchFolder(home), sha256(session));

export function readStored(file: string): unknown {
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch {
    return null;
  }
}

export function writeWatchFile(file: string, watch: object): void {
  mkdirSync(path.dirname(file), { recursive: true });
  const temporary = `${path.dirname(file)}.${process.pid}`;
  writeFileSync(temporary, JSON.stringify(watch), { mode: 0o600 });
  try {
    renameSync(temporary, file);
  } catch {
    // On Windows a scanner may hold the old file, which can then be written but not replaced.
    copyFileSync(temporary, file);
    rmSync(temporary, { force: true });
  }
}
