import { sha256 } from '../../core/digest';
import type { Quick } from '../../core/gate/quick';
import { fold } from '../../core/run/fold';
import { quickCheck } from '../../engine/quick-check';
import type { Journal } from '../../ports/journal';
import { prepare } from '../create';
import type { RunRequest } from '../request';
import { portsFor, redactorFor, type Site } from '../site';

const unkept = (): Promise<never> => Promise.reject(new Error('A quick check keeps no journal.'));
const noJournal: Journal = {
  entries: [],
  append: unkept,
  getBlob: unkept,
  putBlob: (content) => Promise.resolve(sha256(content)),
};

/** A quick check is no run and leaves no record, so nothing can take it for a verdict later. */
export async function runQuickly(
  site: Site,
  request: RunRequest,
  fromSeconds: number,
  signal: AbortSignal,
): Promise<Quick> {
  const options = { ...request.options, noReview: true };
  const { contract, base, snapshot, notes } = await prepare(site, { ...request, options });
  const { root, folder } = site.location;
  const start = { run_id: '', root, folder, host: site.host.name, contract, base, snapshot, notes };
  const state = fold([
    { at: new Date().toISOString(), event: { type: 'run_started', fresh: false, ...start } },
  ]);
  const ports = await portsFor(site, state, {
    journal: noJournal,
    redact: redactorFor(site),
    signal,
  });
  return quickCheck(fromSeconds * 1000, {
    ...ports,
    state,
    deadline: Date.now() + contract.limits.wall_seconds * 1000,
    paidFor: [],
    record: () => Promise.resolve(),
  });
}
