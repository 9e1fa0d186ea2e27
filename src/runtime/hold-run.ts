import { InputError } from '../core/errors';
import type { RunState } from '../core/state';
import type { Recorder } from '../engine/driver';
import { recorderOf } from '../engine/driver';
import type { OpenJournal } from '../journal';
import { findRun, openJournal } from '../journal';
import type { RunRef } from './api';
import type { Site } from './site';
import { siteOf } from './site';

export interface HeldRun {
  site: Site;
  directory: string;
  journal: OpenJournal;
  recorder: Recorder;
}

/** Does the work as the run's one writer. */
export async function holdRun<Result>(
  site: Site,
  ref: RunRef,
  work: (run: HeldRun) => Promise<Result>,
  onState?: (state: RunState, directory: string) => void,
): Promise<Result> {
  const { directory } = await findRun(site.home, ref);
  const journal = await openJournal(directory);
  try {
    if (journal.entries.length === 0)
      throw new InputError(
        'no_run',
        `The run in ${directory} ended before it had recorded anything. Start it again.`,
      );
    const recorder = recorderOf(journal, (state) => onState?.(state, directory));
    return await work({ site: await siteOf(site, recorder.state), directory, journal, recorder });
  } finally {
    await journal.close();
  }
}
