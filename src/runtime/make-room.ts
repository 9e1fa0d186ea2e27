import { workingRuns } from '../journal';
import { stopHolder } from './hold-run';
import { readRun } from './read-run';
import { requestOf, type Site } from './site';

/** Stops a check that nobody waits for. One agent's hook leaves another's alone, and waits its turn. */
export async function makeRoom(site: Site): Promise<void> {
  for (const id of await workingRuns(site.home)) {
    const run = await readRun(site, id).catch(() => null);
    if (!run || !requestOf(run.state)?.options.givesWay) continue;
    if (run.state.host !== 'hook' || site.host.name !== 'hook')
      await stopHolder({ id, directory: run.directory });
  }
}
