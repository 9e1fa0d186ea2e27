import { posix } from 'node:path';
import type { TreeId } from '../../core/snapshot';
import { listed } from '../../core/wording';
import type { StepContext } from '../../ports/step-context';
import { outlineOf, toolchainOf } from '../../toolchains/source';
import type { Definition, Outline } from '../../toolchains/syntax';
import { fenced, type Material, section } from '../prompts/fence';
import { exclusionOf, visibleTree } from '../visible-tree';
import { advanced, hunkStart, type Patch, type Position } from './change-text';

/** Lines of a file that the diff does not show in full. */
interface Excerpt {
  path: string;
  first: number;
  last: number;
  what: string;
}

const most = { files: 40, names: 20, hits: 200, filesSearched: 20, callers: 4, characters: 1_000_000 };
/** A function longer than this is shown only around the line that matters. */
const longest = { changed: 300, caller: 60 };
const margin = { changed: 40, caller: 15 };

/** The whole of each changed function, then its direct callers, as far as `room` characters go. */
export async function relatedCode(
  context: StepContext,
  snapshot: TreeId,
  patches: Patch[],
  room: number,
): Promise<Material> {
  const outline = outliner(context);
  const changed: Excerpt[] = [];
  const named = new Map<string, string>();
  const shown = new Map<string, Set<number>>();
  for (const { path, text } of patches.slice(0, most.files)) {
    const lines = linesOf(text);
    shown.set(path, lines.shown);
    if (isTestFile(context, path)) continue;
    const [now, before] = [await outline(snapshot, path), await outline(context.state.base.tree, path)];
    for (const line of lines.changed) {
      const owner = functionAt(now, line);
      if (!owner || isInTest(now, line)) continue;
      named.set(owner.name, path);
      if (covers(changed, path, line)) continue;
      changed.push(excerptOf(path, owner, line, 'changed', owner.name || 'a changed function'));
    }
    // What still calls a function that was removed or renamed is broken.
    for (const line of lines.removed) {
      if (!isInTest(before, line)) named.set(functionAt(before, line)?.name ?? '', path);
    }
  }
  const callers: Excerpt[][] = [];
  for (const [name, path] of [...named].filter(([name]) => name !== '').slice(0, most.names)) {
    callers.push(await callersOf(context, snapshot, outline, name, path));
  }
  const inTurn = Array.from({ length: most.callers }, (_, nth) => callers.flatMap((each) => each[nth] ?? []));
  return fitted(context, snapshot, [...changed, ...inTurn.flat()], shown, room);
}

type Outliner = (tree: TreeId, path: string) => Promise<Outline | null>;

function outliner(context: StepContext): Outliner {
  const known = new Map<string, Outline | null>();
  return async (tree, path) => {
    const key = `${tree}:${path}`;
    if (!known.has(key)) {
      const text = toolchainOf(path)?.syntax ? await context.workspace.read(tree, path) : null;
      const parses = text !== null && text.length <= most.characters;
      known.set(key, parses ? await outlineOf(path, text) : null);
    }
    return known.get(key) ?? null;
  };
}

/** `changed` and `shown` count in the new file, where a removal stands at the line after it. `removed` counts in the old. */
function linesOf(patch: string): { changed: Set<number>; removed: number[]; shown: Set<number> } {
  const lines = { changed: new Set<number>(), removed: [] as number[], shown: new Set<number>() };
  let at: Position | null = null;
  for (const line of patch.split('\n')) {
    const hunk = hunkStart(line);
    if (hunk || !at) {
      at = hunk;
      continue;
    }
    if (/^[-+]/.test(line)) lines.changed.add(at.new);
    if (/^[ +]/.test(line)) lines.shown.add(at.new);
    if (line.startsWith('-')) lines.removed.push(at.old);
    at = advanced(at, line);
  }
  return lines;
}

const holds = (line: number) => (each: Definition) => each.line_start <= line && line <= each.line_end;

/** A callback is read as a part of the named function around it. */
function functionAt(outline: Outline | null, line: number): Definition | undefined {
  const around = outline?.functions.filter(holds(line)) ?? [];
  return around.findLast(({ name }) => name !== '') ?? around[0];
}

function covers(excerpts: Excerpt[], path: string, line: number): boolean {
  return excerpts.some((each) => each.path === path && each.first <= line && line <= each.last);
}

/** A module is imported by its file's name or by its folder's. */
function importsModule(file: Outline | null, path: string): boolean {
  const { name, dir } = posix.parse(path);
  const names = [name, posix.basename(dir)].filter(Boolean);
  return (
    file?.imports.some((written) =>
      written
        .split(/[/.:]+/)
        .slice(-2)
        .some((part) => names.includes(part)),
    ) ?? false
  );
}

function isTestFile({ checks, state }: StepContext, path: string): boolean {
  return checks.isTest(path, state.contract.checks);
}

function isInTest(outline: Outline | null, line: number): boolean {
  return outline?.tests.some(holds(line)) ?? false;
}

function excerptOf(
  path: string,
  owner: Definition | undefined,
  line: number,
  kind: keyof typeof longest,
  what: string,
): Excerpt {
  const { line_start = 1, line_end = Infinity } = owner ?? {};
  if (line_end - line_start < longest[kind]) return { path, first: line_start, last: line_end, what };
  const [first, last] = [Math.max(line_start, line - margin[kind]), Math.min(line_end, line + margin[kind])];
  return { path, first, last, what: `part of ${what}` };
}

/** Calls are matched by name, so where another file defines the same name, only the function's own file counts. */
async function callersOf(
  context: StepContext,
  snapshot: TreeId,
  outline: Outliner,
  name: string,
  home: string,
): Promise<Excerpt[]> {
  const excluded = exclusionOf(context);
  const hits = await context.workspace.search(snapshot, { text: name, word: true, limit: most.hits });
  const distance = (path: string): number =>
    path === home ? 0 : posix.dirname(path) === posix.dirname(home) ? 1 : 2;
  const paths = [...new Set([home, ...hits.map(({ path }) => path)])]
    .filter(
      (path) => !excluded(path) && !isTestFile(context, path) && toolchainOf(path) === toolchainOf(home),
    )
    .sort((a, b) => distance(a) - distance(b));
  const found: Excerpt[] = [];
  const isPlainWord = !/[a-z\d][A-Z_]/.test(name);
  let ambiguous = false;
  for (const path of paths.slice(0, most.filesSearched)) {
    const file = await outline(snapshot, path);
    // A plain word, such as `log` or `update`, is as likely to be a library's.
    if (isPlainWord && distance(path) > 1 && !importsModule(file, home)) continue;
    ambiguous ||= path !== home && (file?.functions.some((each) => each.name === name) ?? false);
    for (const { line } of file?.calls.filter((call) => call.name === name) ?? []) {
      const owner = functionAt(file, line);
      if (covers(found, path, line) || isInTest(file, line) || (path === home && owner?.name === name))
        continue;
      found.push(
        excerptOf(path, owner, line, 'caller', `${owner?.name ? `${owner.name}, ` : ''}a caller of ${name}`),
      );
    }
  }
  return found.filter(({ path }) => !ambiguous || path === home);
}

async function fitted(
  context: StepContext,
  snapshot: TreeId,
  wanted: Excerpt[],
  inDiff: Map<string, Set<number>>,
  room: number,
): Promise<Material> {
  const tree = visibleTree(context, snapshot);
  const taken: (Excerpt & { text: string })[] = [];
  const left = new Set<string>();
  let free = room - 700;
  for (const excerpt of wanted) {
    const { path, what } = excerpt;
    const lines = (await tree.read(path))?.replace(/\r?\n$/, '').split(/\r?\n/) ?? [];
    const numbers = lines.map((_, index) => index + 1).slice(excerpt.first - 1, excerpt.last);
    const fresh = numbers.filter((line) => !covers(taken, path, line));
    const [first = 0, last = 0] = [fresh[0], fresh.at(-1)];
    if (fresh.every((line) => inDiff.get(path)?.has(line))) continue;
    const text = fenced(`${path}, lines ${first}-${last}: ${what}`, lines.slice(first - 1, last).join('\n'));
    if (text.length + 2 > free) left.add(what.slice(0, 60));
    else {
      taken.push({ path, first, last, what, text });
      free -= text.length + 2;
    }
  }
  if (taken.length === 0) return { text: '', paths: [] };
  taken.sort((a, b) => a.path.localeCompare(b.path, 'en') || a.first - b.first);
  const text = section(
    'Around the change',
    'The changed functions as they are now, and some of the code that calls them. Callers were matched by name, and there may be others.',
    ...taken.map((each) => each.text),
    left.size > 0 && fenced('left out for lack of room', listed([...left], 5)),
  );
  return { text, paths: [...new Set(taken.map(({ path }) => path))] };
}
