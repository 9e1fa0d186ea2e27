import { InputError, messageOf } from '../core/errors';
import type { EventOf, WrittenFile } from '../core/run/events';
import type { RunState } from '../core/run/state';
import { listed } from '../core/wording';
import type { Ports } from '../ports';
import type { Journal } from '../ports/journal';
import type { FileWrite } from '../ports/workspace';
import { holdsSide, loadSide, sideOf } from './written-files';

/** Puts back the files that still hold what Panda wrote. `left` names those that someone has changed since. */
export async function undo(
  state: Pick<RunState, 'applied' | 'applying'>,
  { workspace, writer, journal }: Pick<Ports, 'workspace' | 'writer'> & { journal: Pick<Journal, 'getBlob'> },
): Promise<EventOf<'apply_undone'>> {
  const histories = new Map<string, WrittenFile[]>();
  for (const file of [...state.applied.flat(), ...(state.applying?.files ?? [])]) {
    histories.set(file.path, [file, ...(histories.get(file.path) ?? [])]);
  }

  const writes: FileWrite[] = [];
  const left: string[] = [];
  for (const [path, newestFirst] of histories) {
    const found = await workspace.readDisk(path);
    const present = sideOf(found);
    // Going back stops where the user edited the file between two applies, and so keeps that edit.
    let wanted = present;
    for (const file of newestFirst) if (holdsSide(wanted, file, 'after')) wanted = file.before;
    if (wanted !== present) writes.push({ path, before: found, after: await loadSide(journal, wanted) });
    else if (!newestFirst.slice(-1).every((first) => holdsSide(present, first, 'before'))) left.push(path);
  }

  const partWay = async (error: unknown): Promise<never> => {
    const back: string[] = [];
    for (const { path, after } of writes) {
      if (sideOf(await workspace.readDisk(path))?.blob === sideOf(after)?.blob) back.push(path);
    }
    const rest = [...writes.map(({ path }) => path).filter((path) => !back.includes(path)), ...left];
    throw new InputError(
      'undo_refused',
      `Undo stopped part-way (${messageOf(error)}). Restored: ${listed(back, 20) || 'no file'}. Not restored: ${listed(rest, 20) || 'none'}. Try again for the rest.`,
    );
  };
  const refusal = writes.length > 0 ? await writer.write(workspace.root, writes).catch(partWay) : null;
  if (refusal) throw new InputError('undo_refused', `Nothing was undone: ${refusal.refused} Try again.`);
  return { type: 'apply_undone', restored: writes.map((write) => write.path), left };
}
