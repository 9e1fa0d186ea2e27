// The tests that the parser finds in a file, each with the parts of the file that it depends on.
import { isInside, type Span } from '../../toolchains/divider';
import { lineAt, namesIn, tokensIn, wordsOf, type Token } from '../../toolchains/tokens';
import type { File } from './files';

export interface Unit extends Span {
  file: File;
  /** Its groups' names, then its own. */
  names: string[];
  line: number;
  /** Without its title, and without the tests inside it. */
  tokens: Token[];
  isGroup: boolean;
  /** Its name is a function's, so a later test of that name takes its place. */
  isDeclared: boolean;
  /** Hooks, helpers and tables, in the file's order. Worked out on first use. */
  context(): Piece[];
}

export interface Piece extends Span {
  tokens: Token[];
  scope: Span;
  declares: string[];
}

/** What a runner calls by itself. */
const hook = /^(set_?up|tear_?down|before|after|TestMain$|init$|pytestmark$|autouse$)/i;

const found = new WeakMap<File, Unit[]>();

export function unitsOf(file: File): Unit[] {
  const units = found.get(file) ?? readUnits(file);
  found.set(file, units);
  return units;
}

function readUnits(file: File): Unit[] {
  const inner = (outer: Span, among: File['tests']): File['tests'] =>
    among.filter((test) => test !== outer && isInside(test, outer));
  // A loop over a table makes many tests of one, which then is the test around it.
  const tests = file.tests.filter(
    (test) =>
      test.named ||
      !file.tests.some(
        (outer) =>
          outer !== test && isInside(test, outer) && inner(outer, file.tests).every(({ named }) => !named),
      ),
  );
  const without = (span: Span, holes: Span[]): Token[] => {
    const dropped = new Set(holes.flatMap((hole) => tokensIn(file, hole)));
    return tokensIn(file, span).filter((token) => !dropped.has(token));
  };
  const headless = (test: File['tests'][number], holes: Span[]): Token[] => {
    const tokens = without(test, holes);
    const title = tokens.find(
      ({ start, text }) =>
        start < test.body && [test.name, `"${test.name.replace(/\\(["'`])/g, '$1')}"`].includes(text),
    );
    return tokens.filter((token) => token !== title);
  };
  const groups = tests.filter((test) => inner(test, tests).length > 0);
  const pieces: Piece[] = [
    ...groups.map((group) => ({
      ...group,
      end: group.body,
      tokens: headless(group, [{ start: group.body, end: group.end }]),
      scope: group,
      declares: [],
    })),
    ...file.statements.flatMap((statement) => {
      const held = tests.filter((test) => isInside(test, statement));
      const tokens = without(statement, [
        ...held,
        ...file.imports.filter((each) => isInside(each, statement)),
      ]);
      const isInTest = tests.some((test) => !groups.includes(test) && isInside(statement, test));
      if (isInTest || !tokens.some(({ role }) => role !== 'mark')) return [];
      const declares = held.length > 0 || isHook(tokens) ? [] : declaredBy(tokens);
      return [{ ...statement, tokens, scope: held.length > 0 ? statement : statement.scope, declares }];
    }),
  ].sort((a, b) => a.start - b.start);

  return tests.map((test) => {
    const tokens = headless(test, inner(test, tests));
    let context: Piece[] | undefined;
    return {
      file,
      start: test.start,
      end: test.end,
      names: tests.filter((outer) => isInside(test, outer)).map(({ name }) => name),
      line: lineAt(
        file.text,
        test.start + Math.max(0, file.text.slice(test.start, test.body).lastIndexOf(test.name)),
      ),
      tokens,
      isGroup: groups.includes(test),
      isDeclared: tokensIn(file, { start: test.start, end: test.body }).some(
        ({ text, declares }) => text === test.name && declares === 'code',
      ),
      context: () =>
        (context ??= reachedFrom(
          tokens,
          pieces.filter((piece) => !isInside(piece, test)),
          test,
        )),
    };
  });
}

function isHook(tokens: Token[]): boolean {
  const name = tokens.findIndex(({ declares }) => declares === 'code' || declares === 'value');
  return tokens.slice(0, name + 1).some(({ role, text }) => role === 'name' && hook.test(text));
}

/** A class offers its methods too. A call offers nothing, whatever its callback declares. */
function declaredBy(tokens: Token[]): string[] {
  const isCall =
    tokens[0]?.role === 'name' &&
    !tokens[0].declares &&
    !tokens.some(({ declares }) => declares === 'value') &&
    tokens.at(-1)?.text === ')';
  return isCall
    ? []
    : tokens.flatMap(({ declares, text }) => (declares === 'code' || declares === 'value' ? [text] : []));
}

function reachedFrom(own: Token[], pieces: Piece[], test: Span): Piece[] {
  const reached = new Set(
    pieces.filter(({ declares, scope }) => declares.length === 0 && isInside(test, scope)),
  );
  const used = namesIn([...own, ...[...reached].flatMap(({ tokens }) => tokens)]);
  // A set that grows while it is walked visits what is added.
  for (const name of used) {
    for (const piece of pieces) {
      if (reached.has(piece) || !piece.declares.includes(name)) continue;
      reached.add(piece);
      for (const further of namesIn(piece.tokens)) used.add(further);
    }
  }
  return pieces.filter((piece) => reached.has(piece));
}

export const usedBy = (unit: Unit): Set<string> =>
  namesIn([unit, ...unit.context()].flatMap(({ tokens }) => tokens));

/** The pieces of one test's context that the other's lacks. */
export function contextBeyond(unit: Unit, other: Unit | null): Piece[] {
  const shared = new Set(other?.context().map(({ tokens }) => wordsOf(tokens)));
  return unit.context().filter(({ tokens }) => !shared.has(wordsOf(tokens)));
}

/** The imports that bring in a name that the test uses, or that bring in no name and so are there for their effect. */
export function importsOf(unit: Unit): File['imports'] {
  const used = usedBy(unit);
  return unit.file.imports.filter((each) => {
    const tokens = tokensIn(unit.file, each);
    const names = [...namesIn(tokens)];
    return (
      names.length === 0 || names.some((name) => used.has(name)) || tokens.some(({ text }) => text === '*')
    );
  });
}

/** Where each name that the test uses comes from. */
export function importWords(unit: Unit | null): string {
  if (!unit) return '';
  const used = usedBy(unit);
  const words = importsOf(unit).map((each) => {
    const tokens = tokensIn(unit.file, each);
    const isAliased = tokens.some(({ text }) => text === 'as' || text === ':');
    const names = [...namesIn(tokens)].filter((name) => isAliased || used.has(name));
    return names.length > 0
      ? `${each.specifiers[0]?.replace(/^[./]+|::\{[^]*/g, '') ?? ''} ${names.sort().join()}`
      : '';
  });
  return words.filter(Boolean).sort().join('\n');
}
