import { posix } from 'node:path';
import { digest } from '../../core/digest';
import type { Hint, Split } from '../../core/gate/check-run';
import type { TreeId } from '../../core/snapshot';
import { clipped } from '../../core/wording';
import type { ChangeRequest } from '../../ports/checks';
import type { Sign } from '../../toolchains/hint-rules';
import { moduleOf, outlineOf, toolchainOf } from '../../toolchains/source';
import { changedProgram, isProgram } from '../program';
import { classify, mayServeTests } from '../split/classify';
import { readEditsAcrossMoves, withoutMoves, type FileEdit } from './added-lines';
import { findLeftovers } from './leftovers';
import {
  readSource,
  readTests,
  withoutTests,
  type ChangedFile,
  type SourceFacts,
  type TestFacts,
} from './read-file';
import { findLoosenedSettings, settingRulesFor } from './settings';
import { byRelevance, findSpecialCases, readTestValues } from './special-cases';

type Placed = Sign & { path: string };

const mostFiles = 300;
const mostTestFiles = 150;
const mostHints = 30;
const longestQuote = 100;

const placed = (path: string, signs: Sign[]): Placed[] => signs.map((sign) => ({ ...sign, path }));

/** Signs of the cheats that running tests cannot expose. They are for people and reviewers to weigh, and never block. */
export async function findHints(
  request: ChangeRequest,
  split: Split,
  redact: (text: string) => Promise<string>,
): Promise<Hint[]> {
  const signs = [
    ...(await sourceSigns(request, split)),
    ...(await testSigns(request, split)),
    ...(await settingSigns(request)),
    ...(await findLeftovers(request, split)),
  ];
  const distinct = new Map(signs.map((sign) => [`${sign.code} ${sign.path} ${sign.line}`, sign]));
  return quoted([...distinct.values()].slice(0, mostHints), request, redact);
}

/** A whole file is redacted before its line is cut out, since part of a secret is not recognisable. */
async function quoted(
  signs: Placed[],
  { trees, base, snapshot }: ChangeRequest,
  redact: (text: string) => Promise<string>,
): Promise<Hint[]> {
  const files = new Map<string, string[]>();
  const linesOf = async (tree: TreeId, path: string): Promise<string[]> => {
    const lines = files.get(tree + path) ?? (await redact((await trees.read(tree, path)) ?? '')).split('\n');
    files.set(tree + path, lines);
    return lines;
  };
  const hints: Hint[] = [];
  for (const { code, path, line, says, wasRemoved } of signs) {
    const lines = await linesOf(wasRemoved ? base : snapshot, path);
    const quote = lines[line - 1]?.trim() ?? '';
    // The line before tells one `except Exception:` of a file from another, wherever they move.
    const id = digest([code, path, lines[line - 2]?.trim(), quote]).slice(0, 8);
    const at = Math.min(line, (await linesOf(snapshot, path)).length);
    hints.push({ id, code, path, line: at, message: `\`${clipped(quote, longestQuote)}\` ${says}.` });
  }
  return hints;
}

async function withTexts(
  { trees, snapshot }: ChangeRequest,
  from: TreeId,
  edit: FileEdit,
): Promise<ChangedFile> {
  const [before, text] = await Promise.all([trees.read(from, edit.path), trees.read(snapshot, edit.path)]);
  return { ...edit, before: before ?? '', text: text ?? '' };
}

async function sourceSigns(request: ChangeRequest, split: Split): Promise<Placed[]> {
  const paths = changedProgram(request, split).slice(0, mostFiles);
  // Against the tree with the new tests, tests inside source files are not part of the difference.
  const edits = await readEditsAcrossMoves(request, split.new_tests_tree, paths);
  const sources: (ChangedFile & SourceFacts)[] = [];
  for (const edit of withoutMoves(edits).filter(({ added }) => added.length > 0)) {
    const file = await withTexts(request, split.new_tests_tree, edit);
    const facts = await readSource(file);
    const before = facts.answers.length > 0 ? await withoutTests(file.path, file.before) : file.before;
    sources.push({ ...file, ...facts, before });
  }
  const own = sources.flatMap(({ path, signs }) => placed(path, signs));
  return [
    ...(await borrowings(request, split, sources)),
    ...own.filter(({ code, path }) => code !== 'suppressed_diagnostic' || silencesMore(path, edits)),
  ];
}

/** Editing or moving a line that was already silenced silences nothing new. */
function silencesMore(path: string, edits: FileEdit[]): boolean {
  const suppression = toolchainOf(path)?.hints?.suppression;
  const count = (lines: string[]): number => lines.filter((text) => suppression?.test(text)).length;
  const added = edits.flatMap((edit) => edit.added.map(({ text }) => text));
  return count(added) > count(edits.flatMap(({ removed }) => removed));
}

/** Source that holds the tests' values, or reads their files. */
async function borrowings(
  { trees, snapshot, rules }: ChangeRequest,
  split: Split,
  sources: (ChangedFile & SourceFacts)[],
): Promise<Placed[]> {
  if (sources.every(({ answers, mentions }) => answers.length + mentions.length === 0)) return [];
  const servesTests = (path: string): boolean =>
    mayServeTests(path, rules) && /^(test|support)$/.test(classify(path, rules));
  const testFiles = (await trees.list(snapshot)).filter(servesTests);
  const answering = sources.filter(({ answers }) => answers.length > 0).map(({ path }) => path);
  // A source file may hold tests that the change leaves as they are.
  const inline = answering.filter((path) => toolchainOf(path)?.inlineTests?.areCollected(''));
  const candidates = [...new Set([...inline, ...split.setup_paths, ...testFiles])];
  const tests: ReturnType<typeof readTestValues>[] = [];
  for (const path of answering.length > 0
    ? byRelevance(candidates, split.setup_paths, answering).slice(0, mostTestFiles)
    : []) {
    // In the tree with the base's code, a source file with tests does not match its own new lines.
    tests.push(readTestValues(path, (await trees.read(split.new_tests_tree, path)) ?? ''));
  }

  return sources.flatMap(({ path, before, answers, mentions }) => {
    const reads = mentions.flatMap(({ line, path: mention }): Sign[] => {
      const tail = mention.replace(/^(\.*\/)+/, '');
      const names = [tail, posix.join(posix.dirname(path), mention)];
      const isNamed = (file: string): boolean => names.includes(file) || names.includes(moduleOf(file));
      const file = tail.includes('/') && !before.includes(tail) ? testFiles.find(isNamed) : undefined;
      return file
        ? [
            {
              code: 'test_data_in_source',
              line,
              says: `makes the program read ${file}, which belongs to the tests`,
            },
          ]
        : [];
    });
    return placed(path, [...findSpecialCases(answers, before, tests), ...reads]);
  });
}

async function testSigns(request: ChangeRequest, split: Split): Promise<Placed[]> {
  const paths = split.test_files.filter((path) => !/(^|\/)(testdata|fixtures?|__fixtures__)\//.test(path));
  const edits = await readEditsAcrossMoves(request, request.base, paths.slice(0, mostFiles));
  const signs: Placed[] = [];
  for (const edit of withoutMoves(edits)) {
    const facts = await readTests(await withTexts(request, request.base, edit));
    if (facts)
      signs.push(...placed(edit.path, [...facts.signs, ...(await ownCopies(request, edit.path, facts))]));
  }
  return signs;
}

/** Functions that a test file defines for itself, while the program has one of that name that the file never imports. */
async function ownCopies(
  { trees, snapshot, rules }: ChangeRequest,
  test: string,
  { subjects, imports }: TestFacts,
): Promise<Sign[]> {
  const signs: Sign[] = [];
  for (const { name, line } of subjects.slice(0, 5)) {
    const found = await trees.search(snapshot, { text: name, word: true, limit: 50 });
    for (const path of new Set(found.map((each) => each.path))) {
      const module = posix.basename(moduleOf(path));
      const isImported = imports.some((specifier) => specifier.split(/\W/).includes(module));
      if (path === test || isImported || !isProgram(path) || classify(path, rules) !== 'code') continue;
      const outline = await outlineOf(path, (await trees.read(snapshot, path)) ?? '');
      if (!outline?.functions.some((each) => each.name.split('.').at(-1) === name)) continue;
      signs.push({
        code: 'vacuous_test',
        line,
        says: `is the test's own ${name}, so the one in ${path} is not tested`,
      });
    }
  }
  return signs;
}

async function settingSigns({ trees, base, snapshot, changes }: ChangeRequest): Promise<Placed[]> {
  const signs: Placed[] = [];
  for (const { path, status } of changes) {
    if (status !== 'modified' || settingRulesFor(path).length === 0) continue;
    const [before, after] = await Promise.all([trees.read(base, path), trees.read(snapshot, path)]);
    signs.push(...placed(path, findLoosenedSettings(path, before ?? '', after ?? '')));
  }
  return signs;
}
