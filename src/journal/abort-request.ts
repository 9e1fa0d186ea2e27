// Only a run's holder may write its journal, so anyone else leaves word for whoever holds it now or next.
import { readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { writeWhole } from '../system/write-whole';
import { ifPresent, makeFolder, privateFile, writingIn } from '../system/disk';
import { lockFolder } from './layout';
import type { RunLocation } from './runs';

/** An output folder can be used again, so the request names its run. */
const requestFile = ({ id, directory }: RunLocation): string =>
  path.join(lockFolder(directory), `${id}.abort`);

export function requestAbort(run: RunLocation, reason: string): Promise<void> {
  return writingIn(run.directory, async () => {
    await makeFolder(lockFolder(run.directory));
    await writeWhole(requestFile(run), reason, { mode: privateFile });
  });
}

/** The reason given, or null if nobody has asked. */
export function abortRequest(run: RunLocation): Promise<string | null> {
  return ifPresent(readFile(requestFile(run), 'utf8'));
}

export function withdrawAbort(run: RunLocation): Promise<void> {
  return rm(requestFile(run), { force: true });
}
