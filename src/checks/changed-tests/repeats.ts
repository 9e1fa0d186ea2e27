// A removed test is no loss if a passing one is the same, token for token, and stands in the same surroundings.
import { posix } from 'node:path';
import type { TestCase } from '../../core/gate/check-run';
import type { ChangeRequest } from '../../ports/checks';
import { isInside } from '../../toolchains/divider';
import { tokensIn, wordsOf } from '../../toolchains/tokens';
import { fileIn } from './files';
import { locate } from './locate';
import { importsOf, unitsOf, usedBy, type Unit } from './units';

const mostFiles = 10;

/** Folders can bring their own fixtures, so only a neighbour counts. */
function identityOf(unit: Unit): string {
  const { file } = unit;
  const used = usedBy(unit);
  const imports = importsOf(unit).map((each) => {
    const tokens = tokensIn(file, each);
    const isAliased = tokens.some(({ text }) => text === 'as' || text === ':');
    return `${each.specifiers[0] ?? ''} ${wordsOf(tokens.filter(({ text }) => isAliased || used.has(text)))}`;
  });
  // A group's heading says nothing unless it has more than a title.
  const context = unit
    .context()
    .map(({ tokens }) => wordsOf(tokens))
    .filter((words) => !/^(describe|suite|context) \( , (=>|function \( \))$|^class :?$/.test(words));
  return JSON.stringify([posix.dirname(file.path), wordsOf(unit.tokens), context, imports.sort()]);
}

export async function findRepeat(
  request: ChangeRequest,
  unit: Unit,
  passing: TestCase[],
): Promise<Unit | null> {
  const { file } = unit;
  const claim = file.assertions.find((each) => isInside(each, unit));
  const [rarest] = (claim ? tokensIn(file, claim) : unit.tokens)
    .filter(({ role }) => role === 'name')
    .sort((a, b) => b.text.length - a.text.length);
  if (!rarest || unit.isGroup || !file.sound) return null;
  const folder = posix.dirname(file.path);
  const hits = await request.trees.search(request.snapshot, {
    text: rarest.text,
    word: true,
    under: folder === '.' ? undefined : folder,
    limit: 2000,
  });
  const paths = [...new Set([file.path, ...hits.map(({ path }) => path)])].filter(
    (path) => posix.dirname(path) === folder,
  );
  const [words, identity] = [wordsOf(unit.tokens), identityOf(unit)];
  const reported = paths.filter((path) => passing.some((test) => test.file === path || test.file === null));
  for (const path of reported.slice(0, mostFiles)) {
    const other = await fileIn(request, request.snapshot, path);
    const units = other?.sound ? unitsOf(other) : [];
    const twins = units.filter((each) => wordsOf(each.tokens) === words && identityOf(each) === identity);
    const twin = twins.find((each) => passing.some((test) => locate(test, units) === each));
    if (twin) return twin;
  }
  return null;
}
