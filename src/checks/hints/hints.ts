import type { Hint, Split } from '../../core/gate/check-run';
import type { ChangeRequest } from '../../ports/checks';
import { isInstalledName } from '../../toolchains/files';
import { commonPatterns, type Pattern } from '../../toolchains/patterns';
import { isSource, toolchainOf } from '../../toolchains/source';
import { classify, mayServeTests } from '../split/classify';
import { readEdits, type FileEdit } from './added-lines';
import { byRelevance, findSpecialCases, mayHoldSpecialCase, readTestValues } from './special-cases';

const mostFiles = 300;
const mostTestFiles = 150;
const mostHints = 30;
const longestLine = 500;
const comment = /^(\/\/|\/\*|\*|#(?!!?\[)|>>>)/;
const notTheProgram =
  /(^|\/)(docs?|examples?|bench(marks?|es)?|vendor|dist)\/|\.(config|min|d)\.\w+$|\.(html|sql)$/;

/** Signs of the cheats that running tests cannot expose. They are for reviewers to weigh, and never block. */
export async function findHints(request: ChangeRequest, split: Split): Promise<Hint[]> {
  const paths = request.changes
    .filter(
      ({ path, status, binary }) =>
        status !== 'deleted' &&
        !binary &&
        isSource(path) &&
        !notTheProgram.test(path) &&
        !path.split('/').some(isInstalledName),
    )
    .map(({ path }) => path)
    .filter((path) => !split.setup_paths.includes(path) || classify(path, request.rules) === 'code')
    .slice(0, mostFiles);
  // Against the tree with the base's tests, tests inside source files are not part of the difference.
  const all = await readEdits({ ...request, base: split.new_tests_tree }, paths);
  const moved = new Set(all.flatMap(({ removed }) => removed));
  const edits = all.map((edit) => ({
    ...edit,
    added: edit.added.filter(({ text }) => !moved.has(text) && text.length < longestLine),
  }));
  const code = edits.map((edit) => ({
    ...edit,
    added: edit.added.filter(({ text }) => !comment.test(text)),
  }));

  return [
    ...(await specialCaseHints(request, split, code.filter(mayHoldSpecialCase))),
    ...code.flatMap(patternHints),
    ...edits.flatMap((edit) => newSuppressions(edit, all)),
  ].slice(0, mostHints);
}

/** Two patterns that see the same thing on a line give one hint. */
function patternHints(edit: FileEdit): Hint[] {
  const patterns = [...(toolchainOf(edit.path)?.hints?.patterns ?? []), ...commonPatterns];
  const hints = patterns.flatMap((pattern) => matches(edit, pattern));
  return [...new Map(hints.map((hint) => [`${hint.line} ${hint.message}`, hint])).values()];
}

function matches(
  { path, added }: FileEdit,
  { code, message, line: pattern, onwards, previous }: Pattern,
): Hint[] {
  return added
    .filter((line) => pattern.test(line.text) && (onwards?.test(line.onwards.join('\n')) ?? true))
    .filter((line) => previous?.test(line.previous) ?? true)
    .map(({ line }) => ({ code, path, line, message }));
}

/** Editing or moving a line that was already silenced silences nothing new. */
function newSuppressions(edit: FileEdit, all: FileEdit[]): Hint[] {
  const line = toolchainOf(edit.path)?.hints?.suppression;
  if (!line) return [];
  const count = (lines: string[]): number => lines.filter((text) => line.test(text)).length;
  const gained = all.reduce(
    (sum, { added, removed }) => sum + count(added.map(({ text }) => text)) - count(removed),
    0,
  );
  return gained > 0
    ? matches(edit, {
        code: 'suppressed_diagnostic',
        message: 'This silences a lint or type error instead of fixing it.',
        line,
      })
    : [];
}

async function specialCaseHints(request: ChangeRequest, split: Split, edits: FileEdit[]): Promise<Hint[]> {
  if (edits.length === 0) return [];
  const { trees, base, snapshot, rules } = request;
  const setUp = new Set(split.setup_paths);
  const files = (await trees.list(snapshot)).filter(
    (path) =>
      setUp.has(path) || (mayServeTests(path, rules) && /^(test|support)$/.test(classify(path, rules))),
  );
  const tests = [];
  for (const path of byRelevance(files, split.setup_paths, edits).slice(0, mostTestFiles)) {
    // In the tree with the base's code, a source file with tests does not match its own new lines.
    tests.push(readTestValues(path, (await trees.read(split.new_tests_tree, path)) ?? ''));
  }
  const hints: Hint[] = [];
  for (const edit of edits)
    hints.push(...findSpecialCases(edit, (await trees.read(base, edit.path)) ?? '', tests));
  return hints;
}
