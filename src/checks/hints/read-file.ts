import { findAnswers, type Answer } from './answers';
import { literalsIn } from './literals';
import type { Reading } from './reading';
import type { Sign } from '../../toolchains/hint-rules';
import { findUnfinished } from './unfinished';
import { findOwnSubjects, findVacuousTests } from './vacuous';
import { isDescription, stringTypes } from '../../toolchains/shapes';
import { outlineOf, toolchainOf } from '../../toolchains/source';
import { nodesOf, spanOf, withTree } from '../../toolchains/syntax';
import type { FileEdit } from './added-lines';
import { findPatterns, guessLayout, type Layout } from './line-patterns';

export interface ChangedFile extends FileEdit {
  before: string;
  text: string;
}

export interface SourceFacts {
  signs: Sign[];
  answers: Answer[][];
  /** What the added lines import, or could spell as a path. */
  mentions: { line: number; path: string }[];
}

/** Null where no parser reads the file. */
async function parsed<T>(file: ChangedFile, read: (reading: Reading) => T): Promise<T | null> {
  const { syntax, hints: rules = {} } = toolchainOf(file.path) ?? {};
  const grammar = syntax?.grammar(file.path);
  if (!syntax || !grammar || file.added.length === 0) return null;
  const added = new Set(file.added.map(({ line }) => line));
  return withTree(grammar, file.text, (root) => read({ ...file, root, syntax, rules, added }));
}

function layoutOf({ root }: Reading): Layout {
  const descriptions = nodesOf(root, 'expression_statement').filter(isDescription);
  return {
    comments: [...nodesOf(root, 'comment', 'line_comment', 'block_comment'), ...descriptions].map(spanOf),
    strings: nodesOf(root, ...stringTypes).map(spanOf),
  };
}

function mentionsIn(file: ChangedFile, { comments }: Layout, imports: string[]): SourceFacts['mentions'] {
  const remarks = comments.map(({ start, end }) => file.text.slice(start, end));
  return file.added
    .filter(({ text }) => /test|spec|fixture|snap|golden/i.test(text) && text.length < 500)
    .filter(({ text }) => !remarks.some((remark) => remark.includes(text)))
    .flatMap(({ line, text }) => {
      const imported = imports.filter((name) => /^[\w.]+$/.test(name) && text.includes(name));
      const paths = [
        literalsIn(text).join('/'),
        ...literalsIn(text),
        ...imported.map((name) => name.replaceAll('.', '/')),
      ];
      return paths.map((path) => ({ line, path }));
    });
}

export async function readSource(file: ChangedFile): Promise<SourceFacts> {
  const found = await parsed(file, (reading) => ({
    layout: layoutOf(reading),
    signs: findUnfinished(reading),
    answers: findAnswers(reading),
    imports: reading.syntax.imports(reading.root),
  }));
  const { layout = guessLayout(file.text), signs = [], answers = [], imports = [] } = found ?? {};
  const patterns = findPatterns(file, file.text, layout, toolchainOf(file.path)?.hints ?? {});
  return { signs: [...patterns, ...signs], answers, mentions: mentionsIn(file, layout, imports) };
}

/** The values that a file's own tests use were not the program's before the change. */
export async function withoutTests(path: string, text: string): Promise<string> {
  const { tests = [] } = (await outlineOf(path, text)) ?? {};
  return tests.reduce(
    (rest, { start, end }) => rest.slice(0, start) + ' '.repeat(end - start) + rest.slice(end),
    text,
  );
}

export interface TestFacts {
  signs: Sign[];
  subjects: ReturnType<typeof findOwnSubjects>;
  imports: string[];
}

export const readTests = (file: ChangedFile): Promise<TestFacts | null> =>
  parsed(file, (reading) => ({
    signs: findVacuousTests(reading),
    subjects: findOwnSubjects(reading),
    imports: reading.syntax.imports(reading.root),
  }));
