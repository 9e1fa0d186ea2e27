import {
  divideBySpans,
  insertion,
  isInside,
  removal,
  replaceSpans,
  type Divider,
  type Span,
} from '../divider';
import { nodesOf, spanOf, withTree, type Node } from '../syntax';
import type { InlineTests } from '../toolchain';
import { docstringOf, firstStatement, grammar, nameOf, syntax } from './syntax';

interface Docstring extends Span {
  /** The dotted name of its function or class; "" for the module. */
  owner: string;
  /** What must follow a docstring that is put here, to keep the next statement in its place. */
  separator: string;
  /** Empty when the owner has no docstring. */
  text: string;
}

const isDefinition = ({ type }: Node): boolean => /^(function|class)_definition$/.test(type);
const dottedName = (node: Node | null): string[] =>
  node === null ? [] : [...dottedName(node.parent), ...(isDefinition(node) ? [nameOf(node)] : [])];

function docstringsIn(root: Node): Docstring[] {
  return [root, ...nodesOf(root, 'function_definition', 'class_definition')].map((owner) => {
    const [docstring, first] = [docstringOf(owner), firstStatement(owner)];
    const start = first?.startIndex ?? 0;
    const { row = 0, column = 0 } = first?.startPosition ?? {};
    const sharesLine = owner !== root && row === owner.startPosition.row;
    const indent = root.text.slice(start - column - root.startIndex, start - root.startIndex);
    return {
      owner: dottedName(owner).join('.'),
      separator: sharesLine ? '; ' : `\n${indent}`,
      text: docstring?.text ?? '',
      start,
      end: docstring?.endIndex ?? start,
    };
  });
}

function docstringsOf(source: string): Promise<Docstring[]> {
  return withTree(grammar, source, (root) => {
    if (root.hasError && source.includes('>>>')) throw new Error('it does not parse');
    return docstringsIn(root);
  });
}

const hasExample = ({ text }: Docstring): boolean => text.includes('>>>');

/** Docstrings with examples are test set-up. */
const divider: Divider = {
  async divide(source) {
    const examples = (await docstringsOf(source)).filter(hasExample);
    const setup = examples.flatMap(({ owner, text }) => [
      owner,
      ...(text.match(/>>>.*(?:\r?\n.*\S.*)*/g) ?? []),
    ]);
    return { code: divideBySpans(source, examples).code, setup: setup.join('\n') };
  },

  async graft(code, setup) {
    const own = await docstringsOf(code);
    const incoming = (await docstringsOf(setup)).filter(hasExample);
    const changes = own.flatMap((docstring) => {
      const at = incoming.findIndex(({ owner }) => owner === docstring.owner);
      const [twin] = at < 0 ? [] : incoming.splice(at, 1);
      if (twin)
        return [{ ...docstring, text: docstring.text === '' ? twin.text + docstring.separator : twin.text }];
      return hasExample(docstring) ? [{ ...removal(docstring), text: '""' }] : [];
    });
    // doctest also runs the strings in __test__, which holds the examples of what this side lacks.
    const orphans = incoming.map(({ owner, text }) => `${JSON.stringify(owner)}: ${text}`).join(', ');
    return replaceSpans(code, [
      ...changes,
      insertion(code.length, orphans === '' ? '' : `\n__test__ = {${orphans}}\n`),
    ]);
  },
};

/** Tests that the divider leaves with the code: functions, and examples in strings that are no docstrings. */
function otherTests(source: string): Promise<string[]> {
  return withTree(grammar, source, (root) => {
    const docstrings = docstringsIn(root);
    const examples = nodesOf(root, 'string').filter(
      (node) =>
        node.text.includes('>>>') && !docstrings.some((docstring) => isInside(spanOf(node), docstring)),
    );
    return [...examples, ...syntax.tests(root).map(({ node }) => node)].map(({ text }) => text);
  });
}

export const doctests: InlineTests = {
  marks: ['>>> '],
  areCollected: (settings) => /--doctest-(modules|plus)|-m doctest\b/.test(settings),
  dividerFor: (path) => (path.endsWith('.py') ? divider : null),
  missesEdit: async ({ before, after }) => (await otherTests(before)).some((test) => !after.includes(test)),
};
