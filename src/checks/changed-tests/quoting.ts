import type { ChangeRequest, Redact } from '../../ports/checks';

const squeezed = (text: string): string => text.replace(/\s+/g, '');

/** Makes a piece of one of these files safe to show. Cut from its surroundings, a secret is not recognisable. */
export async function quoterOf(
  { trees, base, snapshot }: ChangeRequest,
  paths: string[],
  redact: Redact,
): Promise<(piece: string) => Promise<string>> {
  const files: { raw: string; safe: string }[] = [];
  for (const path of paths) {
    for (const tree of [base, snapshot]) {
      const raw = (await trees.read(tree, path)) ?? '';
      const safe = await redact(raw);
      if (safe !== raw) files.push({ raw: squeezed(raw), safe: squeezed(safe) });
    }
  }
  const isSecret = (piece: string): boolean =>
    files.some(({ raw, safe }) => raw.includes(piece) && !safe.includes(piece));
  return async (piece) =>
    (await redact(piece)).replace(/^([-+ ]?)(.+)$/gm, (line, sign: string, rest: string) =>
      isSecret(squeezed(rest)) ? `${sign}[REDACTED]` : line,
    );
}
