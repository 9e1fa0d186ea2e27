import path from 'node:path';
import type { Pin } from '../../core/agent-change';
import { count } from '../../core/wording';
import { waitForFreeWorkspace } from '../../journal';
import type { Workspace } from '../../ports/workspace';
import { quickNotice } from '../../views/agent-advice';
import { makeRoom } from '../make-room';
import { pandaAt } from '../panda';
import type { RunRequest } from '../request';
import { openSite, type Site } from '../site';
import { baseOf, firstPin, pinAtFailure, pinAtPass, type AgentBase } from './agent-base';
import { openMarked, sitesOf } from './begin-turn';
import { joinRulings, type HookCall, type Ruling } from './hook-call';
import { whyNoReview } from './hook-review';
import { runQuickly } from './quick-run';
import { maxBlocks, ruleOnQuickFailure, ruleOnVerdict, withLateVerdict, type Ruled } from './rulings';
import { baseAt } from './turns';
import { readWatch, writeWatch, type Watch } from './watch-record';

/** For another check of the workspace to end, such as another agent's. */
const patienceMs = 5 * 60_000;

/** Runs the gate on what the agent is about to call finished. */
export async function ruleOnFinish(call: HookCall, signal: AbortSignal): Promise<Ruling> {
  const sites = await sitesOf(call);
  const started = readWatch(sites.at(-1)?.home ?? '', call.session)?.pin;
  const said: Ruling[] = [];
  for (const site of sites) {
    said.push(await ruleIn(site, call, started, signal));
    if (said.at(-1)?.block !== undefined) break;
  }
  return joinRulings(said);
}

/** Sees through the full check that follows a quick one. */
export async function followUp(
  call: HookCall,
  run: string,
  signal: AbortSignal,
  onHeld: () => void,
): Promise<void> {
  const site = await openSite(call.project, call.host);
  const panda = pandaAt(site);
  const view = await panda.advance(run, { signal, onSteps: onHeld }).catch(() => panda.inspect(run));
  const verdict = await panda.redacted(view);
  // Nothing may be awaited between reading and writing, since the agent's next prompt writes too.
  const watch = readWatch(site.home, call.session);
  if (watch?.pending?.run === run) writeWatch(site.home, call.session, withLateVerdict(verdict, watch));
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
  call: HookCall,
  started: Pin | undefined,
  signal: AbortSignal,
): Promise<Ruling> {
  const save = (watch: Watch): void => writeWatch(site.home, call.session, watch);
  const { workspace, mark } = await openMarked(site, signal);
  let stored = readWatch(site.home, call.session) ?? (await unpinned(workspace, started));
  if (stored.pending) {
    const view = await pandaAt(site)
      .inspect(stored.pending.run)
      .catch(() => null);
    const isCurrent = view !== null && (await workspace.drift(view.snapshot)).changed.length === 0;
    if (view?.status === 'running' && isCurrent) {
      const now = readWatch(site.home, call.session) ?? stored;
      save({ ...now, state: now.pending || now.failing ? 'left' : 'clear', rested: view.snapshot });
      return now.pending ? { notice: "Panda's full check of the agent's change is still running." } : null;
    }
    // A check that was cut short on this very snapshot is not left to the background a second time.
    const late =
      view && view.status !== 'running'
        ? withLateVerdict(await pandaAt(site).redacted(view), { ...stored, state: 'working' })
        : stored;
    stored = { ...late, pending: undefined, failing: late.failing === true || (isCurrent && !late.news) };
    save(stored);
    if (view?.status === 'running')
      await pandaAt(site)
        .abort(view.id, 'The agent has changed the files again.')
        .catch(() => undefined);
  }

  const { news, ...watch } = stored;
  const pin = watch.pin ?? (await firstPin(workspace, watch.base.tree));
  const { snapshot, changed } = await workspace.drift(watch.settled);
  const { tree } = snapshot;
  const base = await baseOf(workspace, pin, tree);
  const earned = pinAtPass(pin, base, tree);
  const due: Watch = {
    ...watch,
    base: baseAt(base.tree),
    rested: tree,
    mark,
    state: 'left',
    pin: pinAtFailure(pin, base),
  };
  const unseen = unseenCommits(pin, base);

  if (news?.block !== undefined && news.failed && tree === watch.rested) {
    save({ ...due, state: 'working' });
    return joinRulings([news, unseen]);
  }
  if (changed.length === 0 || tree === base.tree) {
    const rest = { ...due, settled: tree, blocks: 0, advised: news?.block !== undefined };
    const isClear = tree === base.tree || watch.settled === base.tree;
    const ruling = changed.length === 0 ? (news ?? null) : null;
    save(after(ruling, isClear ? { ...rest, state: 'clear', pin: earned, failing: false } : rest));
    return joinRulings([ruling, unseen]);
  }

  // Whatever goes wrong from here, the agent has been let go, and the work is judged at its next finish.
  save({ ...due, blocks: 0 });
  const { watch: next, ...ruling } = await judge(site, call, { due, earned, save }, signal);
  if (!next.pending) save(after(ruling, next));
  // Any news is of files that have changed since.
  return joinRulings([ruling, unseen]);
}

/** An agent that is sent back is at work, even after a pass, so what changes next is its change. */
const after = (ruling: Ruling, watch: Watch): Watch =>
  ruling?.block === undefined ? watch : { ...watch, state: 'working' };

interface Finish {
  due: Watch;
  earned: Pin;
  save: (watch: Watch) => void;
}

async function judge(
  site: Site,
  call: HookCall,
  { due, earned, save }: Finish,
  signal: AbortSignal,
): Promise<Ruled> {
  const panda = pandaAt(site);
  const check: RunRequest = {
    workflow: 'check',
    target: { type: 'pinned', base: due.base },
    task: null,
    options: {},
  };
  const unreviewed = call.review ? await whyNoReview(panda, check) : null;
  const request = { ...check, options: { noReview: !call.review || unreviewed !== null } };
  const noting = (ruled: Ruled): Ruled => ({ ...ruled, ...joinRulings([ruled, unreviewed]) });
  await awaitTurn(site, signal);

  // The last word on an agent that keeps failing is the full check's, since the person will want its record.
  const mayBeQuick = !due.failing && due.blocks < maxBlocks;
  const quick = mayBeQuick ? await runQuickly(site, request, call.quickFrom, signal) : null;
  if (quick?.outcome === 'failed') return ruleOnQuickFailure(quick, due);

  await awaitTurn(site, signal);
  const { id, snapshot } = await panda.create({
    ...request,
    options: { ...request.options, givesWay: quick?.outcome === 'no_failure' },
  });
  const pin = { ...earned, tree: snapshot };
  if (quick?.outcome !== 'no_failure')
    return noting(ruleOnVerdict(await panda.redacted(await panda.advance(id, { signal })), due, pin));

  const watch = { ...due, pending: { run: id, pin } };
  save(watch);
  await call.inBackground(path.join(site.location.root, site.location.folder), id);
  return noting({ watch, notice: quickNotice(quick, id) });
}

async function awaitTurn(site: Site, signal: AbortSignal): Promise<void> {
  await makeRoom(site);
  await waitForFreeWorkspace(site.home, patienceMs, signal);
}

function unseenCommits(pin: Pin, { elsewhere }: AgentBase): Ruling {
  const fresh = elsewhere.filter(({ identity }) => !pin.unjudged.some((each) => each.identity === identity));
  if (fresh.length === 0) return null;
  return {
    notice: `Panda: The agent left ${count(fresh.length, 'commit')} on another branch. Panda checks that work when the branch is checked out or merged.`,
  };
}
