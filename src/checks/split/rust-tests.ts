import {
  divideBySpans,
  insertion,
  removal,
  replaceSpans,
  type Divider,
  type Replacement,
  type Span,
} from './divider';
import { rustItems, type RustItem } from './rust-items';

const testSpans = (items: RustItem[]): Span[] =>
  items.flatMap((item) => (item.test ? [item] : item.examples));

/** Test items and doc comments with examples are test set-up; the rest of a Rust file is code. */
export const rustDivider: Divider = {
  divide(text) {
    const items = rustItems(text);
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

  graft(code, setup) {
    const own = rustItems(code);
    const endOf = (container: string): number | null =>
      container === ''
        ? code.length
        : (own.find((item) => !item.test && `${item.container}/${item.key}` === container)?.close ?? null);

    const added = rustItems(setup).flatMap((item): Replacement[] => {
      const text = testSpans([item])
        .map(({ start, end }) => setup.slice(start, end))
        .join('');
      if (text === '') return [];
      const end = endOf(item.container);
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
    return replaceSpans(code, [...testSpans(own).map(removal), ...added]);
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
