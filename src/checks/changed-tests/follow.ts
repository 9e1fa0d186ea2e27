// Makes the source's renames and moves in the base's tests, and nothing else. If those then pass on the new code, the
// new tests only followed: that is proved by a run, whatever else the change did to them.
import type { Split } from '../../core/gate/check-run';
import type { ChangeRequest } from '../../ports/checks';
import type { Override } from '../../ports/workspace';
import { isInside, replaceSpans, type Replacement } from '../../toolchains/divider';
import { isSource } from '../../toolchains/source';
import { namesIn, type Token } from '../../toolchains/tokens';
import { claimOf } from './claims';
import { editsBetween, replacementsIn } from './edits';
import { fileIn, pairFiles, type File } from './files';
import { followImports } from './follow-imports';
import { readSourceNames, type Rename, type SourceNames } from './source-names';

/** Calls whose text argument names a part of the source. */
const patches = /^(patch|object|spyOn|setattr|stub|spy|mock|doMock|method|requireActual|importActual)$/;

export function sourceNamesOf(
  request: ChangeRequest,
  { setup_paths, base_tests_tree, searched_for_tests = [] }: Split,
): Promise<SourceNames> {
  const isCode = (path: string): boolean =>
    isSource(path) && (!setup_paths.includes(path) || searched_for_tests.includes(path));
  return readSourceNames(request, request.changes.map(({ path }) => path).filter(isCode), base_tests_tree);
}

export async function followSource(request: ChangeRequest, split: Split): Promise<Split> {
  const edited = request.changes.some(
    ({ path, status }) => status !== 'added' && split.setup_paths.includes(path),
  );
  const hasCode = split.base_tests_tree !== request.base && split.partial.length === 0;
  const source = edited && hasCode ? await sourceNamesOf(request, split) : null;
  if (!source || source.renames.length + source.moves.length === 0) return { ...split, followed: [] };

  const overrides: Override[] = [];
  const followed = new Map<string, { from: string; to: string }>();
  const pairs = await pairFiles(request, split.setup_paths, split.base_tests_tree);
  const newFiles = pairs.flatMap(({ after }) => (after?.sound ? [after] : []));
  for (const { before, after } of pairs) {
    const original = before && (await fileIn(request, request.base, before.path));
    if (!before?.sound || !after?.sound || !original) continue;
    const renames = usable(source.renames, original, before, after);
    const renamed = (name: string): string => renames.find(({ from }) => from === name)?.to ?? name;
    const imports = followImports(before, [after, ...newFiles], source.moves, renamed);
    const names = followNames(before, after, renames).filter(
      (name) => !imports.some((each) => isInside(name, each)),
    );
    if (imports.length + names.length === 0) continue;
    overrides.push({ path: before.path, text: replaceSpans(before.text, [...imports, ...names]) });
    for (const { from, to } of [...renames, ...(imports.length > 0 ? source.moves : [])])
      followed.set(`${from}\0${to}`, { from, to });
  }
  if (overrides.length === 0) return { ...split, followed: [] };
  return {
    ...split,
    base_tests_tree: await request.trees.compose(split.base_tests_tree, overrides),
    followed: [...followed.values()],
  };
}

const wordIn = (word: string): RegExp =>
  new RegExp(`(?<![\\w$])${word.replace(/\W/g, '\\$&')}(?![\\w$])`, 'g');

/** The new name must be new to the file, or the rename could turn two things into one. */
function usable(renames: Rename[], original: File, before: File, after: File): Rename[] {
  const isLabel = (rename: Rename) => (token: Token) => !rename.ofParameter || token.labels === 'argument';
  const fitting = renames.filter(
    (rename) =>
      wordIn(rename.from).test(before.text) &&
      wordIn(rename.to).test(after.text) &&
      !namesIn(original.tokens.filter(isLabel(rename))).has(rename.to),
  );
  return fitting.filter((rename) =>
    fitting.every(({ from, to }) => (from === rename.from) === (to === rename.to)),
  );
}

function followNames(before: File, after: File, renames: Rename[]): Replacement[] {
  if (renames.length === 0) return [];
  const replaced = new Map(replacementsIn(editsBetween(before.tokens, after.tokens)));
  const verbs = new Set(before.assertions.flatMap((assertion) => claimOf(before, assertion).verbs));
  const replacements = renames.flatMap(({ from, to, ofParameter }): Replacement[] => {
    // Everywhere, since a check that is left on the dead name could pass whatever the code does.
    const tokens = before.tokens.filter(
      (token) =>
        token.role === 'name' &&
        token.text === from &&
        !verbs.has(token) &&
        (ofParameter ? token.labels === 'argument' : token.labels !== 'entry'),
    );
    const targets = before.tokens.filter(
      ({ role }, at) =>
        role === 'value' &&
        before.tokens.slice(Math.max(0, at - 6), at).some(({ text }) => patches.test(text)),
    );
    const examples = wordIn(from).test(after.text) ? [] : before.prose;
    const inText = [...targets.filter((token) => replaced.has(token)), ...examples].flatMap(
      ({ start, end }) =>
        [...before.text.slice(start, end).matchAll(wordIn(from))].map(({ index }) => ({
          start: start + index,
          end: start + index + from.length,
        })),
    );
    return [...tokens, ...(ofParameter ? [] : inText)].map(({ start, end }) => ({ start, end, text: to }));
  });
  return [...new Map(replacements.map((each) => [each.start, each])).values()];
}
