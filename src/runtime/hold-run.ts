import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../core/errors';
import type { RunState } from '../core/run/state';
import type { Recorder } from '../engine/driver';
import { recorderOf } from '../engine/driver';
import type { OpenJournal } from '../journal';
import { abortRequest, findRun, openJournal, requestStop } from '../journal';
import type { Ports } from '../ports';
import type { RunRef } from './api';
import { emptyRun } from './read-run';
import type { Site } from './site';
import { mindingDisk, redactorFor, siteOf } from './site';

export interface HeldRun {
  site: Site;
  directory: string;
  journal: OpenJournal;
  recorder: Recorder;
  redact: Ports['redact'];
}

const stopWaitMs = 30_000;
const pollMs = 100;

/** Does the work as the run's one writer. */
export async function holdRun<Result>(
  site: Site,
  ref: RunRef,
  work: (run: HeldRun) => Promise<Result>,
  onState?: (state: RunState, directory: string) => void,
): Promise<Result> {
  const run = await findRun(site.home, ref);
  const { directory } = run;
  const journal = await openInTurn(run);
  try {
    if (journal.entries.length === 0) throw emptyRun(directory);
    const recorder = recorderOf(journal, (state) => onState?.(state, directory));
    const own = await siteOf(site, recorder.state);
    const redact = redactorFor(own);
    return await mindingDisk(own, () => work({ site: own, directory, journal, recorder, redact }));
  } finally {
    await journal.close();
  }
}

/** A run that is being aborted will be free in a moment, so it is waited for. Any other busy run refuses. */
async function openInTurn(run: { id: string; directory: string }): Promise<OpenJournal> {
  for (;;) {
    const aborting = (await abortRequest(run)) !== null;
    if (aborting) await stopHolder(run);
    try {
      return await openJournal(run.directory);
    } catch (error) {
      const busy = error instanceof InputError && error.code === 'busy';
      if (!busy || (!aborting && (await abortRequest(run)) === null)) throw error;
    }
  }
}

/** Asks whichever process holds the run to stop, and waits until it has let go. */
export async function stopHolder({ id, directory }: { id: string; directory: string }): Promise<void> {
  const deadline = Date.now() + stopWaitMs;
  while (await requestStop(directory)) {
    if (Date.now() > deadline)
      throw new InputError(
        'busy',
        `Run ${id} has not answered the request to stop. End its process, then try again.`,
      );
    await sleep(pollMs);
  }
}
