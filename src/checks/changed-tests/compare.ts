// Says how a test differs from what it was. Whatever fits no kind for certain is `rewritten`.
import type { ChangedTestKind } from '../../core/gate/changed-tests';
import { skippingWord } from '../../toolchains/assertions';
import { isInside, type Span } from '../../toolchains/divider';
import { lineAt, tokensIn, wordsOf, type Token } from '../../toolchains/tokens';
import { claimOf, isLooser, isReversed, saysExpected, type Claim } from './claims';
import { bestPairs, editsBetween, likeness, type Edit } from './edits';
import type { File } from './files';
import { contextBeyond, type Unit } from './units';

export interface Difference {
  /** `extended`: it checks all that it did, and more. */
  kind: ChangedTestKind | 'same' | 'extended';
  before: string | null;
  after: string | null;
  /** In the new file. */
  line: number;
}

/** A test with the parts of its context that differ from the other side's. */
interface Side {
  file: File;
  tokens: Token[];
  claims: Claim[];
}

function sideOf(unit: Unit, other: Unit): Side {
  const { file } = unit;
  const tokens = [...contextBeyond(unit, other).flatMap((piece) => piece.tokens), ...unit.tokens];
  const own = new Set(tokens);
  const assertions = file.assertions.filter(({ claim }) =>
    tokensIn(file, claim)
      .slice(0, 1)
      .some((token) => own.has(token)),
  );
  const claims = assertions.map((each) => claimOf(file, each));
  const messages = new Set(claims.flatMap(({ message }) => message));
  return { file, tokens: tokens.filter((token) => !messages.has(token)), claims };
}

const textOf = (file: File, { start, end }: Span): string =>
  file.text
    .slice(start, end)
    .replace(/,?\s*\n\s*(?=[)\]}])/g, ' ')
    .replace(/\s*\n\s*/g, ' ');
const spanning = (tokens: Token[]): Span => ({ start: tokens[0]?.start ?? 0, end: tokens.at(-1)?.end ?? 0 });
const lineOf = ({ text }: File, at: number): string =>
  text
    .slice(text.lastIndexOf('\n', at) + 1)
    .split('\n', 1)[0]
    ?.trim() ?? '';
const quoted = ({ file, start, end, key, operands }: Claim): string =>
  key.length < end - start - 40 || /^if\b/.test(file.text.slice(start, start + 3))
    ? lineOf(file, operands[0]?.[0]?.start ?? start)
    : textOf(file, { start, end });

/** `failure` is what the old test said on the new code, which tells an expected value in a table from an input. */
export function compareTests(before: Unit, after: Unit, failure = ''): Difference {
  const [old, now] = [sideOf(before, after), sideOf(after, before)];
  const edits = editsBetween(old.tokens, now.tokens);
  const found = (
    kind: Difference['kind'],
    was: string | null,
    is: string | null,
    at?: number,
  ): Difference => ({
    kind,
    before: was,
    after: is,
    line: at === undefined ? after.line : lineAt(now.file.text, at),
  });
  if (edits.length === 0) return found('same', null, null);

  const skips = ({ tokens }: Side): Token[] =>
    tokens.filter(
      ({ role, text }, at) => role === 'name' && skippingWord.test(text) && tokens[at + 1]?.text !== '=',
    );
  const skip =
    skips(now).length > skips(old).length
      ? edits.flatMap(({ added }) => added).find((token) => skips(now).includes(token))
      : undefined;
  if (skip && !isOnlyAdded(skip, edits))
    return found('weakened', null, lineOf(now.file, skip.start), skip.start);

  const [lost, gained] = [beyond(old.claims, now.claims), beyond(now.claims, old.claims)];
  const successors = bestPairs(
    lost,
    gained,
    (one, other) =>
      likeness(one.operands.flat(), other.operands.flat()) + (lost.length === gained.length ? 0.01 : -0.3),
  );
  const heirs = new Set(successors.values());
  const isReplaced = gained.some((claim) => !heirs.has(claim));
  for (const [claim, heir] of successors) {
    if (isLooser(claim, heir) && !isReplaced)
      return found('weakened', quoted(claim), quoted(heir), heir.start);
  }
  const isClaimed = (side: Side) => (token: Token) => side.claims.some((claim) => isInside(token, claim));
  const addsCode = edits.some(({ added }) =>
    added.some((token) => token.role === 'name' && !isClaimed(now)(token)),
  );
  const dropped = lost.find((claim) => !successors.has(claim));
  // A call that is new may be a helper that asserts in its place.
  if (dropped && !isReplaced && !addsCode) return found('weakened', quoted(dropped), null);
  const guard = guardIn(edits, old, now);
  if (guard) return found('weakened', null, lineOf(now.file, guard.start), guard.start);

  const real = edits.filter(
    ({ removed, added }) =>
      removed.length > 0 ||
      !addsOnlyClaims(
        added,
        gained.filter((claim) => !heirs.has(claim)),
      ),
  );
  if (lost.length === 0 && (real.length === 0 || isPrefix(old.tokens, now.tokens)))
    return found('extended', null, null);

  const outside = real.filter(
    ({ removed, added }) => !removed.every(isClaimed(old)) || !added.every(isClaimed(now)),
  );
  const inClaims = [...successors].map(([claim, heir]) => changedExpectation(claim, heir));
  const inData = outside
    .filter(({ removed }) => removed.length > 0 || lost.length === 0)
    .map((edit) => changedDatum(edit, old, now, failure));
  const changes = [...inClaims, ...inData];
  const told = changes.filter((change) => change !== null);
  const first = told.find(({ was }) => failure.includes(was.replace(/^["'`]|["'`]$/g, ''))) ?? told[0];
  const isTable = inClaims.length === 0 && outside.every(isOfValues);
  if (first && !dropped && (told.length === changes.length || isTable))
    return found('expectation_changed', first.was, first.is, first.at);

  const [edit = edits[0]] = real;
  const [was, is] = [edit?.removed[0], edit?.added[0]];
  if (dropsRows(real, old) && was) {
    const row = real.flatMap(({ removed }) => removed).find(({ role }) => role === 'value') ?? was;
    return found('weakened', lineOf(old.file, row.start), null);
  }
  const [left, right] = [was ?? old.tokens[edit?.at[0] ?? 0], is ?? now.tokens[edit?.at[1] ?? 0]];
  return found(
    'rewritten',
    left ? lineOf(old.file, left.start) : null,
    right ? lineOf(now.file, right.start) : null,
    right?.start,
  );
}

/** Whole rows of a table are gone, and nothing else has changed. */
function dropsRows(edits: Edit[], { tokens, claims }: Side): boolean {
  const removed = edits.flatMap((edit) => edit.removed);
  const [first] = edits;
  if (!first || edits.some(({ added }) => added.length > 0)) return false;
  const around = wordsOf(tokens.slice(Math.max(0, first.at[0] - 2), first.at[0] + first.removed.length + 2));
  return (
    isRow(removed) &&
    /[)\]}] , [([{]/.test(around) &&
    !removed.some((token) => claims.some((claim) => isInside(token, claim)))
  );
}

/** A skip inside a row that is new skips nothing that ran before. */
const isOnlyAdded = (skip: Token, edits: Edit[]): boolean =>
  edits.some(({ added }) => added.includes(skip) && added.some(({ text }) => text === 'param'));

function beyond(claims: Claim[], others: Claim[]): Claim[] {
  const keys = others.map(({ key }) => key);
  return claims.filter(({ key }) => {
    const index = keys.indexOf(key);
    return index < 0 || keys.splice(index, 1).length === 0;
  });
}

/** Where the search for edits has slid an insertion along, its tokens are still those of the new assertions. */
function addsOnlyClaims(added: Token[], claims: Claim[]): boolean {
  const known = new Set(claims.flatMap((claim) => tokensIn(claim.file, claim)).map(({ text }) => text));
  return claims.length > 0 && added.every(({ text }) => known.has(text) || text === 'await');
}

function isPrefix(before: Token[], after: Token[]): boolean {
  const end = before.findLastIndex(({ role }) => role !== 'mark') + 1;
  const tail = before.slice(end).findIndex(({ text }) => text !== ')' && text !== ']');
  const length = tail < 0 ? before.length : end + tail;
  return (
    wordsOf(before.slice(0, length)) === wordsOf(after.slice(0, length)) &&
    (after[length]?.role !== 'mark') === (after[length]?.text !== 'assert')
  );
}

/** A new way out of the test before an old assertion, or a new handler that swallows its failure. */
function guardIn(edits: Edit[], old: Side, now: Side): Token | undefined {
  const count = ({ tokens }: Side, word: string): number => tokens.filter(({ text }) => text === word).length;
  const kept = now.claims.filter(({ key }) => old.claims.some((claim) => claim.key === key));
  return edits
    .flatMap(({ added }) => added)
    .find((token) => {
      if (token.role !== 'mark' || count(now, token.text) <= count(old, token.text)) return false;
      const rest = now.file.text.slice(token.end, token.end + 200);
      if (token.text === 'return')
        return /^;?[ \t]*\}?\r?\n/.test(rest) && kept.some(({ start }) => start > token.start);
      const isSwallowed = /^[^{:\n]*(\{\s*(\/\/.*\s*)?\}|:\s*pass\b)/.test(rest);
      return (
        /^(catch|except)$/.test(token.text) && isSwallowed && kept.some(({ start }) => start < token.start)
      );
    });
}

interface Changed {
  was: string;
  is: string;
  at: number;
}

function changedExpectation(old: Claim, now: Claim): Changed | null {
  if (isReversed(old, now)) return { was: quoted(old), is: quoted(now), at: now.start };
  const subjectOf = ({ operands, expected }: Claim): string =>
    wordsOf(operands.find((operand) => operand !== expected) ?? []);
  if (subjectOf(old) !== subjectOf(now)) return null;
  const [was, is] = [old, now].map(({ operands }) =>
    operands.filter((operand) => wordsOf(operand) !== subjectOf(old)).flat(),
  );
  if (!was || !is || !(old.expected ?? now.expected) || wordsOf(was) === wordsOf(is)) return null;
  if (was.length === 0 || is.length === 0 || old.words.join() !== now.words.join())
    return { was: quoted(old), is: quoted(now), at: now.start };
  // Of a long value, only the part that differs is worth reading.
  const [edit] = editsBetween(was, is);
  const isLong = wordsOf(was).length > 60 && edit && edit.removed.length > 0 && edit.added.length > 0;
  const [left, right] = isLong ? [edit.removed, edit.added] : [was, is];
  return {
    was: textOf(old.file, spanning(left)),
    is: textOf(now.file, spanning(right)),
    at: right[0]?.start ?? now.start,
  };
}

const isOfValues = ({ removed, added }: Edit): boolean =>
  [...removed, ...added].every(
    ({ role, text, labels }) => role === 'value' || labels || /^[-,:()[\]{}]$|^(Some|Ok|Err)$/.test(text),
  ) ||
  (removed.length === 0 && isRow(added));

const isRow = (tokens: Token[]): boolean =>
  tokens.some(({ text }) => text === ',') &&
  tokens.some(({ role }) => role === 'value') &&
  tokens.some(({ text }) => /^[([{]$/.test(text)) &&
  !tokens.some(
    ({ role, text }, at) => /^:?=$/.test(text) || (role === 'name' && tokens[at + 1]?.text === '('),
  );

/** A value outside any assertion is an expected one if it is called so, or if the old test's failure shows both. */
function changedDatum(edit: Edit, old: Side, now: Side, failure: string): Changed | null {
  const { removed, added, at } = edit;
  const [was, is] = [textOf(old.file, spanning(removed)), textOf(now.file, spanning(added))];
  const isShown = (text: string): boolean => {
    const bare = text.replace(/^["'`]+|["'`]+$/g, '');
    return (
      bare !== '' &&
      new RegExp(
        `(?<!\\w)${bare.slice(0, 200).replace(/\W/g, '\\$&')}${bare.length > 200 ? '' : '(?!\\w)'}`,
      ).test(failure)
    );
  };
  if (
    !ownersOf(old.tokens, at[0]).some((name) => saysExpected.test(name)) &&
    !(isOfValues(edit) && isShown(was) && isShown(is))
  )
    return null;
  const [left, right] = [old.tokens[at[0]], now.tokens[at[1]]];
  if (!left || !right) return null;
  const isWhole = removed.length > 0 && added.length > 0;
  return {
    was: isWhole ? was : lineOf(old.file, left.start),
    is: isWhole ? is : lineOf(now.file, right.start),
    at: right.start,
  };
}

/** The variable, and the fields, whose value a token is a part of. */
function ownersOf(tokens: Token[], index: number): string[] {
  const owners: string[] = [];
  let [depth, isPassed] = [0, false];
  for (let at = index - 1; at > 0; at--) {
    const text = tokens[at]?.text ?? '';
    if (/^[)\]}]$/.test(text)) depth++;
    else if (/^[([{]$/.test(text) && depth > 0) depth--;
    else if (/^[([{]$/.test(text)) isPassed = false;
    else if (depth === 0 && text === ',') isPassed = true;
    else if (depth === 0 && !isPassed && /^(:|:?=)$/.test(text)) {
      owners.push(tokens[at - 1]?.text.replaceAll('"', '') ?? '');
      if (text !== ':') break;
    }
  }
  return owners;
}
