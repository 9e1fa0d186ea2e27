import { posix } from 'node:path';
import type { TestCase } from '../../core/gate/check-run';
import {
  divideBySpans,
  insertion,
  removal,
  replaceSpans,
  type Divider,
  type Replacement,
  type Span,
} from '../divider';
import type { InlineTests } from '../toolchain';
import { possibleSources, rustItems, type RustItem } from './items';

const testSpans = (items: RustItem[]): Span[] =>
  items.flatMap((item) => (item.test ? [item] : item.examples));

/** Test items and doc comments with examples are test set-up; the rest of a Rust file is code. */
const divider: Divider = {
  async divide(text) {
    const items = await rustItems(text);
    const { code } = divideBySpans(text, testSpans(items));
    const parts = items.map((item) => {
      const whole = testSpans([item])
        .map(({ start, end }) => text.slice(start, end))
        .join('');
      // Rewording the prose around an example changes no test.
      return item.test ? whole.trim() : (whole.match(/(```|~~~)[^]*?\1/g) ?? []).join('\n');
    });
    return { code, setup: parts.filter(Boolean).join('\n') };
  },

  async graft(code, setup) {
    const own = await rustItems(code);
    const endOf = (container: string): number | null =>
      container === ''
        ? code.length
        : (own.find((item) => !item.test && `${item.container}/${item.key}` === container)?.close ?? null);

    const added = (await rustItems(setup)).flatMap((item): Replacement[] => {
      const text = testSpans([item])
        .map(({ start, end }) => setup.slice(start, end))
        .join('');
      if (text === '') return [];
      const end = endOf(item.container);
      const namesake = own.find(({ container, key }) => container === item.container && key === item.key);
      // A macro can be used only below its definition, in other files too.
      if (item.test && namesake && item.key.startsWith('macro_rules!'))
        return [insertion(namesake.start, `${text}\n`)];
      if (item.test)
        return [insertion(end ?? code.length, end === null ? reopened(item, text) : `\n${text}\n`)];
      const twin = own.find(
        ({ container, key, test }) => !test && container === item.container && key === item.key,
      );
      if (twin) return [insertion(twin.examples[0]?.start ?? twin.start, `\n${text}\n`)];
      return [
        insertion(
          end ?? code.length,
          standIn(item, text, end !== null && /\/(unsafe )?impl[^/]*$/.test(item.container)),
        ),
      ];
    });
    // A crate may refuse to compile an item that has lost its documentation.
    const emptied = (span: Span): Replacement => ({
      ...span,
      text: `${code[span.start + 2] === '!' ? '//!' : '///'} Left out.\n`,
    });
    const taken = own.flatMap((item) => (item.test ? [removal(item)] : item.examples.map(emptied)));
    return replaceSpans(code, [...taken, ...added]);
  },
};

/** A test whose block the other side lacks brings the block along. */
function reopened({ container }: RustItem, text: string): string {
  const header = container.slice(container.lastIndexOf('/') + 1);
  return `\n#[cfg(test)]\n${header} {\n${header.startsWith('mod ') ? 'use super::*;\n' : ''}${text}\n}\n`;
}

/** An example of something that the other side lacks must still run, and fail: it gets an item of that name. */
function standIn({ key }: RustItem, comment: string, inImpl: boolean): string {
  const [keyword = '', name = 'example'] = /^\S+ \w+$/.test(key) ? key.split(' ') : [];
  // The name must not clash with a re-export of the real item, so it goes in the other namespace.
  const item = !inImpl && /^(fn|const|static|)$/.test(keyword) ? `mod ${name} {}` : `const ${name}: () = ();`;
  return `\n${comment.replaceAll('//!', '///')}\n#[cfg(doctest)]\n${item}\n`;
}

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

/** The tests that are neither in a test item nor in an example, such as those of another file's macro. */
async function unexplained(text: string, tests: TestCase[]): Promise<TestCase[]> {
  const items = await rustItems(text);
  const words = new Set(
    items.flatMap(({ test, start, end }) => (test ? (text.slice(start, end).match(/\w+/g) ?? []) : [])),
  );
  const modules = new Set(
    items.flatMap(({ test, key }) => (test && key.startsWith('mod ') ? [key.slice(4)] : [])),
  );
  const lines = new Set(
    items
      .flatMap(({ examples }) => examples)
      .flatMap(({ start, end }) => {
        const first = lineAt(text, start);
        return text
          .slice(start, end)
          .split('\n')
          .map((_, at) => first + at);
      }),
  );
  return tests.filter(({ id, line }) => {
    if (line !== undefined) return !lines.has(line);
    const names = id.slice(id.lastIndexOf(' > ') + 3).split('::');
    return !names.some((name) => modules.has(name)) && !words.has(names.at(-1) ?? '');
  });
}

export const inlineTests: InlineTests = {
  marks: [String.raw`#\[([a-z_]+::)?test`, '//[/!] *```'],
  areCollected: () => true,
  dividerFor: (path) => (path.endsWith('.rs') ? divider : null),
  inclusionOf: (path, text) =>
    /```|~~~/.test(text)
      ? String.raw`(doc *= *include_str|doctest|doc_comment)!.*[/"]${posix.basename(path).replaceAll('.', '[.]')}"`
      : null,
  async missesEdit({ before, after }, tests) {
    const unseen = await unexplained(before, tests);
    if (unseen.length === 0) return false;
    const kept = new Set((await possibleSources(after)).map(({ text }) => text));
    const { code } = await divider.divide(before);
    const edited = (await possibleSources(before)).filter(
      ({ text, kind }) =>
        !kept.has(text) && (kind === 'description' || code.includes(text.split('\n', 1)[0]?.trim() ?? '')),
    );
    return edited.some(({ text, kind, first, last }) =>
      unseen.some(({ line }) => {
        if (line === undefined) return kind === 'macro';
        const mayHoldExample = /```|~~~|^\s*\/\/[/!] {5}/m.test(text);
        return kind === 'macro'
          ? mayHoldExample || /\bdoc\b/.test(text)
          : mayHoldExample && first <= line && line <= last;
      }),
    );
  },
};
