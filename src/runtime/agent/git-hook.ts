// Judges what git is about to commit or push.
import { InputError } from '../../core/errors';
import { isPass } from '../../core/run/status-rules';
import type { Redacted } from '../../core/secrets';
import { waitForFreeWorkspace } from '../../journal';
import type { RunView } from '../../views/run-view';
import type { AdvanceOptions } from '../api';
import type { Host } from '../host';
import { makeRoom } from '../make-room';
import { pandaAt } from '../panda';
import type { GitEvent } from '../plugin/agent-hosts';
import type { RunRequest } from '../request';
import { openSite } from '../site';

type Target = Extract<RunRequest, { workflow: 'check' }>['target'];

const patienceMs = 10 * 60_000;

/** `input` is what git gives the hook: for a push, a line for each ref. Tags and deletions bring no new code. */
export function outgoing(event: GitEvent, input: string, index: string): Target[] {
  if (event === 'pre-commit') return [{ type: 'staged', index }];
  const pushed = [...input.matchAll(/^\S+ (\w+) refs\/heads\/\S+ (\w+)\r?$/gm)];
  const isNone = (id: string): boolean => /^0+$/.test(id);
  return [...new Map(pushed.map(([, commit = '', remote = '']) => [commit, remote]))]
    .filter(([commit]) => !isNone(commit))
    .map(([commit, remote]) => ({ type: 'pushed', commit, remote: isNone(remote) ? null : remote }));
}

/** Null where there is no change. */
export async function judgeOutgoing(
  directory: string,
  host: Host,
  target: Target,
  options: AdvanceOptions & { signal: AbortSignal },
): Promise<Redacted<RunView> | null> {
  const site = await openSite(directory, host);
  const panda = pandaAt(site);
  await makeRoom(site);
  await waitForFreeWorkspace(site.home, patienceMs, options.signal);
  const { id, base, snapshot } = await panda.create({
    workflow: 'check',
    target,
    task: null,
    options: { noReview: true },
  });
  if (base.tree === snapshot) return panda.discard(id).then(() => null);
  const view = await panda.advance(id, options).catch(async (error: unknown) => {
    if (error instanceof InputError) await panda.discard(id);
    throw error;
  });
  return panda.redacted(view);
}

/** A fault of the change holds git up, as does a changed test. One of the machine, or an old failure, does not. */
export function holdsUp({ status, reasons, test_changes, ownership }: RunView): boolean {
  if (isPass(status)) return false;
  if (status === 'stopped' || status === 'stale' || test_changes !== null) return true;
  return ownership.owner === 'agent' && !reasons.every(({ advice }) => advice === 'tolerate');
}
