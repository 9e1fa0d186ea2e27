// Neither of Gradle's languages has a grammar in the parser's package.
import { blank, divideBySpans, removal, replaceSpans, type Divider, type Span } from '../divider';

interface Statement extends Span {
  /** The headings of the blocks around it. */
  within: string[];
}

const textOrComment = /\/\/.*|\/\*[^]*?\*\/|"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
const container = /^(allprojects|subprojects|tasks|afterEvaluate|project\(.*\))\s*\{/;
const configuresTests =
  /^(test\s*[.{]|(tasks\.)?(test\b|withType\s*[(<]\s*Test\b|(named|getByName)(<Test>)?\s*\(\s*["']test["'])|tasks\[["']test["']])/;

function statementsIn(masked: string, { start, end }: Span): Span[] {
  const found: Span[] = [];
  let [from, depth] = [start, 0];
  for (let at = start; at <= end; at++) {
    const character = at === end ? '\n' : masked.charAt(at);
    depth += Number('{(['.includes(character)) - Number('})]'.includes(character));
    const goesOn = character === '\n' && /^\s*[.{]/.test(masked.slice(at, Math.min(at + 200, end)));
    if (depth !== 0 || !'\n;'.includes(character) || goesOn) continue;
    const indent = masked.slice(from, at).search(/\S/);
    if (indent >= 0) found.push({ start: from + indent, end: at });
    from = at + 1;
  }
  if (depth !== 0) throw new Error('its brackets do not match');
  return found;
}

function testStatements(text: string): Statement[] {
  const masked = text.replace(textOrComment, (part) =>
    part.startsWith('/') ? blank(part) : part.replace(/[^]/g, '_'),
  );
  const find = (span: Span, within: string[]): Statement[] =>
    statementsIn(masked, span).flatMap((statement) => {
      const source = text.slice(statement.start, statement.end);
      if (configuresTests.test(source)) return { ...statement, within };
      const heading = container.exec(source)?.[0];
      if (heading === undefined) return [];
      const inside = { start: statement.start + heading.length, end: masked.lastIndexOf('}', statement.end) };
      return find(inside, [...within, heading]);
    });
  return find({ start: 0, end: text.length }, []);
}

const wrapped = (text: string, { start, end, within }: Statement): string =>
  [...within, text.slice(start, end), ...within.map(() => '}')].join('\n');

export const gradleDivider: Divider = {
  divide(text) {
    const statements = testStatements(text);
    return {
      code: divideBySpans(text, statements).code,
      setup: statements
        .map((statement) => wrapped(text, statement))
        .join('\n')
        .replaceAll('\r', ''),
    };
  },
  // Gradle lets a script configure a task in as many places as it likes, so the end serves for all.
  graft: (code, setup) =>
    [
      replaceSpans(code, testStatements(code).map(removal)),
      ...testStatements(setup).map((statement) => wrapped(setup, statement)),
      '',
    ].join('\n'),
};
