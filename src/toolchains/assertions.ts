// What assertion libraries have in common: how an assertion begins, its words, and how a failure shows a value.
import type { Span } from './divider';
import { childrenOf, field, nodesOf, spanOf, type Node } from './syntax';

export interface Assertion extends Span {
  /** What is compared, without the message for a failure where the grammar tells it apart. */
  claim: Span;
  /** It states when the test fails, as in `if got != want { fail }`. */
  inverted: boolean;
}

const calls = [
  'call',
  'call_expression',
  'method_invocation',
  'macro_invocation',
  'invocation_expression',
  'member_call_expression',
  'scoped_call_expression',
  'function_call_expression',
];
const opens =
  /^((\$?this|self|static|chai|pytest|np\.testing|Assertions?)(\.|->|::))?(_?assert|Assert|expect\b|expect[A-Z_]|refute|require\.[A-Z]|raises\b|warns\b|verify\b|should\b|(debug|prop)_assert|ASSERT|EXPECT_|REQUIRE|CHECK|TEST_ASSERT|BOOST_(CHECK|TEST|REQUIRE))/;
/** The assertions of libraries that hand each test an object. */
const ofTestObject =
  /^(t|st|tap|is)\.(assert\.\w+|ok|notOk|true|false|truthy|falsy|is|not\w*|\w*[eE]quals?|\w*[sS]ame|like|match|regex|has\w*|type|\w*[tT]hrows?\w*|rejects|error|snapshot)\(/;
const fails = /^(\w+\.(Error|Errorf|Fatal|Fatalf|Fail|FailNow|fail)|fail|panic!)\(/;

export function findAssertions(root: Node): Assertion[] {
  const found: Assertion[] = [];
  for (const node of nodesOf(root, 'assert_statement', 'if_statement', 'member_expression', ...calls)) {
    const assertion = assertionAt(node);
    const last = found.at(-1);
    // The links of a chain all begin where the whole does.
    if (assertion && assertion.start !== last?.start) found.push(assertion);
  }
  return found;
}

function assertionAt(node: Node): Assertion | null {
  const whole = spanOf(node);
  if (node.type === 'assert_statement')
    return { ...whole, claim: spanOf(childrenOf(node)[0] ?? node), inverted: false };
  if (node.type === 'if_statement') {
    const [condition, body] = [field(node, 'condition'), field(node, 'consequence')];
    const statements = childrenOf(body).flatMap((each) =>
      each.type.endsWith('_list') ? childrenOf(each) : each,
    );
    if (!condition || !body || !statements.some(({ text }) => fails.test(text))) return null;
    // An `else` may go on to check more.
    return { start: whole.start, end: body.endIndex, claim: spanOf(condition), inverted: true };
  }
  const head = node.text.slice(0, 80).replace(/\s+/g, '');
  const isChainEnd = node.type !== 'member_expression' || node.parent?.type === 'expression_statement';
  const isOfValue = /^(must|wont)_|^should(_not)?$/.test(field(node, 'method')?.text ?? '');
  return isChainEnd && (opens.test(head) || ofTestObject.test(head) || isOfValue)
    ? { ...whole, claim: whole, inverted: false }
    : null;
}

/** Words by which an assertion holds a value to exactly one other. */
export const exactWord = /^(={2,3}|is|toBe|be|eq|eql|assertIs)$|equal|same|_eq$|snapshot/i;
/** Words by which it lets many values through. */
export const looseWord =
  /^(!==?|[<>]=?|in|or|\|\||typeof|isinstance|instanceof|any|ANY|anything|approx|ne)$|not(?!hing|es?$|if|ic)|_ne$|defined|truthy|contain|include|match(?!.*snapshot)|instance|greater|less|close|almost|within|between|_operator$|delta|assertIn$|like$/i;
export const negatingWord = /^(!|not)$|not(?!hing|es?$|if|ic)|false|falsy|refute|_ne$|^!==?$/i;
/** Words that take one value, so that a second is a message. */
export const unaryWord = /^assert$|(ok|true|false|truthy|falsy|nil|null|none|empty|error)$/i;
export const throwingWord = /throw|raises|reject|panic/i;
export const skippingWord =
  /^(skip(If|Unless|Test|if|f|Now)?|Skip(f|Now)?|x(it|test|describe|fail)|todo|ignore|Ignore|Disabled|expectedFailure|pending|markTest(Skipped|Incomplete))$/;

/** Each finds the two sides of a failed comparison, or the value that the code gave. */
const sides = [
  /^\s*Received(?: \w+)?: +(.+)$/m,
  /^\s*(?:[aA]ctual|found) *: +([^|>\s].*)$/m,
  /^\s*left: (.+)\n\s*right: (.+)$/m,
  /[eE]xpected:? ?<(.*)> but was:? ?<(.*)>/,
  /expected (.+) to (?:\w+ )*(?:equal|be) (.+?)(?: \/\/.*)?$/m,
  /\bassert (.+) == (.+)$/m,
  /\basserting that (.+) (?:is identical to|matches expected) (.+)\.$/m,
  /^(?:\w*Error: )?(.+) !==? (.+)$/m,
  /(?:\bgot:?|\) =) (.+?)[,;]? (?:want|expected)/,
  /\b[gG]ot:? +(.+)$/m,
];

/** What a failure's message says that the code gave, where it fits on a line. */
export function givenIn(message: string, expected: string): string | null {
  const bare = (text: string): string => text.trim().replace(/^["'`]|["'`]$/g, '');
  for (const pattern of sides) {
    const values = pattern.exec(message)?.slice(1) ?? [];
    const others = values.filter((value) => bare(value) !== bare(expected));
    const [only] = others;
    if (only !== undefined && others.length === 1 && !/[[{(]$/.test(only)) return only.trim();
  }
  return null;
}
