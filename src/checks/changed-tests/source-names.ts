// What a change did to the names that the source offers: which it renamed, moved and removed.
import type { TreeId } from '../../core/snapshot';
import type { ChangeRequest } from '../../ports/checks';
import { moduleOf } from '../../toolchains/source';
import { namesIn, tokensIn, wordsOf, type Token } from '../../toolchains/tokens';
import { editsBetween, replacementsIn } from './edits';
import { pairFiles, type File, type FilePair } from './files';

export interface Rename {
  from: string;
  to: string;
  /** A parameter's name means something only as the label of an argument. */
  ofParameter: boolean;
}

export interface Move {
  from: string;
  to: string;
  /** By their new names. Null where the whole file moved. */
  names: string[] | null;
}

export interface SourceNames {
  renames: Rename[];
  moves: Move[];
  /** Names that are declared no more, and deleted files. */
  gone: Set<string>;
  deleted: string[];
}

/** `code` is a tree with the new code and none of the new tests, which may stand in the same files. */
export async function readSourceNames(
  request: ChangeRequest,
  paths: string[],
  code: TreeId,
): Promise<SourceNames> {
  const texts = new Map<string, string | null>();
  for (const path of paths) texts.set(path, await request.trees.read(code, path));
  const pairs = (await pairFiles(request, paths)).filter(
    ({ before, after }) => before?.sound !== false && after?.sound !== false,
  );
  const sides = pairs.map((pair) => {
    const [before, after] = [declaredIn(pair.before), declaredIn(pair.after)];
    const present = namesIn(pair.after?.tokens ?? []);
    return {
      ...pair,
      // A name that still stands in its file may be an alias of something else.
      lost: [...before.keys()].filter((name) => !present.has(name)),
      found: [...after.keys()].filter(
        (name) => !before.has(name) && texts.get(pair.after?.path ?? '')?.includes(name),
      ),
    };
  });
  const homesOf = (name: string): File[] =>
    sides.flatMap(({ found, after }) => (after && found.includes(name) ? [after] : []));
  const renames = sides.flatMap((side) =>
    [...renamedIn(side), ...renamedModule(side)].filter(
      ({ from, ofParameter }) => ofParameter || homesOf(from).length === 0,
    ),
  );
  const moves = sides.flatMap(({ before, after, lost }): Move[] => {
    if (!before) return [];
    const parts = lost.flatMap((name): Move[] => {
      const [home, other] = homesOf(name);
      return home && !other ? [{ from: before.path, to: home.path, names: [name] }] : [];
    });
    return after && after.path !== before.path
      ? [{ from: before.path, to: after.path, names: null }, ...parts]
      : parts;
  });
  const renamed = new Set(renames.map(({ from }) => from));
  return {
    renames: [...new Map(renames.map((rename) => [JSON.stringify(rename), rename])).values()],
    moves,
    gone: new Set(
      sides.flatMap(({ lost }) => lost).filter((name) => !renamed.has(name) && homesOf(name).length === 0),
    ),
    deleted: sides.flatMap(({ before, after }) => (before && !after ? [before.path] : [])),
  };
}

/** What another file could use, without what the file's own tests declare. */
function declaredIn(file: File | null): Map<string, Token> {
  const aside = new Set(
    [...(file?.tests ?? []), ...(file?.imports ?? [])].flatMap((span) => (file ? tokensIn(file, span) : [])),
  );
  const offered = (file?.tokens ?? []).filter(
    (token) => (token.declares === 'code' || token.declares === 'value') && !aside.has(token),
  );
  return new Map(offered.map((token) => [token.text, token]));
}

/** The new name stands in the old one's place, in its declaration. */
function renamedIn({ before, after, lost, found }: FilePair & Record<'lost' | 'found', string[]>): Rename[] {
  if (!before || !after) return [];
  const present = namesIn(after.tokens);
  const hasLostParameter = before.tokens.some(
    ({ declares, text }) => declares === 'parameter' && !present.has(text),
  );
  if (lost.length === 0 && !hasLostParameter) return [];
  const inPlace = replacementsIn(editsBetween(before.tokens, after.tokens));
  // A declaration that also moved within its file is known by its unchanged text.
  const [old, now] = [declaredIn(before), declaredIn(after)];
  const relocated = lost.flatMap((name) =>
    found.flatMap((other): [Token, Token][] => {
      const [from, to] = [old.get(name), now.get(other)];
      return from && to && restOf(before, from).length > 8 && isSameBut(before, from, after, to)
        ? [[from, to]]
        : [];
    }),
  );
  return [...inPlace, ...relocated].flatMap(([from, to]): Rename[] => {
    const ofParameter = from.declares === 'parameter';
    const isRename =
      from.declares !== undefined &&
      from.declares === to.declares &&
      (ofParameter ? !present.has(from.text) : lost.includes(from.text) && found.includes(to.text)) &&
      // A value under a new name that is also another value is another thing.
      (from.declares !== 'value' || isSameBut(before, from, after, to));
    return isRename ? [{ from: from.text, to: to.text, ofParameter }] : [];
  });
}

/** What follows a declared name: to the end of its statement, or of its line inside a larger one. */
function restOf(file: File, name: Token): Token[] {
  const statement = file.statements.findLast(({ start, end }) => start <= name.start && name.end <= end);
  const isOwn = statement && tokensIn(file, statement).find(({ declares }) => declares) === name;
  const lineEnd = file.text.indexOf('\n', name.end);
  return tokensIn(file, {
    start: name.end,
    end: isOwn ? statement.end : lineEnd < 0 ? file.text.length : lineEnd,
  });
}

function isSameBut(before: File, from: Token, after: File, to: Token): boolean {
  // Other names may have been renamed along with it.
  const outline = (tokens: Token[]): string => wordsOf(tokens.filter(({ role }) => role !== 'name'));
  return from.declares === to.declares && outline(restOf(before, from)) === outline(restOf(after, to));
}

/** Where modules are named as variables are, a moved file or folder is a renamed name. */
function renamedModule({ before, after }: FilePair): Rename[] {
  if (!before || !after) return [];
  const [old, now] = [moduleOf(before.path).split('/'), moduleOf(after.path).split('/')];
  if (old.length !== now.length) return [];
  return old.flatMap((from, index) =>
    from === now[index] ? [] : [{ from, to: now[index] ?? '', ofParameter: false }],
  );
}
