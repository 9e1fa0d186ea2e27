import type { Lines } from '../core/findings/anchors';
import { clipped } from '../core/wording';
import { likeliestLine } from './likeliest-line';
import { fenced, joined, type Material } from './prompts/fence';
import type { VisibleTree } from './visible-tree';

/** A file, or the lines of it that matter. */
export type Place = { path: string } & Partial<Lines>;

const mostFiles = 30;
const smallestExcerpt = 400;
/** A line this long shares words with any task, and tells a reader nothing. */
const minifiedLine = 2000;

/** The real code at these places, earlier ones first: whole files where they fit, else the lines around. */
export async function excerpts(tree: VisibleTree, places: Place[], limit: number): Promise<Material> {
  const wanted = [...new Set(places.map(({ path }) => path))].slice(0, mostFiles);
  const texts: string[] = [];
  const paths: string[] = [];
  let room = limit;
  for (const [index, path] of wanted.entries()) {
    const allowed = Math.floor(room / Math.min(3, wanted.length - index)) - path.length - 100;
    if (allowed < smallestExcerpt) break;
    const text = await tree.read(path);
    if (text === null) continue;
    const own = places.filter((place) => place.path === path);
    const shown = text.length <= allowed ? fenced(path, text) : windows(path, text, own, allowed);
    texts.push(shown);
    paths.push(path);
    room -= shown.length;
  }
  return { text: joined(texts), paths };
}

function windows(path: string, text: string, places: Place[], limit: number): string {
  const lines = text.split('\n');
  const starts = places.flatMap(({ line_start }) => line_start ?? []).slice(0, 4);
  const centres = (starts.length > 0 ? starts : [1])
    .map((line) => Math.min(line, lines.length))
    .sort((a, b) => a - b);
  const room = Math.max(100, Math.floor(limit / centres.length) - path.length - 80);
  const shown: string[] = [];
  let end = 0;
  for (const centre of centres) {
    if (centre <= end) continue;
    // A quarter of the room goes to what leads up to the place.
    let first = centre;
    for (let used = 0; first - 1 > end && (used += (lines[first - 2] ?? '').length + 1) < room / 4;) first--;
    let used = lines.slice(first - 1, centre).join('\n').length;
    for (end = centre; end < lines.length && (used += (lines[end] ?? '').length + 1) < room;) end++;
    const label = `${path}, lines ${first}-${end} of ${lines.length}`;
    shown.push(fenced(label, clipped(lines.slice(first - 1, end).join('\n'), room)));
  }
  return joined(shown);
}

/** The files that share most words with the text, each at its likeliest line. Bundles are left out. */
export async function likelyPlaces(tree: VisibleTree, text: string, limit: number): Promise<Place[]> {
  const places: Place[] = [];
  for (const path of await tree.rank(text, limit)) {
    const lines = ((await tree.read(path)) ?? '').split('\n', 20_000);
    if (/\.(js|css)$/.test(path) && lines.some((line) => line.length > minifiedLine)) continue;
    places.push({ path, line_start: likeliestLine(lines, text) });
  }
  return places;
}
