import { stemmer } from 'stemmer';
import type { TreeId } from '../../core/snapshot';
import { mapInBatches } from '../../system/files';
import { decodeText } from '../../system/text';
import type { Store } from '../git/store';
import { entryAt, isFile } from './entries';
import { listTree } from './listing';

/** These bound time and memory. In a larger repository, paths and a search choose the files to read. */
const MAX_FILES_READ = 3000;
const MAX_FILE_BYTES = 512 * 1024;
const MAX_BYTES_READ = 48 * 2 ** 20;
const MAX_TERMS = 64;
const MAX_SEARCHED_WORDS = 6;

/** BM25's usual constants. */
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;
/** Prose and tests repeat the words of a task more than the code that has to change. */
const PROSE_WEIGHT = 0.4;
const SECONDARY_WEIGHT = 0.6;

const UNRANKED =
  /(\.(png|jpe?g|gif|ico|webp|svg|pdf|zip|gz|jar|woff2?|ttf|eot|mp[34]|wasm|so|dll|exe|bin|map|lock|sum|min\.(js|css))|-lock\.(json|yaml))$/i;
const PROSE = /\.(md|mdx|rst|txt|adoc)$|(^|\/)(CHANGE(S|LOG)|HISTORY|NEWS)$/i;
const SECONDARY =
  /(^|\/)(tests?|__tests__|specs?|docs?|examples?|fixtures|testdata|vendor)\/|[._](test|spec)\.|(^|\/)test_[^/]*$/i;
const STOP_WORDS = new Set(
  'a an and are as at be but by can do does for from has have if in into is it its not of on or should so that the then this to was we when which will with'.split(
    ' ',
  ),
);
const IDENTIFIER = /[\p{L}_][\p{L}\p{N}_]*/gu;

interface Document {
  path: string;
  length: number;
  /** By the term's place in the query. */
  counts: Map<number, number>;
}

export async function rankFiles(store: Store, tree: TreeId, text: string, limit: number): Promise<string[]> {
  const terms = [...new Set((text.match(IDENTIFIER) ?? []).flatMap(termsOf))].slice(0, MAX_TERMS);
  if (terms.length === 0) return [];
  const describe = describer(terms);
  const paths = (await listTree(store, tree)).paths.filter((path) => !UNRANKED.test(path));
  const names = await mapInBatches(paths, (path) => describe(path, path), 2000);
  const byPath = score(names);

  const chosen = paths.length > MAX_FILES_READ ? await shortlist(store, tree, text, byPath, paths) : paths;
  let budget = MAX_BYTES_READ;
  const contents = await mapInBatches(
    chosen,
    async (path) => {
      const entry = budget > 0 ? await entryAt(store, tree, path) : null;
      const body = isFile(entry) ? (await store.reader.read(entry.id, MAX_FILE_BYTES))?.body : null;
      budget -= body?.length ?? 0;
      return describe(path, (body && decodeText(body)?.text) ?? '');
    },
    32,
  );

  const totals = score(contents);
  for (const [path, value] of byPath) totals.set(path, (totals.get(path) ?? 0) + value);
  for (const [path, value] of totals) {
    // A task that spells out a path means that file.
    if (/[./]/.test(path) && text.includes(path)) totals.set(path, value * 2);
    else if (PROSE.test(path)) totals.set(path, value * PROSE_WEIGHT);
    else if (SECONDARY.test(path)) totals.set(path, value * SECONDARY_WEIGHT);
  }
  return best(totals, limit);
}

/** `parseHTTPHeader` gives its stemmed parts and, to reward an exact mention, the whole. */
function termsOf(identifier: string): string[] {
  const parts = (identifier.match(/\p{Lu}+(?!\p{Ll})\d*|\p{Lu}?[\p{Ll}\p{Lo}]+\d*/gu) ?? []).map((part) =>
    part.toLowerCase(),
  );
  const words = parts.filter((part) => part.length > 1 && !STOP_WORDS.has(part)).map(stemmer);
  return parts.length > 1 ? [...words, stemmer(parts.join(''))] : words;
}

/** Keeps only the counts of the query's terms, so memory does not grow with the vocabulary. */
function describer(terms: string[]): (path: string, text: string) => Document {
  const places = new Map(terms.map((term, index) => [term, index]));
  const seen = new Map<string, number[]>();
  const none: Document['counts'] = new Map();
  return (path, text) => {
    if (seen.size > 50_000) seen.clear();
    const identifiers = text.match(IDENTIFIER) ?? [];
    let counts: Document['counts'] | undefined;
    for (const identifier of identifiers) {
      let hits = seen.get(identifier);
      if (!hits) {
        hits = identifier.length > 80 ? [] : termsOf(identifier).flatMap((term) => places.get(term) ?? []);
        seen.set(identifier, hits);
      }
      for (const hit of hits) (counts ??= new Map()).set(hit, (counts.get(hit) ?? 0) + 1);
    }
    return { path, length: identifiers.length, counts: counts ?? none };
  };
}

function score(documents: Document[]): Map<string, number> {
  const average = documents.reduce((sum, { length }) => sum + length, 0) / documents.length;
  const matching = documents.filter(({ counts }) => counts.size > 0);
  const spread = new Map<number, number>();
  for (const { counts } of matching) {
    for (const term of counts.keys()) spread.set(term, (spread.get(term) ?? 0) + 1);
  }
  const scores = new Map<string, number>();
  for (const { path, length, counts } of matching) {
    const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * length) / average);
    let sum = 0;
    for (const [term, count] of counts) {
      const holders = spread.get(term) ?? 0;
      const rarity = Math.log(1 + (documents.length - holders + 0.5) / (holders + 0.5));
      sum += (rarity * count * (SATURATION + 1)) / (count + damping);
    }
    scores.set(path, sum);
  }
  return scores;
}

function best(scores: Map<string, number>, limit: number): string[] {
  const ordered = [...scores].sort(([, a], [, b]) => b - a);
  return ordered.slice(0, limit).map(([path]) => path);
}

async function shortlist(
  store: Store,
  tree: TreeId,
  text: string,
  byPath: Map<string, number>,
  paths: string[],
): Promise<string[]> {
  const words = [...new Set(text.match(IDENTIFIER))].filter(
    (word) => word.length > 3 && !STOP_WORDS.has(word.toLowerCase()),
  );
  // A compound name is a far better lead than a word of prose, which would also match too much.
  const compound = words.filter((word) => termsOf(word).length > 1);
  const search = (leads: string[]): Promise<string[]> => filesWithAny(store, tree, leads);
  const found = await search(compound);
  if (found.length === 0) found.push(...(await search(words)));
  // An even sample tells the scoring which words are common.
  const stride = Math.ceil(paths.length / 200);
  const sample = paths.filter((_, index) => index % stride === 0);
  const chosen = new Set([...best(byPath, MAX_FILES_READ / 3), ...sample, ...found]);
  return [...chosen].slice(0, MAX_FILES_READ);
}

/** Those with the most matching lines first. */
async function filesWithAny(store: Store, tree: TreeId, words: string[]): Promise<string[]> {
  const longest = words.toSorted((a, b) => b.length - a.length).slice(0, MAX_SEARCHED_WORDS);
  if (longest.length === 0) return [];
  const args = ['grep', '-I', '-c', '-z', '-i', '-F', ...longest.flatMap((word) => ['-e', word]), tree];
  const counts = new Map<string, number>();
  const count = (row: string): void => {
    const [name = '', lines] = row.split('\0');
    if (lines && !UNRANKED.test(name)) counts.set(name.slice(tree.length + 1), Number(lines));
  };
  await mapInBatches((await store.plain.text(args, { allow: [1] })).split('\n'), count, 2000);
  return best(counts, MAX_FILES_READ);
}
