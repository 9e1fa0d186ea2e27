// The runner has the last word on which tests exist. This finds the changed files that they are defined in.
import type { TestCase } from '../../core/gate/check-run';
import type { Gap } from '../../core/gate/trace';
import { untracedGap } from '../../core/gate/weak-evidence';
import type { FileChange } from '../../core/snapshot';
import { listed } from '../../core/wording';
import type { Observed } from '../../ports/checks';
import { toolchains } from '../../toolchains/all';
import { blankSpans, isInside } from '../../toolchains/divider';
import { isSource, outlineOf, toolchainOf } from '../../toolchains/source';
import type { Outline } from '../../toolchains/syntax';
import { classify } from '../split/classify';
import { isSubject } from '../split/file-kinds';
import { findReferences } from '../split/references';
import type { FoundTests } from '../split/split';
import type { Change } from './change';
import { declaresDependencies } from './dependencies';
import { namesOf, reportedElsewhere } from './test-names';

interface Edited {
  path: string;
  before: string;
  after: string;
}

type Finding = 'whole' | 'inline' | 'among_code' | 'unclaimed' | null;

/** What describes a project, and pictures. */
const prose =
  /\.(md|mdx|rst|adoc|png|jpe?g|gif|svg|ico)$|(^|\/)(\.[^/]+|[A-Z]{4,}[\w-]*(\.txt)?)$|^\.(github|vscode)\//;

export async function findHolders(
  change: Change,
  observed: Observed,
): Promise<{ found: FoundTests; gaps: Gap[] }> {
  const { setup_paths, searched_for_tests = [] } = observed.split;
  const findings = new Map<FileChange, Finding>();
  for (const file of change.changes) {
    const isSwapped = setup_paths.includes(file.path) && !searched_for_tests.includes(file.path);
    if (!isSwapped) findings.set(file, await examine(file, change, observed));
  }
  const having = (wanted: Finding): FileChange[] =>
    [...findings].flatMap(([file, is]) => (is === wanted ? [file] : []));
  const gap = (files: FileChange[], why: string): Gap[] =>
    untracedGap(files, `The change edits ${listed(files.map(({ path }) => path))}, ${why}`);
  return {
    found: new Map(
      (['whole', 'inline'] as const).flatMap((is) => having(is).map(({ path }) => [path, is] as const)),
    ),
    gaps: [
      ...gap(
        having('among_code'),
        'where tests ran that Panda cannot tell from code. Keep tests in files of their own, and list those in test_paths.',
      ),
      ...gap(
        having('unclaimed'),
        'which may hold tests, since the runner does not say where its tests are. If it holds nothing else, list it in test_paths.',
      ),
    ],
  };
}

async function examine({ path, status }: FileChange, change: Change, observed: Observed): Promise<Finding> {
  const ran = status === 'added' ? observed.current : observed.baseline;
  const placed = ran.filter(({ file }) => file === path);
  if (ran.length === 0 || (status === 'added' && placed.length === 0)) return null;
  const [before, after] = [await change.before.read(path), await change.after.read(path)];
  const file = { path, before: before ?? '', after: after ?? '' };
  // No test of the base can be bent in a new file, so at worst its own tests give no red proof.
  if (status === 'added') return (await holdsOnlyTests(file, change)) ? 'whole' : null;
  if (placed.length > 0 && !isSource(path)) return classify(path, change.rules) === 'mixed' ? null : 'whole';

  if (!isSource(path) && (await isIncluded(file, change))) return 'whole';

  const outline = await outlineOf(path, file.before);
  const own = [...new Set([...placed, ...(await reportedElsewhere(outline, ran, change.before))])];
  const placeless = ran.filter((test) => test.file === null);
  if (own.length === 0 && (await editsAssertionOfTests(file, outline, change))) return 'among_code';
  if (own.length + placeless.length === 0) return null;

  const inline = toolchainOf(path)?.inlineTests;
  const isSearched = observed.split.searched_for_tests?.includes(path) ?? false;
  const mayBeInline = isSearched || inline?.marks.some((mark) => new RegExp(mark).test(file.before));
  const missesEdit = (): Promise<boolean> =>
    inline?.missesEdit(file, own).catch(() => true) ?? Promise.resolve(true);
  if (mayBeInline && !(await missesEdit())) return isSearched ? null : 'inline';

  if (own.length === 0 && (await isPlain(file, outline, placeless, change))) return null;
  const definesTests = own.length > 0 || (outline !== null && outline.tests.length > 0);
  if (definesTests && (await holdsOnlyTests(file, change))) return 'whole';
  return own.length > 0 ? 'among_code' : 'unclaimed';
}

/** A module that only tests import, and that has no test of its own, makes its assertions on their behalf. */
async function editsAssertionOfTests(
  { path, before, after }: Edited,
  outline: Outline | null,
  change: Change,
): Promise<boolean> {
  if (!outline?.asserts || change.changes.length === 1 || isSubject(path, change.before)) return false;
  const assertions = blankSpans(before, outline.inert)
    .split('\n')
    .filter((line) => /\b(assert|expect)/.test(line));
  if (after === '' || assertions.every((line) => after.includes(line.trim()))) return false;
  const users = (await findReferences(change.trees, change.before, [path]))?.get(path) ?? [];
  return users.length > 0 && users.every((user) => /^(test|support)$/.test(classify(user, change.rules)));
}

/** A runner files the examples of an included document under the source that includes it. */
async function isIncluded(
  { path, before }: Edited,
  { trees, base, before: { files } }: Change,
): Promise<boolean> {
  for (const toolchain of toolchains) {
    const text = toolchain.inlineTests?.inclusionOf?.(path, before);
    if (!text || !files.some((file) => toolchainOf(file) === toolchain)) continue;
    if ((await trees.search(base, { text, regex: true, limit: 1 })).length > 0) return true;
  }
  return false;
}

/** Whether a file cannot be where these tests, which name no file, are defined. */
async function isPlain(
  { path, before }: Edited,
  outline: Outline | null,
  tests: TestCase[],
  { rules, trees, base }: Change,
): Promise<boolean> {
  if (classify(path, rules) === 'mixed' || declaresDependencies(path)) return true;
  if (outline)
    return (
      outline.sound &&
      outline.tests.length === 0 &&
      !(outline.asserts && quotedTitles(before, tests).length > 0)
    );
  // With no parser to say otherwise, a source that has a test's title in it may be where that test is.
  if (isSource(path))
    return !tests.map(namesOf).some(([title = '']) => title.length > 2 && before.includes(title));
  if (!prose.test(path)) return false;
  // A manual often quotes the same words as a test file does, which is then where that test is.
  for (const text of quotedTitles(before, tests)) {
    const places = await trees.search(base, { text, limit: 200 });
    if (!places.some((place) => classify(place.path, rules) === 'test')) return false;
  }
  return true;
}

function quotedTitles(text: string, tests: TestCase[]): string[] {
  const quoted = new Set(
    [...text.matchAll(/(?:"|'|\bok\b[^\n"']*? - )([^"'\n]{3,})(?=["'\n])/g)].map(([, words]) => words),
  );
  return [...new Set(tests.map((test) => namesOf(test)[0] ?? ''))].filter((title) => quoted.has(title));
}

/** Taking a whole file for set-up would hide a change to any code in it from the base's tests. */
async function holdsOnlyTests({ path, before, after }: Edited, change: Change): Promise<boolean> {
  const sides: { rest: string; hasCode: boolean }[] = [];
  for (const text of [before, after]) {
    const outline = await outlineOf(path, text);
    if (!outline?.sound || (text !== '' && outline.tests.length === 0 && text === before)) return false;
    const { tests, inert, functions } = outline;
    sides.push({
      rest: blankSpans(text, [...tests, ...inert]).replace(/[\s;]+/g, ''),
      hasCode: functions.some((each) => !tests.some((test) => isInside(each, test))),
    });
  }
  if (sides[0]?.rest === sides[1]?.rest) return true;
  if (sides.some(({ hasCode }) => hasCode)) return false;
  const users = (
    await findReferences(change.trees, before === '' ? change.after : change.before, [path])
  )?.get(path);
  return users?.every((user) => classify(user, change.rules) !== 'code') ?? false;
}
