// Works out the base of an agent's change from a pin, and moves the pin on.
import {
  baseRecipe,
  commitsElsewhere,
  ownCommits,
  repinned,
  withoutOwn,
  type Commit,
  type Journey,
  type Pin,
} from '../../core/agent-change';
import type { TreeId } from '../../core/snapshot';
import type { Workspace } from '../../ports/workspace';

export interface AgentBase {
  tree: TreeId;
  journey: Journey;
  /** The agent's commits on other branches. */
  elsewhere: Commit[];
}

export async function firstPin(workspace: Workspace, tree: TreeId): Promise<Pin> {
  return repinned(null, await workspace.position(), tree, []);
}

export async function baseOf(workspace: Workspace, pin: Pin, snapshot: TreeId): Promise<AgentBase> {
  const journey = await workspace.journey(pin);
  const elsewhere = commitsElsewhere(pin, journey);
  const start = await withoutPutAway(workspace, pin, snapshot, elsewhere);
  return { tree: await workspace.treeOf(baseRecipe(pin, journey, start)), journey, elsewhere };
}

/** Work that was uncommitted at the pin, and now lies in a stash or on another branch, has not been deleted. */
async function withoutPutAway(
  workspace: Workspace,
  pin: Pin,
  snapshot: TreeId,
  elsewhere: Commit[],
): Promise<TreeId> {
  const committed = await workspace.treeOf({ commit: pin.head });
  if (committed === pin.tree || snapshot === pin.tree) return pin.tree;
  const earlier = new Set(pin.unjudged.map(({ id }) => id));
  const away = await workspace.filesPutAway(
    pin.time,
    elsewhere.map(({ id }) => id).filter((id) => !earlier.has(id)),
  );
  if (away.length === 0) return pin.tree;
  const gone = new Set((await workspace.changes(pin.tree, snapshot)).map(({ path }) => path));
  return workspace.compose(
    pin.tree,
    away.filter((path) => gone.has(path)).map((path) => ({ path, from: committed })),
  );
}

/** The snapshot has passed, or holds no work of the agent's, and is where its next change starts. */
export function pinAtPass(pin: Pin, { journey, elsewhere }: AgentBase, snapshot: TreeId): Pin {
  return repinned(pin, journey.now, snapshot, elsewhere);
}

/** The base stays, with the agent's commits still to be judged. */
export function pinAtFailure(pin: Pin, { journey, tree }: AgentBase): Pin {
  return repinned(pin, journey.now, tree, ownCommits(pin, journey));
}

/** Takes in what the person did while the agent rested: all that leads from the workspace `then` to the one `now`. */
export async function pinAfterRest(workspace: Workspace, pin: Pin, then: TreeId, now: TreeId): Promise<Pin> {
  const carried = await workspace.treeOf({ onto: pin.tree, from: then, to: now, prefer: 'onto' });
  if (pin.unjudged.length === 0) return firstPin(workspace, carried);
  const journey = await workspace.journey(pin);
  const known = new Set(pin.unjudged.map(({ identity }) => identity));
  const rested = {
    ...journey,
    madeHere: [],
    commits: journey.commits.map((commit) => ({ ...commit, isLocal: false })),
  };
  const { head } = journey.now;
  // The person may have checked out a branch that has the agent's commits on it.
  const tree =
    head === pin.head
      ? carried
      : await workspace.treeOf({
          onto: carried,
          from: { commit: head },
          to: withoutOwn(head, pin, rested),
          prefer: 'to',
        });
  return repinned(
    pin,
    journey.now,
    tree,
    journey.commits.filter(({ identity }) => known.has(identity)),
  );
}

/** Moves the pin past those files of a snapshot that passed which have since been committed. */
export async function pinAtCommit(
  workspace: Workspace,
  pin: Pin,
  base: AgentBase,
  passed: TreeId,
): Promise<Pin> {
  const head = await workspace.treeOf({ commit: base.journey.now.head });
  const uncommitted = new Set((await workspace.changes(head, passed)).map(({ path }) => path));
  const landed = (await workspace.changes(base.tree, passed)).filter(({ path }) => !uncommitted.has(path));
  if (landed.length === 0) return pin;
  const tree = await workspace.compose(
    base.tree,
    landed.map(({ path }) => ({ path, from: passed })),
  );
  return pinAtPass(pin, base, tree);
}
