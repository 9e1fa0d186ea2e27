// Says how a test differs from what it was. Whatever fits no kind for certain is `rewritten`.
import type { ChangedTestKind } from '../../core/gate/changed-tests';
import { skippingWord } from '../../toolchains/assertions';
import { isInside } from '../../toolchains/divider';
import { lineAt, tokensIn, wordsOf, type Token } from '../../toolchains/tokens';
import { isLooser, type Claim } from './claims';
import { bestPairs, editsBetween, likeness, type Edit } from './edits';
import { changedDatum, changedExpectation, isOfValues, isRow } from './expectations';
import { lineOf, quoted, sideOf, type Side } from './side';
import { changedRows, rowsIn, type TableRow } from './tables';
import type { Unit } from './units';

export interface Difference {
  /** `extended`: it checks all that it did, and more. */
  kind: ChangedTestKind | 'same' | 'extended';
  before: string | null;
  after: string | null;
  /** In the new file. */
  line: number;
}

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
  const endsExemption = edits.some(({ removed }) => removed.some(({ text }) => text === 'continue'));
  if (dropped && !isReplaced && !addsCode && !endsExemption) return found('weakened', quoted(dropped), null);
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
  const told = [...changes.filter((change) => change !== null), ...changedRows(old, now)];
  const first = told.find(({ was }) => failure.includes(was.replace(/^["'`]|["'`]$/g, ''))) ?? told[0];
  // Cases may come and go beside a changed expectation, as long as the test's code stays.
  const [oldRows, newRows] = [rowsIn(old), rowsIn(now)];
  const isData = (tokens: Token[], rows: TableRow[]): boolean =>
    tokens.every((token) => token.role === 'mark' || rows.some((row) => isInside(token, row)));
  const keepsCode =
    !inClaims.includes(null) &&
    outside.every(
      (edit) => isOfValues(edit) || (isData(edit.removed, oldRows) && isData(edit.added, newRows)),
    );
  if (first && !dropped && (!changes.includes(null) || keepsCode))
    return found('expectation_changed', first.was, first.is, first.at);

  // The test's own edit says more than one to a helper that many share.
  const own = real.filter(
    ({ removed, added }) =>
      removed.some((token) => isInside(token, before)) || added.some((token) => isInside(token, after)),
  );
  const shown = own.length > 0 ? own : real;
  const edit =
    shown.find(({ removed, added }) => removed.length > 0 && added.length > 0) ?? shown[0] ?? edits[0];
  const telling = (tokens: Token[] = []): Token | undefined =>
    tokens.find(({ role }) => role !== 'mark') ?? tokens[0];
  const [was, is] = [telling(edit?.removed), telling(edit?.added)];
  if (dropsRows(real, old) && was) return found('weakened', lineOf(old.file, was.start), null);
  const [[claim, heir] = []] = successors;
  if (claim && heir) return found('rewritten', quoted(claim), quoted(heir), heir.start);
  // An edit within a line is shown by that line on both sides.
  const beside = (side: Side, at = 0, token?: Token, other = old): Token | undefined => {
    const near = side.tokens[at];
    const line = near && lineOf(side.file, near.start);
    return token && line && !other.file.text.includes(line) ? near : undefined;
  };
  const [left, right] = [was ?? beside(old, edit?.at[0], is, now), is ?? beside(now, edit?.at[1], was)];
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
