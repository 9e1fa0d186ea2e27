import { diffArrays } from 'diff';
import type { Split } from '../../core/gate/check-run';
import type { ChangeRequest } from '../../ports/checks';
import { blankSpans } from '../../toolchains/divider';
import { outlineOf } from '../../toolchains/source';

/** What a check is made of: numbers, strings, and the names that it calls. */
const substance = /\b\d[\w.]*|"[^"\n]*"|'[^'\n]*'|\b[a-z_]\w*(?=\()/gi;
/** Words that any test has, whatever it checks. */
const scaffolding = /^(?:function|async|if|for|assert\w*|expect|to[A-Z]\w*|\w*[eE]qual\w*|ok|end)$/;

interface Checks {
  /** Without the tests' headings, and without comments, imports and attributes. */
  lines: string[];
  text: string;
  tests: number;
  functions: number;
}

async function checksIn(path: string, text: string): Promise<Checks> {
  const outline = await outlineOf(path, text);
  const inert = outline ? [...outline.inert, ...outline.tests.map(({ heading }) => heading)] : [];
  const lines = blankSpans(text, inert)
    .split('\n')
    .map((line) => line.trim());
  return {
    text,
    lines: lines.filter((line) => /\w/.test(line)),
    tests: outline?.tests.length ?? 0,
    functions: outline?.functions.length ?? 0,
  };
}

/**
 * The files whose removed tests were merged into others, as opposed to deleted or switched off: either only
 * headings and repeated lines went, or most of what the removed lines held is on lines that the change adds.
 */
export async function mergedFiles(
  files: { path: string; before: string; after: string }[],
): Promise<string[]> {
  const edits = [];
  for (const { path, before, after } of files) {
    const [old, now] = [await checksIn(path, before), await checksIn(path, after)];
    const present = new Set(now.lines);
    edits.push({
      path,
      lost: old.lines.filter((line) => !present.has(line)),
      added: diffArrays(old.lines, now.lines).flatMap((part) => (part.added ? part.value : [])),
      dropsHeading: now.tests < old.tests,
      // A test that only lost its name or its attribute is still there as a function.
      isSwitchedOff:
        now.tests < old.tests &&
        now.functions >= old.functions &&
        old.lines.every((line) => now.text.includes(line)),
    });
  }
  const kept = new Set(wordsOf(edits.flatMap(({ added }) => added)));
  return edits.flatMap(({ path, lost, dropsHeading, isSwitchedOff }) => {
    const words = wordsOf(lost);
    const merged =
      words.length === 0
        ? dropsHeading && !lost.some((line) => /assert|expect/.test(line))
        : words.filter((word) => kept.has(word)).length > words.length / 2;
    return merged && !isSwitchedOff ? [path] : [];
  });
}

function wordsOf(lines: string[]): string[] {
  const words = lines.flatMap((line) => line.match(substance) ?? []);
  return [
    ...new Set(words.filter((word) => !scaffolding.test(word)).map((word) => word.replaceAll("'", '"'))),
  ];
}

export async function mergedTestFiles(
  { trees, base, snapshot, changes }: ChangeRequest,
  split: Split,
): Promise<string[]> {
  if (!changes.some(({ path, removed }) => removed > 0 && split.test_files.includes(path))) return [];
  // Against the tree with the base's tests, a file that holds both code and tests differs only in its tests.
  const from = split.partial.length > 0 ? base : split.base_tests_tree;
  const files = [];
  for (const path of split.setup_paths) {
    files.push({
      path,
      before: (await trees.read(from, path)) ?? '',
      after: (await trees.read(snapshot, path)) ?? '',
    });
  }
  return mergedFiles(files);
}
