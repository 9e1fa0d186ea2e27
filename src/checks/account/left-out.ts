import type { Gap } from '../../core/gate/trace';
import { listed } from '../../core/wording';
import { affectedProjects } from '../inner-projects';
import type { Change } from './change';

/** The projects to test are chosen when a run begins, and a repair or a later edit can reach further. */
export async function findLeftOut({ rules, trees, base, snapshot, before }: Change): Promise<Gap[]> {
  const { ran = [], left_out = [] } = rules.projects ?? {};
  if (left_out.length === 0) return [];
  const changed = (await trees.changes(base, snapshot)).map(({ path }) => path);
  const affected = await affectedProjects([...ran, ...left_out], changed, trees, before);
  const missed = left_out.filter((folder) => affected.includes(folder));
  if (missed.length === 0) return [];
  const message = `The change has come to concern ${listed(missed)}, whose tests this run leaves out. Start a new check.`;
  return [{ keys: missed.map((folder) => `left-out:${folder}`), message, untested: true }];
}
