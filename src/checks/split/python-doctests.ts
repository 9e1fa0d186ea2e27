import { divideBySpans, insertion, removal, replaceSpans, type Divider, type Span } from './divider';

interface Docstring extends Span {
  /** The dotted name of its function or class; "" for the module. */
  owner: string;
  indent: string;
  /** Empty when the owner has no docstring. */
  text: string;
}

const quoted = String.raw`[rRuU]?(?:"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?''')`;
const header = String.raw`^([ \t]*)(?:async )?(?:def|class) (\w+)(?:(?!\n[ \t]*(?:def|class) )[^])*?:[ \t]*(?:#.*)?\r?\n`;
/** The body's first line is only looked at, since it may be a definition itself. */
const definition = String.raw`${header}(?:[ \t]*(?:#.*)?\r?\n)*(?=([ \t]*)(${quoted})?)`;

function docstringsOf(source: string): Docstring[] {
  const [opening = '', text = ''] =
    new RegExp(String.raw`^(?:[ \t]*(?:#.*)?\r?\n)*(${quoted})?`).exec(source) ?? [];
  const found = [{ owner: '', indent: '', text, start: opening.length - text.length, end: opening.length }];
  const scopes: { depth: number; name: string }[] = [];
  for (const match of source.matchAll(new RegExp(`${definition}|${quoted}`, 'gm'))) {
    const [whole, outer = '', name, indent = '', docstring = ''] = match;
    if (name === undefined) continue;
    while ((scopes.at(-1)?.depth ?? -1) >= outer.length) scopes.pop();
    scopes.push({ depth: outer.length, name });
    const end = match.index + whole.length + indent.length + docstring.length;
    found.push({
      owner: scopes.map((scope) => scope.name).join('.'),
      indent,
      text: docstring,
      start: end - docstring.length,
      end,
    });
  }
  return found;
}

const hasExample = ({ text }: Docstring): boolean => text.includes('>>>');

/** For projects that collect doctests: docstrings with examples are test set-up. */
export const doctestDivider: Divider = {
  divide(source) {
    const examples = docstringsOf(source).filter(hasExample);
    const setup = examples.flatMap(({ owner, text }) => [
      owner,
      ...(text.match(/>>>.*(?:\n.*\S.*)*/g) ?? []),
    ]);
    return { code: divideBySpans(source, examples).code, setup: setup.join('\n') };
  },

  graft(code, setup) {
    const own = docstringsOf(code);
    const incoming = docstringsOf(setup).filter(hasExample);
    const changes = own.flatMap((docstring) => {
      const at = incoming.findIndex(({ owner }) => owner === docstring.owner);
      const [twin] = at < 0 ? [] : incoming.splice(at, 1);
      if (twin)
        return [
          { ...docstring, text: docstring.text === '' ? `${twin.text}\n${docstring.indent}` : twin.text },
        ];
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
