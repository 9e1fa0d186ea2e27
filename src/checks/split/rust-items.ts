import { blank, closingBracket, type Span } from './divider';

export interface RustItem extends Span {
  /** The headers of the blocks around it, such as "impl Stack"; "" at the top of the file. */
  container: string;
  /** Its keyword and name, such as "fn push"; "crate" for the `//!` comment. */
  key: string;
  /** Compiled only for tests. */
  test: boolean;
  /** Its doc comments, where they hold an example. */
  examples: Span[];
  /** For a module, trait or impl: where its closing brace is. */
  close: number | null;
}

const literal =
  /\/\/.*|\/\*|\b[bc]?r(#*)"[^]*?"\1|"(?:\\[^]|[^"\\])*"|'(?:\\(?:u\{\w+\}|x\w\w|.)|[^'\\\n])'/gu;
const testAttribute =
  /#\[\s*(?:cfg\(\s*(?:test\s*\)|all\((?:[^()]*,)?\s*test\s*[,)])|(?:\w+::)*(?:test|rstest|test_case|quickcheck)\b)/;

function mask(text: string): string {
  let masked = '';
  literal.lastIndex = 0;
  for (let match; (match = literal.exec(text));) {
    // Block comments nest.
    for (let depth = match[0] === '/*' ? 1 : 0; depth > 0 && literal.lastIndex < text.length;) {
      const step = text.startsWith('/*', literal.lastIndex)
        ? 1
        : text.startsWith('*/', literal.lastIndex)
          ? -1
          : 0;
      depth += step;
      literal.lastIndex += step === 0 ? 1 : 2;
    }
    masked += text.slice(masked.length, match.index) + blank(text.slice(match.index, literal.lastIndex));
  }
  return masked + text.slice(masked.length);
}

function examplesIn(text: string, { start, end }: Span, comments: RegExp): Span[] {
  const found = [...text.slice(start, end).matchAll(comments)];
  if (!found.some(([comment]) => /```|~~~/.test(comment))) return [];
  return found.map(({ 0: comment, index }) => ({
    start: start + index,
    end: start + index + comment.length,
  }));
}

/** The items of a file, with those inside modules, traits and impls. Bodies of functions are not entered. */
export function rustItems(text: string): RustItem[] {
  const masked = mask(text);
  const items: RustItem[] = [];

  function skip(from: number, pattern: RegExp): number {
    pattern.lastIndex = from;
    const match = pattern.exec(masked);
    if (!match) return from;
    return match[0].endsWith('[')
      ? skip(closingBracket(masked, pattern.lastIndex - 1), pattern)
      : pattern.lastIndex;
  }

  function readBlock(from: number, to: number, container: string): void {
    // Inner attributes and `//!` comments belong to the block, not to its first item.
    const preamble = /(?:\s*\/\/(?!\/).*|\s*\/\*![^]*?\*\/|\s*#!\[[^\]]*])*/y;
    preamble.lastIndex = from;
    let start = from + (preamble.exec(text)?.[0].length ?? 0);
    const examples = examplesIn(text, { start: from, end: start }, /^[ \t]*\/\/!.*\n?|\/\*![^]*?\*\//gm);
    items.push({ start: from, end: from, container, key: 'crate', test: false, examples, close: null });

    for (let head; (head = skip(skip(start, /\s*#!?\[/y), /\s*/y)) < to;) {
      let stop = head;
      while (stop < to && !';{'.includes(masked.charAt(stop))) {
        stop = '(['.includes(masked.charAt(stop)) ? closingBracket(masked, stop) : stop + 1;
      }
      const header = masked
        .slice(head, stop)
        .replace(/^pub(\(.*?\))?/, '')
        .replace(/\s+/g, ' ')
        .trim();
      const braced = masked.charAt(stop) === '{';
      let end = braced ? closingBracket(masked, stop) : Math.min(stop + 1, to);
      // These go on to a semicolon, whatever braces they hold.
      while (
        braced &&
        /^(use|static|const(?! (unsafe )?fn)|type) /.test(header) &&
        end < to &&
        masked.charAt(end - 1) !== ';'
      ) {
        end = '([{'.includes(masked.charAt(end)) ? closingBracket(masked, end) : end + 1;
      }
      const holdsItems = braced && /^(unsafe )?(mod|impl|trait)\b/.test(header);
      const test =
        testAttribute.test(masked.slice(start, head)) ||
        (/^mod tests?$/.test(header) && testAttribute.test(masked.slice(head, end)));
      const key = /^(?:unsafe )?impl\b/.test(header)
        ? header
        : (/\bfn \w+/.exec(header) ??
            /\b(?:struct|enum|union|trait|mod|type|const|static|macro_rules!) \w+/.exec(header))?.[0];
      const outer = examplesIn(text, { start, end: head }, /^[ \t]*\/\/\/.*\n?|\/\*\*[^]*?\*\//gm);
      items.push({
        start,
        end,
        container,
        key: key ?? header,
        test,
        examples: test ? [] : outer,
        close: holdsItems ? end - 1 : null,
      });
      if (holdsItems && !test) readBlock(stop + 1, end - 1, `${container}/${key ?? header}`);
      start = end;
    }
  }

  readBlock(0, text.length, '');
  return items;
}
