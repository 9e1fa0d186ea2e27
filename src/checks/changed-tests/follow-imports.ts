// Points a test file's imports at where the source has moved.
import { posix } from 'node:path';
import type { Replacement } from '../../toolchains/divider';
import { moduleOf } from '../../toolchains/source';
import { namesIn, tokensIn, wordsOf } from '../../toolchains/tokens';
import type { File } from './files';
import type { Move } from './source-names';

type Import = File['imports'][number];

const isPath = (specifier: string): boolean => /^\.\.?(\/|$)/.test(specifier);

export function importsFile(importer: File, { specifiers }: Import, path: string): boolean {
  const module = moduleOf(path);
  return specifiers.some((specifier) => {
    if (isPath(specifier)) {
      const target = posix.join(importer.path, '..', specifier).replace(/\/$/, '');
      return (
        [target, moduleOf(target), `${target}/${posix.basename(module)}`].includes(module) || target === path
      );
    }
    const wanted = module.replace(/^(src|lib)\//, '').split('/');
    const given = specifier.match(/[\w-]+/g) ?? [];
    // What follows the module's own name is imported from it, and what comes before must agree as far as both go.
    return given.some((_, end) => {
      const length = Math.min(end + 1, wanted.length);
      return given.slice(end + 1 - length, end + 1).join('/') === wanted.slice(-length).join('/');
    });
  });
}

/**
 * Each import of something that moved gives way to the new file's imports of the same things, from where they went.
 * Where the tests moved along with them, that import stands in one of the `others`.
 */
export function followImports(
  before: File,
  [after, ...others]: [File, ...File[]],
  moves: Move[],
  renamed: (name: string) => string,
): Replacement[] {
  const written = new Set(after.imports.map((each) => wordsOf(tokensIn(after, each))));
  return before.imports.flatMap((old): Replacement[] => {
    const relevant = moves.filter(({ from }) => importsFile(before, old, from));
    if (relevant.length === 0 || (written.has(wordsOf(tokensIn(before, old))) && before.path === after.path))
      return [];
    const own = new Set([...namesIn(tokensIn(before, old))].map(renamed));
    const succeeds = (file: File, now: Import): boolean => {
      const tokens = tokensIn(file, now);
      const inPath = new Set(
        relevant.flatMap(({ from, to }) => [from, to].flatMap((path) => moduleOf(path).split('/'))),
      );
      const names = [...namesIn(tokens)].filter((name) => !inPath.has(name));
      // Under an alias, an old name could stand for anything.
      if (tokens.some(({ text }) => text === 'as' || text === ':') && !names.every((name) => own.has(name)))
        return false;
      const movedNames = [...namesIn(tokens)].filter(
        (name) => own.has(name) && relevant.some((move) => move.names?.includes(name)),
      );
      if (relevant.some(({ from }) => importsFile(file, now, from))) return file === after;
      return relevant.some(
        ({ to, names: taken }) =>
          importsFile(file, now, to) &&
          (taken === null || movedNames.length > 0) &&
          // A name that stayed behind must not be fetched from the new place.
          names.every(
            (name) => taken === null || !own.has(name) || movedNames.includes(name) || isLoader(tokens, name),
          ),
      );
    };
    const successorsIn = (file: File): [File, Import][] =>
      file.imports.filter((now) => succeeds(file, now)).map((now) => [file, now]);
    const leadsOn = (found: [File, Import][]): boolean =>
      found.some(([file, now]) => relevant.some(({ to }) => importsFile(file, now, to)));
    const successors = successorsIn(after);
    if (!leadsOn(successors)) successors.push(...(others.map(successorsIn).find(leadsOn) ?? []));
    if (!leadsOn(successors)) return [];
    const indent = /[ \t]*$/.exec(before.text.slice(0, old.start))?.[0] ?? '';
    const lines = successors.map(([file, now]) => seenFrom(before, file, now));
    return [{ ...old, text: lines.join(`\n${indent}`) }];
  });
}

const isLoader = (tokens: { text: string }[], name: string): boolean =>
  tokens.some(({ text }, at) => text === name && /^(\(|::)$/.test(tokens[at + 1]?.text ?? ''));

/** The import's text, for a file that lies where the old one did. */
function seenFrom(before: File, after: File, { start, end, specifiers }: Import): string {
  return specifiers.filter(isPath).reduce(
    (text, specifier) => {
      const path = posix.relative(
        posix.dirname(`/${before.path}`),
        posix.join('/', after.path, '..', specifier),
      );
      return before.path === after.path
        ? text
        : text.replace(specifier, () => (isPath(path) ? path : `./${path}`));
    },
    after.text.slice(start, end),
  );
}
