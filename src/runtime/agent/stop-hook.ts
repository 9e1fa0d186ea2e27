import path from 'node:path';
import type { Pin } from '../../core/agent-change';
import { anyReason } from '../../core/reasons';
import { isPass } from '../../core/run/status-rules';
import type { Base, TreeId } from '../../core/snapshot';
import { count } from '../../core/wording';
import type { Workspace } from '../../ports/workspace';
import { adviceOf, adviceText, objectionText } from '../../views/agent-advice';
import type { RunView } from '../../views/run-view';
import { shareRepository } from '../../workspace/location';
import type { Host } from '../host';
import { pandaAt } from '../panda';
import { openSite, workspaceAt, type Site } from '../site';
import { baseOf, firstPin, pinAfterRest, pinAtFailure, pinAtPass, type AgentBase } from './agent-base';
import { readWatch, writeWatch, type Watch } from './watch-record';

const maxBlocks = 3;
const mostRemembered = 500;

/** `block` speaks to the agent and `notice` to the person. Null lets the agent finish in silence. */
export type Ruling = { block: string; notice?: string } | { notice: string } | null;

/** The project that the agent was started in, and where its shell is now. */
export interface Whereabouts {
  project: string;
  cwd: string;
}

const baseAt = (tree: TreeId): Base => ({
  tree,
  commit: null,
  label: "the agent's starting snapshot",
  empty: false,
});

/** The project's checkout, after the worktree of it that the agent has entered. */
async function sitesOf({ project, cwd }: Whereabouts, host: Host): Promise<Site[]> {
  const site = await openSite(project, host);
  if (!site.location.isRepository) return [];
  const entered = cwd === project ? null : await openSite(cwd, host).catch(() => null);
  const { root, folder } = site.location;
  if (!entered?.location.isRepository || entered.location.root === root) return [site];
  if (!(await shareRepository(root, entered.location.root, host.env))) return [site];
  return [await openSite(path.join(entered.location.root, folder), host).catch(() => entered), site];
}

/** When a session or a turn begins. What the person did in between is not the agent's change. */
export async function pinBase(where: Whereabouts, host: Host, session: string, turn: boolean): Promise<void> {
  for (const site of await sitesOf(where, host)) {
    const watch = await readWatch(site.home, session);
    if (watch?.state === 'working') continue;
    const workspace = await workspaceAt(site);
    const { tree } = await workspace.snapshot();
    const pin = watch?.pin
      ? await pinAfterRest(workspace, watch.pin, watch.rested ?? watch.settled, tree)
      : await firstPin(workspace, watch?.state === 'left' ? watch.base.tree : tree);
    // Work that has had no verdict is still due one.
    const isDue = watch?.rested !== undefined && watch.rested !== watch.settled;
    await writeWatch(site.home, session, {
      pin,
      base: baseAt(pin.tree),
      state: turn ? 'working' : (watch?.state ?? 'clear'),
      settled: isDue || (watch?.state !== 'left' && pin.tree !== tree) ? pin.tree : tree,
      rested: tree,
      blocks: 0,
      raised: watch?.raised ?? [],
    });
  }
}

/** Runs the gate, without reviewers, on what the agent is about to call finished. */
export async function ruleOnFinish(
  where: Whereabouts,
  host: Host,
  session: string,
  signal: AbortSignal,
): Promise<Ruling> {
  const sites = await sitesOf(where, host);
  const started = (await readWatch(sites.at(-1)?.home ?? '', session))?.pin;
  const notices: string[] = [];
  for (const site of sites) {
    const workspace = await workspaceAt(site, [], signal);
    const watch = (await readWatch(site.home, session)) ?? (await unpinned(workspace, started));
    const ruling = await ruleIn(site, workspace, watch, signal, (now) => writeWatch(site.home, session, now));
    if (ruling && 'block' in ruling) return ruling;
    if (ruling) notices.push(ruling.notice);
  }
  return notices.length > 0 ? { notice: notices.join('\n') } : null;
}

/** A worktree that was entered in mid-turn starts from the commit at which the turn began, as another branch does. */
async function unpinned(workspace: Workspace, started: Pin | undefined): Promise<Watch> {
  const position = started ? { ...started, branch: null } : await workspace.position();
  const tree = await workspace.treeOf({ commit: position.head });
  return {
    pin: { unjudged: [], ...position, tree },
    base: baseAt(tree),
    state: 'working',
    settled: tree,
    blocks: 0,
    raised: [],
  };
}

async function ruleIn(
  site: Site,
  workspace: Workspace,
  watch: Watch,
  signal: AbortSignal,
  save: (watch: Watch) => Promise<void>,
): Promise<Ruling> {
  const pin = watch.pin ?? (await firstPin(workspace, watch.base.tree));
  const { snapshot, changed } = await workspace.drift(watch.settled);
  const { tree } = snapshot;
  const base = await baseOf(workspace, pin, tree);
  const rest = { ...watch, base: baseAt(base.tree), rested: tree, settled: tree, blocks: 0, advised: false };
  const passed: Watch = { ...rest, state: 'clear', pin: pinAtPass(pin, base, tree) };
  const left: Watch = { ...rest, state: 'left', pin: pinAtFailure(pin, base) };
  const unseen = unseenCommits(pin, base);
  if (changed.length === 0 || tree === base.tree) {
    await save(tree === base.tree || watch.settled === base.tree ? passed : left);
    return unseen.length > 0 ? { notice: `Panda: ${unseen.join(' ')}` } : null;
  }

  // Whatever goes wrong from here, the agent has been let go, and the work is judged at its next finish.
  await save({ ...left, settled: watch.settled });
  const panda = pandaAt(site);
  const { id } = await panda.create({
    workflow: 'check',
    target: { type: 'pinned', base: rest.base },
    task: null,
    options: { noReview: true },
  });
  const view = await panda.advance(id, { signal });
  const see = `See run ${id} in the editor, or "panda inspect ${id}".`;
  if (view.reasons.some(({ code }) => code === 'empty_change')) return save(passed).then(() => null);
  if (lacksVerdict(view)) {
    const why = view.status === 'stopped' ? 'The checks did not finish in time' : view.headline;
    return { notice: `Panda let the agent stop. ${why}. It will check this work at the next finish. ${see}` };
  }

  const advice = adviceOf(view);
  const fresh = advice.filter(({ key }) => !watch.raised.includes(key));
  const told = (...more: string[]): string[] =>
    [...watch.raised, ...fresh.map(({ key }) => key), ...more].slice(-mostRemembered);
  const forPerson = (lead: string): string =>
    [lead, ...advice.map(({ text }) => `- ${text}`), ...unseen].join('\n');
  if (isPass(view.status)) {
    const notice = forPerson(`Panda: ${view.headline}.`);
    const advises = fresh.length > 0 && !watch.advised;
    await save(advises ? { ...passed, advised: true, raised: told() } : passed);
    return advises ? { block: adviceText(fresh), notice } : { notice };
  }

  const { owner, once } = view.ownership;
  if (
    (owner !== 'agent' && once === null) ||
    watch.blocks >= maxBlocks ||
    (once !== null && watch.raised.includes(once))
  ) {
    await save(left);
    return { notice: forPerson(`Panda let the agent stop. ${view.headline}. ${see}`) };
  }
  const blocks = watch.blocks + 1;
  await save({
    ...left,
    state: 'working',
    settled: watch.settled,
    blocks,
    raised: told(...(once === null ? [] : [once])),
  });
  return { block: objectionText(view, { used: blocks, allowed: maxBlocks }, fresh) };
}

function lacksVerdict({ status, reasons }: RunView): boolean {
  return (
    status === 'stopped' ||
    status === 'stale' ||
    reasons.some(({ code }) => code === 'check_timeout') ||
    anyReason(reasons, 'kind', 'halt')
  );
}

function unseenCommits(pin: Pin, { elsewhere }: AgentBase): string[] {
  const fresh = elsewhere.filter(({ identity }) => !pin.unjudged.some((each) => each.identity === identity));
  if (fresh.length === 0) return [];
  return [
    `The agent left ${count(fresh.length, 'commit')} on another branch. Panda checks that work when the branch is checked out or merged.`,
  ];
}
