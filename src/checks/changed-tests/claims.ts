// An assertion taken apart: the words that say how it compares, and the things that it compares.
import {
  exactWord,
  looseWord,
  negatingWord,
  throwingWord,
  unaryWord,
  type Assertion,
} from '../../toolchains/assertions';
import { tokensIn, wordsOf, type Token } from '../../toolchains/tokens';
import type { File } from './files';

export interface Claim extends Assertion {
  file: File;
  /** Equal for assertions that differ only in layout. */
  key: string;
  words: string[];
  /** The library's own names in it, such as `equal`. */
  verbs: Token[];
  operands: Token[][];
  /** Which of the operands the others are held against. */
  expected: Token[] | null;
  /** What a failure would print, which checks nothing. */
  message: Token[];
}

const comparison = /^([=!]==?|[<>]=?|is|in|not|not in|is not|or|and|\|\||&&|instanceof|!)$/;
const opposites: Record<string, string> = {
  '!=': '==',
  '!==': '===',
  '==': '!=',
  '===': '!==',
  '&&': '||',
  '||': '&&',
  '!': '',
};

export function claimOf(file: File, assertion: Assertion): Claim {
  const tokens = tokensIn(file, assertion.claim);
  const isCall = assertion.claim.start === assertion.start;
  const [words, operands]: [string[], Token[][]] = [[], [[]]];
  const verbs: Token[] = [];
  let depth = isCall ? 0 : 1;
  for (const token of tokens) {
    const { text, role } = token;
    if (role === 'mark' && /^[)\]}]$/.test(text)) depth--;
    const isWord = depth === 0 ? role === 'name' : depth === 1 && role === 'mark' && comparison.test(text);
    if (isWord && depth === 0) verbs.push(token);
    if (isWord) words.push(...(assertion.inverted ? (opposites[text] ?? text) : text).split(' '));
    if (isWord || depth === 0 || (depth === 1 && text === ',')) operands.push([]);
    else operands.at(-1)?.push(token);
    if (role === 'mark' && /^([([{]|\$\{)$/.test(text)) depth++;
  }
  // Some libraries take the test's own object first.
  const all = operands.filter((operand) => operand.length > 0 && wordsOf(operand) !== 't');
  const given = all.slice(0, messageAmong(all, words));
  const message = all[given.length]?.[0];
  const said = message ? tokens.slice(tokens.indexOf(message) - 1, -1) : [];
  const [first, second] = given;
  const isTurned = first && second && isStated(first) && !isStated(second);
  const compares = words.some(
    (word) =>
      exactWord.test(word) || looseWord.test(word) || throwingWord.test(word) || /^to[A-Z]/.test(word),
  );
  const expected = !compares
    ? null
    : isTurned
      ? first
      : (second ?? (words.some((word) => throwingWord.test(word)) ? (first ?? null) : null));
  return {
    ...assertion,
    file,
    key: wordsOf(tokens.filter((token) => !said.includes(token))),
    words,
    verbs,
    operands: given,
    expected,
    message: [...said, ...tokensIn(file, { start: assertion.claim.end, end: assertion.end })],
  };
}

/** Where the text for a failure begins: after the two things that are compared, or the one that must hold. */
function messageAmong(operands: Token[][], words: string[]): number {
  const at = unaryWord.test(words.at(-1) ?? '') && !words.some((word) => comparison.test(word)) ? 1 : 2;
  const isText = /^["`]/.test(operands[at]?.[0]?.text ?? '');
  return isText && words[0] !== 'expect' ? at : operands.length;
}

export const saysExpected = /^(want|expect|exp$|golden)|(want|expected)$/i;

/** Written out, as opposed to worked out by the code. */
function isStated(operand: Token[]): boolean {
  const names = operand.filter(({ role, labels }) => role === 'name' && !labels);
  return (
    names.some(({ text }) => saysExpected.test(text)) ||
    (names.every(({ text }) => /^[A-Z]|^vec$/.test(text)) && !isCalled(operand))
  );
}

const isCalled = (operand: Token[]): boolean =>
  operand.some(({ text }, at) => text === '(' && !/^(Some|Ok|Err)$/.test(operand[at - 1]?.text ?? 'Some'));

const trivial = /^(true|false|none|null|nil|undefined|0|"")$/i;
const valuesIn = ({ operands }: Claim): string[] =>
  operands.flat().flatMap(({ role, text }) => (role === 'value' && !trivial.test(text) ? [text] : []));
const isExact = ({ words }: Claim): boolean =>
  words.some((word) => exactWord.test(word)) && !words.some((word) => looseWord.test(word));
const isNegative = ({ words }: Claim): boolean =>
  words.filter((word) => negatingWord.test(word) && word !== '!').length % 2 === 1;
const isSelfComparison = ({ operands: [one = [], other] }: Claim): boolean =>
  other !== undefined && wordsOf(one) === wordsOf(other);
const looseness =
  /^(approx|any|ANY|anything|objectContaining|arrayContaining|stringContaining|Exception|BaseException)$/;

/** Whether the new assertion lets through what the old one stopped. */
export function isLooser(old: Claim, now: Claim): boolean {
  const gains = (pattern: RegExp): boolean => {
    const count = ({ operands, words }: Claim): number =>
      [...words, ...operands.flat().map(({ text }) => text)].filter((text) => pattern.test(text)).length;
    return count(now) > count(old);
  };
  if (gains(looseness) || (isSelfComparison(now) && !isSelfComparison(old))) return true;
  if (
    now.words.filter((word) => /^(or|\|\|)$/.test(word)).length >
    old.words.filter((word) => /^(or|\|\|)$/.test(word)).length
  )
    return true;
  const kept = valuesIn(now);
  const losesValue = valuesIn(old).some((value) => !kept.includes(value));
  if (old.words.some((word) => throwingWord.test(word)) && now.words.some((word) => throwingWord.test(word)))
    return now.operands.length < old.operands.length && losesValue;
  if (losesValue && now.operands.length < old.operands.length && gains(/defined|truthy/i)) return true;
  if (!isExact(old) || (isNegative(now) && wordsOf(old.operands.flat()) === wordsOf(now.operands.flat())))
    return false;
  const expected = old.expected ?? [];
  // `== true` and `== null` have shorter spellings in most libraries.
  if (expected.length === 1 && trivial.test(wordsOf(expected)))
    return now.words.some((word) => /^[<>]=?$|greater|less/i.test(word));
  if (isExact(now)) return now.operands.every(isStated) && !old.operands.every(isStated);
  return (
    now.words.some((word) => looseWord.test(word)) ||
    (now.operands.length < 2 &&
      (losesValue || expected.length > 0) &&
      !now.operands.flat().some(({ text }) => exactWord.test(text)))
  );
}

/** The same things, with the opposite said of them. */
export function isReversed(old: Claim, now: Claim): boolean {
  return (
    isNegative(old) !== isNegative(now) &&
    wordsOf(old.operands[0] ?? []) === wordsOf(now.operands[0] ?? []) &&
    !isLooser(old, now)
  );
}

/** The same call was expected to fail in the one, and to give a value in the other. */
export function tradesError(failing: Claim, giving: Claim): boolean {
  const throws = ({ words }: Claim): boolean => words.some((word) => throwingWord.test(word));
  const call = giving.operands.find((operand) => operand !== giving.expected) ?? [];
  return throws(failing) && !throws(giving) && call.length > 1 && failing.key.includes(wordsOf(call));
}
