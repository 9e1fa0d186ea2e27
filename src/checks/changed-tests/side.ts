import { type Span } from '../../toolchains/divider';
import { tokensIn, type Token } from '../../toolchains/tokens';
import { claimOf, type Claim } from './claims';
import type { File } from './files';
import { contextBeyond, type Unit } from './units';

/** A test with the parts of its context that differ from the other side's. */
export interface Side {
  file: File;
  tokens: Token[];
  claims: Claim[];
}

export function sideOf(unit: Unit, other: Unit): Side {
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

export const textOf = (file: File, { start, end }: Span): string =>
  file.text
    .slice(start, end)
    .replace(/,?\s*\n\s*(?=[)\]}])/g, ' ')
    .replace(/\s*\n\s*/g, ' ');
export const spanning = (tokens: Token[]): Span => ({
  start: tokens[0]?.start ?? 0,
  end: tokens.at(-1)?.end ?? 0,
});
export const lineOf = ({ text }: File, at: number): string =>
  text
    .slice(text.lastIndexOf('\n', at) + 1)
    .split('\n', 1)[0]
    ?.trim() ?? '';
export const quoted = ({ file, start, end, inverted }: Claim): string =>
  inverted ? lineOf(file, start) : textOf(file, { start, end });
