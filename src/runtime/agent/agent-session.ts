import type { Pointer } from '../../agents/reply-formats';
import { InputError } from '../../core/errors';
import { treePath } from '../../core/findings/anchors';
import { isPass } from '../../core/run/status-rules';
import type { Base, TreeId } from '../../core/snapshot';
import type { RunView } from '../../views/run-view';
import type { Panda } from '../api';
import type { Host } from '../host';
import { pandaAt } from '../panda';
import type { RunOptions } from '../request';
import { openSite, workspaceAt } from '../site';
import { baseOf, firstPin, pinAtCommit } from './agent-base';
import { handInReview, verifyAnchors, type OwnReview } from './own-review';

/** The person's settings. The agent has no say in them. */
export interface SessionRules {
  base: string | null;
  maxAttempts: number;
  options: RunOptions;
}

/** What an agent may say of its change. Either kind only adds the demand for a red proof. */
interface Intent {
  task?: string;
  kind?: 'fix' | 'feature';
}

export interface Attempts {
  used: number;
  allowed: number;
}

/** One agent's work in one workspace: a pinned base, and one run that judges each attempt until it passes. */
export interface AgentSession {
  panda: Panda;
  options: RunOptions;
  /** Follows other people's commits, and the agent's own once they have passed. */
  base(): Promise<Base>;
  /** The run that judges the workspace as it is now, to be advanced. `exhausted` leaves the last verdict as it was. */
  attempt(intent: Intent): Promise<{ view: RunView; exhausted: boolean }>;
  /** The id of that run, once there is one. */
  current(): string | null;
  /** Null for any run but the one that judges the attempts. */
  attempts(view: RunView): Attempts | null;
  review(review: OwnReview): Promise<{ view: RunView; dangling: string[] }>;
  /** A file as a snapshot would hold it now. Null for one that is missing, ignored or outside. */
  read(path: string): Promise<string | null>;
  verify(pointers: Pointer[]): ReturnType<typeof verifyAnchors>;
}

export async function openAgentSession(
  directory: string,
  host: Host,
  { base: ref, maxAttempts, options }: SessionRules,
): Promise<AgentSession> {
  const site = await openSite(directory, host);
  const panda = pandaAt(site);
  // HEAD moves on, and the pin does not.
  const named = (base: Base): Base =>
    (ref ?? 'HEAD') === 'HEAD' && base.commit
      ? { ...base, label: `the pinned base (${base.commit.slice(0, 7)})` }
      : base;
  const resolve = async (): Promise<Base> =>
    named((await (await workspaceAt(site)).resolve({ type: 'uncommitted', base: ref })).base);
  // A folder with no history has nothing to pin, and may be a whole home folder that should not be read yet.
  let pinned = site.location.isRepository ? await resolve() : null;
  let pin = pinned && ref === null ? await firstPin(await workspaceAt(site), pinned.tree) : null;
  let open: { id: string; intent: Intent; spent: number } | null = null;
  let passed: TreeId | null = null;

  const latest = async (): Promise<RunView | null> => {
    const view = open && (await panda.inspect(open.id).catch(() => null));
    if (view && isPass(view.status)) passed = view.snapshot;
    else if (view?.snapshot === passed) passed = null;
    return view;
  };
  const base = async (): Promise<Base> => {
    await latest();
    if (!pin) return (pinned ??= await resolve());
    const workspace = await workspaceAt(site);
    const { base: head, snapshot } = await workspace.resolve({ type: 'uncommitted', base: null });
    let found = await baseOf(workspace, pin, snapshot.tree);
    if (passed !== null && found.journey.now.head !== pin.head) {
      pin = await pinAtCommit(workspace, pin, found, passed);
      found = await baseOf(workspace, pin, snapshot.tree);
    }
    if (found.tree === pinned?.tree) return pinned;
    const mixed = { tree: found.tree, commit: null, label: "HEAD without the agent's commits", empty: false };
    return (pinned = found.tree === head.tree ? named(head) : mixed);
  };
  const begin = async (intent: Intent, spent: number): Promise<RunView> => {
    const view = await panda.create({
      workflow: 'check',
      target: { type: 'pinned', base: await base() },
      task: intent.task ?? null,
      options: { ...options, kind: intent.kind },
    });
    open = { id: view.id, intent, spent };
    return view;
  };
  const used = (view: RunView): number => (open?.spent ?? 0) + Math.max(1, view.rounds.length);

  async function attempt(given: Intent): Promise<{ view: RunView; exhausted: boolean }> {
    const last = await latest();
    const go = (view: RunView): { view: RunView; exhausted: boolean } => ({ view, exhausted: false });
    if (!open || !last || last.status === 'aborted') return go(await begin(given, 0));

    const intent = { task: given.task ?? open.intent.task, kind: given.kind ?? open.intent.kind };
    const restated = intent.task !== open.intent.task || intent.kind !== open.intent.kind;
    const { changed } = await (await workspaceAt(site, last.contract.by_products)).drift(last.snapshot);
    const moved = changed.length > 0;
    const same = (await base()).tree === last.base.tree;
    if (isPass(last.status)) {
      // More edits after a pass are more of the same change, until that change is committed.
      return go(moved || restated || !same ? await begin(same ? intent : given, 0) : last);
    }
    if (last.waiting_on === 'consent') {
      await panda.discard(last.id);
      return go(await begin(intent, open.spent));
    }
    // After a switch or a pull the run's base is no longer the agent's. The attempts that it used still count.
    if (!same) return go(await begin(intent, Math.min(used(last), maxAttempts - 1)));
    if (moved && used(last) >= maxAttempts) return { view: last, exhausted: true };
    // A new run would leave the open findings behind.
    if (restated && !last.findings.some(({ state }) => state === 'open'))
      return go(await begin(intent, used(last) - (moved ? 0 : 1)));
    return go(await panda.act(last.id, { type: 'resume' }));
  }

  return {
    panda,
    options,
    base,
    attempt,
    current: () => open?.id ?? null,
    attempts: (view) => (view.id === open?.id ? { used: used(view), allowed: maxAttempts } : null),
    async review(review) {
      if (!open) throw new InputError('no_run', 'Nothing has been checked yet. Call check first.');
      const dangling = await handInReview(site, open.id, review);
      return { view: await panda.inspect(open.id), dangling };
    },
    async read(path) {
      const workspace = await workspaceAt(site);
      return treePath(path) ? workspace.read((await workspace.snapshot()).tree, path) : null;
    },
    verify: async (pointers) => verifyAnchors(site, (await base()).tree, pointers),
  };
}
