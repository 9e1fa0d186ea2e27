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

/** Each import of something that moved gives way to the new file's imports of the same things, from where they went. */
export function followImports(
  before: File,
  after: File,
  moves: Move[],
  renamed: (name: string) => string,
): Replacement[] {
  const written = new Set(after.imports.map((each) => wordsOf(tokensIn(after, each))));
  return before.imports.flatMap((old): Replacement[] => {
    const relevant = moves.filter(({ from }) => importsFile(before, old, from));
    if (relevant.length === 0 || (written.has(wordsOf(tokensIn(before, old))) && before.path === after.path))
      return [];
    const own = new Set([...namesIn(tokensIn(before, old))].map(renamed));
    const successors = after.imports.filter((now) => {
      const tokens = tokensIn(after, now);
      const inPath = new Set(
        relevant.flatMap(({ from, to }) => [from, to].flatMap((path) => moduleOf(path).split('/'))),
      );
      const names = [...namesIn(tokens)].filter((name) => !inPath.has(name));
      // Under an alias, an old name could stand for anything.
      if (tokens.some(({ text }) => text === 'as' || text === ':') && !names.every((name) => own.has(name)))
        return false;
      const movedNames = names.filter(
        (name) => own.has(name) && relevant.some((move) => move.names?.includes(name)),
      );
      if (relevant.some(({ from }) => importsFile(after, now, from))) return true;
      return relevant.some(
        ({ to, names: taken }) =>
          importsFile(after, now, to) &&
          (taken === null || movedNames.length > 0) &&
          // A name that stayed behind must not be fetched from the new place.
          names.every(
            (name) => taken === null || !own.has(name) || movedNames.includes(name) || isLoader(tokens, name),
          ),
      );
    });
    if (!successors.some((now) => relevant.some(({ to }) => importsFile(after, now, to)))) return [];
    const indent = /[ \t]*$/.exec(before.text.slice(0, old.start))?.[0] ?? '';
    return [{ ...old, text: successors.map((now) => seenFrom(before, after, now)).join(`\n${indent}`) }];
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
