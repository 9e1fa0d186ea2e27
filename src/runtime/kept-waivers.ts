import { gapsBehindOldWaivers } from '../core/decide/waivers';
import { anyExitCodeOnly } from '../core/gate/weak-evidence';
import type { Memory } from '../journal';
import { listRuns, readJournal, readMemory, updateMemory } from '../journal';

export function keepWaiver(home: string, causes: string[]): Promise<Memory> {
  return updateMemory(home, (memory) => ({
    ...memory,
    waived_gaps: [...new Set([...memory.waived_gaps, ...causes])],
  }));
}

/** The workspace's memory, with a waiver of version 0.1 bound to the causes that its journals show. */
export async function memoryWithWaivers(home: string): Promise<Memory> {
  const memory = await readMemory(home);
  if (!memory.weak_evidence) return memory;
  const seen: string[] = [];
  for (const { directory } of await listRuns(home)) {
    const journal = await readJournal(directory).catch(() => null);
    seen.push(...gapsBehindOldWaivers(journal?.entries ?? []));
  }
  // With its run pruned, the waiver keeps to the one cause that belongs to a project and not to a change.
  await keepWaiver(home, seen.length > 0 ? seen : [anyExitCodeOnly]);
  return updateMemory(home, (kept) => ({ ...kept, weak_evidence: false }));
}
