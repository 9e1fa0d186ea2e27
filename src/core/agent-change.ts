// What an outside agent changed, told from what git brought in while it worked. The hook and the MCP server both ask this.
import { z } from 'zod';
import type { TreeId } from './snapshot';

/** Where a repository stood at one moment. */
export const positionSchema = z.object({
  head: z.string().nullable(),
  branch: z.string().nullable(),
  /** Every branch's last commit. What these lead to was there before. */
  tips: z.array(z.string()),
  /** The commits that had last been made in this checkout. */
  made: z.array(z.string()),
  /** Seconds since the epoch. */
  time: z.number(),
});
export type Position = z.infer<typeof positionSchema>;

export const pinSchema = positionSchema.extend({
  /** The workspace then, without any work of the agent's that had yet to pass. */
  tree: z.string(),
  /** The agent's earlier commits that have not been judged. */
  unjudged: z.array(z.object({ id: z.string(), identity: z.string() })),
});
export type Pin = z.infer<typeof pinSchema>;

export interface Commit {
  id: string;
  parents: string[];
  /** Its author, their time and its subject, all of which outlast a rebase. */
  identity: string;
  authored: number;
  /** Committed under this repository's own name, and on no remote branch in any form. */
  isLocal: boolean;
}

/** What has happened in git since a pin. */
export interface Journey {
  now: Position;
  /** Those that the pin's tips do not lead to. */
  commits: Commit[];
  /** The identities of those that were made in this checkout since. */
  madeHere: string[];
  /** The pin's commit is no longer behind HEAD, and nothing that was there before has taken its place. */
  isRewound: boolean;
}

/** A commit's tree, or a tree with the edits that lead `from` one tree `to` another. */
export type Recipe = TreeId | { commit: string | null } | { fork: string[] } | Merge;
export interface Merge {
  onto: Recipe;
  from: Recipe;
  to: Recipe;
  /** Which side stands where both edited the same lines. */
  prefer: 'onto' | 'to';
}

export function ownCommits(pin: Pin, { commits, madeHere }: Journey): Commit[] {
  const own = new Set([...madeHere, ...pin.unjudged.map(({ identity }) => identity)]);
  // A local commit from elsewhere, such as another worktree, is judged rather than trusted.
  return commits.filter(
    ({ id, identity, isLocal, authored }) =>
      own.has(identity) || (isLocal && authored > pin.time && !pin.made.includes(id)),
  );
}

/** The commit and those of the new ones that lead to it. */
function behind(head: string | null, { commits }: Journey): Set<string> {
  const parents = new Map(commits.map((commit) => [commit.id, commit.parents]));
  const found = new Set(head === null ? [] : [head]);
  for (const id of found) for (const parent of parents.get(id) ?? []) found.add(parent);
  return found;
}

/** What a commit would hold had the agent done nothing. */
export function withoutOwn(head: string | null, pin: Pin, journey: Journey): Recipe {
  const own = new Set(ownCommits(pin, journey).map(({ id }) => id));
  const commits = new Map(journey.commits.map((commit) => [commit.id, commit]));
  const touched = new Set(own);
  // Git lists children first.
  for (const { id, parents } of journey.commits.toReversed())
    if (parents.some((parent) => touched.has(parent))) touched.add(id);

  const recipes = new Map<string, Recipe>();
  function recipeOf(id: string | null): Recipe {
    if (id === null || !touched.has(id)) return { commit: id };
    const recipe = recipes.get(id) ?? cleaned(id);
    recipes.set(id, recipe);
    return recipe;
  }
  function cleaned(id: string): Recipe {
    const [first = null, second] = commits.get(id)?.parents ?? [];
    // What a merge does beyond merging is the work of whoever made it.
    if (second !== undefined && first !== null && own.has(id)) {
      const fork = [...behind(first, journey)].find(
        (each) => touched.has(each) && behind(second, journey).has(each),
      );
      return {
        onto: recipeOf(first),
        from: fork ? recipeOf(fork) : { fork: [first, second] },
        to: recipeOf(second),
        prefer: 'to',
      };
    }
    if (own.has(id)) return recipeOf(first);
    // Others built on the agent's commits. From the commit as it is, take out what each of those did.
    return journey.commits
      .filter(
        (commit) => own.has(commit.id) && commit.parents.length < 2 && behind(id, journey).has(commit.id),
      )
      .reduce<Recipe>(
        (onto, { id: each, parents }) => ({
          onto,
          from: { commit: each },
          to: { commit: parents[0] ?? null },
          prefer: 'to',
        }),
        { commit: id },
      );
  }
  return recipeOf(head);
}

/**
 * The base of the agent's change: the pinned workspace, with what other people's commits have brought and taken since.
 * `start` is the pin's tree without the uncommitted work that has been put away.
 */
export function baseRecipe(pin: Pin, journey: Journey, start: TreeId = pin.tree): Recipe {
  const { head, branch } = journey.now;
  // To reset or amend on one branch is to edit what was there.
  if (head === pin.head || (journey.isRewound && branch === pin.branch && isAllOwn(pin, journey)))
    return start;
  return {
    onto: start,
    from: withoutOwn(pin.head, pin, journey),
    to: withoutOwn(head, pin, journey),
    prefer: 'to',
  };
}

function isAllOwn(pin: Pin, journey: Journey): boolean {
  const [own, reached] = [ownCommits(pin, journey), behind(journey.now.head, journey)];
  const earlier = behind(pin.head, journey);
  return journey.commits.every(
    (commit) => !reached.has(commit.id) || earlier.has(commit.id) || own.includes(commit),
  );
}

/** The agent's commits that HEAD does not lead to, and that a check of the workspace therefore cannot see. */
export function commitsElsewhere(pin: Pin, journey: Journey): Commit[] {
  const [own, reached] = [ownCommits(pin, journey), behind(journey.now.head, journey)];
  const here = new Set(own.filter(({ id }) => reached.has(id)).map(({ identity }) => identity));
  return own.filter(({ identity }) => !here.has(identity));
}

/** A new pin. Commits that are still unjudged must stay among the new ones, so the old tips are kept with them. */
export function repinned(old: Pin | null, now: Position, tree: TreeId, unjudged: Commit[]): Pin {
  return {
    ...now,
    tips: old && unjudged.length > 0 ? old.tips : now.tips,
    tree,
    unjudged: unjudged.map(({ id, identity }) => ({ id, identity })),
  };
}
