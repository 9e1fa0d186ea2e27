// Tells an edit to what a test expects from any other edit.
import { wordsOf, type Token } from '../../toolchains/tokens';
import { isReversed, saysExpected, tradesError, type Claim } from './claims';
import { editsBetween, type Edit } from './edits';
import { lineOf, quoted, spanning, textOf, type Side } from './side';

export interface Changed {
  was: string;
  is: string;
  at: number;
}

export function changedExpectation(old: Claim, now: Claim): Changed | null {
  if (isReversed(old, now) || tradesError(old, now) || tradesError(now, old))
    return { was: quoted(old), is: quoted(now), at: now.start };
  const subjectOf = ({ operands, expected }: Claim): string =>
    wordsOf(operands.find((operand) => operand !== expected) ?? []);
  if (subjectOf(old) !== subjectOf(now)) return null;
  const othersOf = (claim: Claim, other: Claim): Token[] =>
    claim.operands
      .filter((operand) => !other.operands.some((each) => wordsOf(each) === wordsOf(operand)))
      .flat();
  const [was, is] = [othersOf(old, now), othersOf(now, old)];
  if (!(old.expected ?? now.expected) || wordsOf(was) === wordsOf(is)) return null;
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

export const isOfValues = ({ removed, added }: Edit): boolean =>
  [...removed, ...added].every(
    ({ role, text, labels }) => role === 'value' || labels || /^[-,:()[\]{}]$|^(Some|Ok|Err)$/.test(text),
  ) ||
  (removed.length === 0 && isRow(added));

export const isRow = (tokens: Token[]): boolean =>
  tokens.some(({ text }) => text === ',') &&
  tokens.some(({ role }) => role === 'value') &&
  tokens.some(({ text }) => /^[([{]$/.test(text)) &&
  !tokens.some(
    ({ role, text }, at) => /^:?=$/.test(text) || (role === 'name' && tokens[at + 1]?.text === '('),
  );

/** A value outside any assertion is an expected one if it is called so, if an assertion compares with it, or if the old test's failure shows both. */
export function changedDatum(edit: Edit, old: Side, now: Side, failure: string): Changed | null {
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
  const isMapped = old.tokens[at[0] - 1]?.text === ':' && old.tokens[at[0] - 2]?.role === 'value';
  const compared = new Set(
    old.claims.flatMap(({ expected }) => (expected?.at(-1)?.role === 'name' ? [expected.at(-1)?.text] : [])),
  );
  const isExpected = ownersOf(old.tokens, at[0]).some(
    (name) => saysExpected.test(name) || (compared.has(name) && isOfValues(edit)),
  );
  if (!isExpected && !(isOfValues(edit) && (isShown(was) || isMapped) && isShown(is))) return null;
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
