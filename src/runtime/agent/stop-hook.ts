import { isPass } from '../../core/run/status-rules';
import { objectionText } from '../../views/agent-brief';
import type { Host } from '../host';
import { pandaAt } from '../panda';
import { openSite, workspaceAt } from '../site';
import { readWatch, writeWatch, type Watch } from './watch-record';

const maxBlocks = 3;

/** `block` speaks to the agent and `notice` to the person. Null lets the agent finish in silence. */
export type Ruling = { block: string } | { notice: string } | null;

/**
 * Pins the base when a session or a turn begins. What the person did in between is not the agent's change, so the
 * pin moves up, unless the agent's last work is still unjudged or failed.
 */
export async function pinBase(directory: string, host: Host, session: string, turn: boolean): Promise<void> {
  const site = await openSite(directory, host);
  if (!site.location.isRepository) return;
  const watch = await readWatch(site.home, session);
  if (watch?.state === 'working') return;
  const { tree } = await (await workspaceAt(site)).snapshot();
  const base = { tree, commit: null, label: "the agent's starting snapshot", empty: false };
  await writeWatch(site.home, session, {
    base: watch?.state === 'left' ? watch.base : base,
    state: turn ? 'working' : (watch?.state ?? 'clear'),
    settled: tree,
    blocks: 0,
    raised: watch?.raised ?? [],
  });
}

/** Runs the gate, without reviewers, on what the agent is about to call finished. */
export async function ruleOnFinish(
  directory: string,
  host: Host,
  session: string,
  signal: AbortSignal,
): Promise<Ruling> {
  const site = await openSite(directory, host);
  if (!site.location.isRepository) return null;
  const workspace = await workspaceAt(site, [], signal);
  const unpinned = async (): Promise<Watch> => {
    const { base } = await workspace.resolve({ type: 'uncommitted', base: null });
    return { base, state: 'working', settled: base.tree, blocks: 0, raised: [] };
  };
  const watch = (await readWatch(site.home, session)) ?? (await unpinned());
  const note = (change: Partial<Watch>): Promise<void> =>
    writeWatch(site.home, session, { ...watch, ...change });

  const { snapshot, changed } = await workspace.drift(watch.settled);
  const atBase = snapshot.tree === watch.base.tree;
  if (changed.length === 0 || atBase) {
    const clear = atBase || watch.state === 'clear' || watch.settled === watch.base.tree;
    await note({ state: clear ? 'clear' : 'left', blocks: 0 });
    return null;
  }

  // Whatever goes wrong from here, the agent has been let go, and is not asked again until it changes something.
  const letGo = { state: 'left', settled: snapshot.tree, blocks: 0 } as const;
  await note(letGo);
  const panda = pandaAt(site);
  const { id } = await panda.create({
    workflow: 'check',
    target: { type: 'pinned', base: watch.base },
    task: null,
    options: { noReview: true },
  });
  const view = await panda.advance(id, { signal });
  if (isPass(view.status) || view.reasons.some(({ code }) => code === 'empty_change')) {
    await note({ ...letGo, state: 'clear' });
    return isPass(view.status) ? { notice: `Panda: ${view.headline}.` } : null;
  }

  const { owner, once } = view.ownership;
  const repairable = owner === 'agent' || once !== null;
  if (!repairable || watch.blocks >= maxBlocks || (once !== null && watch.raised.includes(once))) {
    const why = view.status === 'stopped' ? 'The checks did not finish in time' : view.headline;
    return {
      notice: `Panda let the agent stop. ${why}. See run ${id} in the editor, or "panda inspect ${id}".`,
    };
  }
  const blocks = watch.blocks + 1;
  await note({ state: 'working', blocks, raised: [...watch.raised, ...(once === null ? [] : [once])] });
  return { block: objectionText(view, { used: blocks, allowed: maxBlocks }) };
}
