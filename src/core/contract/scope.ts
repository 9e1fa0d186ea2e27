import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { pathMatcher } from '../paths';

export function isAbsolute(pattern: string): boolean {
  return /^(\/|~(\/|$)|[a-z]:)/i.test(pattern);
}

export function leavesRoot(pattern: string): boolean {
  return (
    isAbsolute(pattern) || /^\.\.(\/|$)/.test(posix.normalize(pattern)) || /[/{,]\.\.([/,}]|$)/.test(pattern)
  );
}

export function isWithin(folder: string, path: string): boolean {
  return folder === '' || `${posix.normalize(path.replace(/\\(.)/g, '$1'))}/`.startsWith(`${folder}/`);
}

/** For a folder that starts a glob: `app/(shop)/[id]` stands for itself. */
export function literal(path: string): string {
  return path.replace(/[()[\]{}]/g, '\\$&');
}

export interface ScopeSources {
  /** Where the run's commands start. Nothing outside it is put in scope. */
  folder: string;
  /** Every file of the starting snapshot. */
  files: readonly string[];
  isTest: (path: string) => boolean;
  conventionOf: (path: string) => Convention | undefined;
  /** The files that the work is known to concern. */
  concerned: readonly string[];
  /** The task's words, which may name files to create. */
  text: string;
}

const testFolder = /^(.*?(?:^|\/)(?:tests?|__tests__|specs?))\//i;

/** Where a source file's language keeps a new test: beside it, in a folder when the project has none yet, or in it. */
export interface Convention {
  beside: string[];
  folders: string[];
  inline: boolean;
}

/** The concerned files, their tests, and room for a new test in the places usual for the project. */
export function deriveScope(given: ScopeSources): string[] {
  const { folder, files, isTest, conventionOf, concerned } = given;
  const inside = files.filter((path) => isWithin(folder, path));
  const tests = inside.filter(isTest);
  const own = [...concerned, ...filesToCreate(given)].filter(
    (path) => isWithin(folder, path) && !isProtected(path),
  );

  let sources = own.filter((path) => !isTest(path));
  if (sources.length === 0) {
    // A change that is only a failing test is repaired in the code that it tests.
    const code = inside.filter((path) => conventionOf(path) && !isTest(path));
    sources = own.flatMap((test) =>
      nearest(
        test,
        code.filter((path) => subjectOf(path) === subjectOf(test)),
      ),
    );
  }
  if (sources.length === 0) return [folder === '' ? '.' : `${folder}/`];

  const ownTests = sources.filter(conventionOf).flatMap((source) =>
    nearest(
      source,
      tests.filter((test) => subjectOf(test) === subjectOf(source)),
    ),
  );
  const testFolders = [...new Set(tests.flatMap((path) => testFolder.exec(path)?.[1] ?? []))];
  const usual = sources.flatMap((source) => roomForTests(source, conventionOf(source), testFolders, folder));
  const loose = tests.filter((path) => !testFolder.test(path));
  const room = [
    ...new Set([...usual, ...sources.flatMap((source) => looseTestsAbove(source, loose, conventionOf))]),
  ];
  const named = [...new Set([...sources, ...own, ...ownTests])];
  const folders = room.filter((place) => place.endsWith('/'));
  return [...named.filter((path) => !folders.some((place) => path.startsWith(place))).sort(), ...room.sort()];
}

/** Git's own files, and the rules that Panda judges by. */
export function isProtected(pattern: string): boolean {
  return /(^|[/{,])\.(git|panda)([/,}]|$)/i.test(pattern);
}

/** What `cart`, `cart.test`, `test_cart` and `CartTest` have in common. */
function subjectOf(path: string): string {
  const [stem = ''] = posix.basename(path).split('.');
  const subject = stem.replace(/^test[_-]|[_-](tests?|spec)$|(?<=.)(Tests?|Spec|IT)$/g, '').toLowerCase();
  return /^(index|main|mod|lib|__init__|)$/.test(subject) ? `${posix.dirname(path)}/${subject}` : subject;
}

/** Of files with the same name, those that share the most folders with the path: in a monorepo, its own package's. */
function nearest(path: string, candidates: string[]): string[] {
  const names = path.split('/');
  const shared = (other: string): number =>
    other.split('/').findIndex((name, index) => name !== names[index]);
  const most = Math.max(...candidates.map(shared));
  const inPackage = (other: string): boolean => isWithin(packageOf(path), other);
  return candidates.filter((other) => shared(other) === most && inPackage(other));
}

/** The folder that holds `src` or `lib`; "" where the path shows none. */
function packageOf(path: string): string {
  return /^(.*?)(?:^|\/)(?:src|lib)\//.exec(path)?.[1] ?? '';
}

/** The folder above, with its slash. */
function holder(place: string): string {
  return place.replace(/[^/]*$/, '');
}

function roomForTests(
  source: string,
  convention: Convention | undefined,
  testFolders: string[],
  folder: string,
): string[] {
  if (!convention) return [];
  const directory = posix.dirname(source);
  const beside = convention.beside.map((name) =>
    posix.join(name.endsWith('/') ? directory : literal(directory), name),
  );
  if (convention.folders.length === 0) return beside;

  // The test folders of the innermost package that holds the source; in a monorepo, not its neighbours'.
  const above = testFolders.filter((place) => source.startsWith(holder(place)));
  const innermost = Math.max(...above.map((place) => holder(place).length));
  const existing = above.filter((place) => holder(place).length === innermost);
  const packageRoot = packageOf(source);
  const usual = convention.folders.map((name) =>
    posix.join(isWithin(folder, packageRoot) ? packageRoot : folder, name),
  );
  return [...beside, ...(existing.length > 0 ? existing : usual).map((place) => `${place}/`)];
}

/** Where a project keeps tests in no folder of their own, as in one test file at its root: the nearest such place. */
function looseTestsAbove(
  source: string,
  loose: string[],
  conventionOf: ScopeSources['conventionOf'],
): string[] {
  const convention = conventionOf(source);
  if (!convention || convention.folders.length === 0) return [];
  const above = loose.filter(
    (test) =>
      source.startsWith(holder(test)) &&
      isWithin(packageOf(source), test) &&
      isDeepStrictEqual(conventionOf(test), convention),
  );
  const place = above.map(holder).reduce((a, b) => (b.length > a.length ? b : a), '');
  const here = above.filter((test) => holder(test) === place);
  const patterns = convention.beside.map((name) => literal(place) + name);
  const usualName = pathMatcher(patterns);
  return [...(here.some(usualName) ? patterns : []), ...here.filter((test) => !usualName(test)).map(literal)];
}

/** An existing file that a task mentions may be one to leave alone. A missing one can only be meant to appear. */
function filesToCreate({ text, folder, files, conventionOf }: ScopeSources): string[] {
  const words = text.match(/(?<![\w./:@~-])[\w-][\w./-]*\.[a-z]{1,6}(?![\w/])/g) ?? [];
  const paths = words.filter((word) =>
    word.includes('/') ? !/^[^/]*\.|\.\./.test(word) : /^[a-z]/.test(word) && conventionOf(word),
  );
  return [...new Set(paths)]
    .slice(0, 50)
    .filter((word) => !files.some((path) => path === word || path.endsWith(`/${word}`)))
    .map((word) => (folder === '' || word.startsWith(`${folder}/`) ? word : `${folder}/${word}`));
}
