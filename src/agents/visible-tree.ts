import { treePath } from '../core/findings/anchors';
import { withholding } from '../core/secrets';
import type { TreeId } from '../core/snapshot';
import type { StepContext } from '../ports/step-context';
import type { Trees } from '../ports/workspace';

type Query = Parameters<Trees['search']>[1];
type Hit = Awaited<ReturnType<Trees['search']>>[number];

/** A snapshot as a seat may see it: no excluded file, no secret, and nothing at all under `advisory-summary`. */
export interface VisibleTree {
  /** Sorted. */
  list(): Promise<readonly string[]>;
  read(path: string): Promise<string | null>;
  search(query: Query): Promise<Hit[]>;
  rank(text: string, limit: number): Promise<string[]>;
}

export function sendsSource({ state }: StepContext): boolean {
  return state.contract.privacy_mode === 'full-context';
}

export function exclusionOf({
  state,
}: {
  state: { contract: { excluded_paths: string[] } };
}): (path: string) => boolean {
  return withholding(state.contract.excluded_paths);
}

export function visibleTree(context: StepContext, tree: TreeId): VisibleTree {
  const { workspace } = context;
  const excluded = exclusionOf(context);
  const shown = (path: string): boolean => sendsSource(context) && !excluded(path);
  const texts = new Map<string, Promise<string | null>>();
  let paths: Promise<readonly string[]> | undefined;

  // Whole files are redacted before any part is cut out, since half a private key is not recognisable.
  async function readRedacted(path: string): Promise<string | null> {
    const text = await workspace.read(tree, path);
    return text === null ? null : context.redact(text);
  }

  async function read(given: string): Promise<string | null> {
    const path = treePath(given);
    if (!path || !shown(path)) return null;
    const text = texts.get(path) ?? readRedacted(path);
    texts.set(path, text);
    return text;
  }

  async function search(query: Query): Promise<Hit[]> {
    const hits: Hit[] = [];
    for (const hit of await workspace.search(tree, { ...query, limit: query.limit * 10 })) {
      if (hits.length === query.limit) break;
      const text = (await read(hit.path))?.split('\n', hit.line)[hit.line - 1]?.trimEnd();
      // A line that held a secret is left out, or searches could spell the secret out one guess at a time.
      if (text?.trim().startsWith(hit.text.trim().replace(/…$/, '')) && !text.includes('[REDACTED')) {
        hits.push({ ...hit, text });
      }
    }
    return hits;
  }

  return {
    list: () => (paths ??= workspace.list(tree).then((all) => all.filter(shown))),
    read,
    search,
    rank: async (text, limit) => (await workspace.rank(tree, text, limit * 5)).filter(shown).slice(0, limit),
  };
}
