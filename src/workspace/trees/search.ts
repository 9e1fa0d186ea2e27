import { createInterface } from 'node:readline';
import { InputError } from '../../core/errors';
import type { TreeId } from '../../core/snapshot';
import { clipped } from '../../core/wording';
import type { Trees } from '../../ports/workspace';
import { endOf, GitError, startGit } from '../git/command';
import type { Store } from '../git/store';

type Query = Parameters<Trees['search']>[1];
type Hit = Awaited<ReturnType<Trees['search']>>[number];

const MAX_LINE = 400;
const MAX_SEARCH_MS = 30_000;

export async function searchTree(store: Store, tree: TreeId, query: Query): Promise<Hit[]> {
  if (query.text === '' || query.text.includes('\0') || query.limit <= 0) return [];
  const under = (query.under ?? '').replace(/^(\.(\/|$))+/, '');
  if (under.startsWith('/') || under.split('/').includes('..')) return [];
  const grep = (syntax: string): Promise<Hit[]> =>
    collectHits(store, tree, query.limit, [
      ...['grep', '-I', '-n', '-z', syntax, ...(query.word ? ['-w'] : []), '-e', query.text, tree],
      ...(under === '' ? [] : ['--', `:(literal)${under}`]),
    ]);
  if (!query.regex) return grep('-F');
  try {
    return await grep('-P').catch((error: unknown) => {
      // Some builds of git have no Perl expressions.
      if (error instanceof GitError && /USE_LIBPCRE/.test(error.message)) return grep('-E');
      throw error;
    });
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new InputError('bad_pattern', `The regular expression cannot be used: ${error.message}`);
  }
}

/** Stops git at the limit, since a common word in a large repository has millions of hits. */
async function collectHits(store: Store, tree: TreeId, limit: number, args: string[]): Promise<Hit[]> {
  const { place } = store.plain;
  place.signal.throwIfAborted();
  const late = AbortSignal.timeout(MAX_SEARCH_MS);
  const child = startGit({ ...place, signal: AbortSignal.any([place.signal, late]) }, args);
  const ending = endOf(child);
  child.stdin.end();
  const hits: Hit[] = [];
  for await (const row of createInterface({ input: child.stdout })) {
    const [name = '', line, text] = row.split('\0');
    if (text === undefined || !name.startsWith(tree)) continue;
    hits.push({ path: name.slice(tree.length + 1), line: Number(line), text: clipped(text, MAX_LINE) });
    if (hits.length < limit) continue;
    child.kill();
    child.stdout.destroy();
    break;
  }
  const { code, said } = await ending;
  place.signal.throwIfAborted();
  if (hits.length > 0 || code === 0 || code === 1) return hits;
  throw new GitError(late.aborted ? 'the search took too long' : said);
}
