import { digest } from '../../core/digest';
import type { Hint, Split } from '../../core/gate/check-run';
import { weakeningOf } from '../../core/gate/changed-tests';
import type { ChangeRequest, Redact } from '../../ports/checks';
import { compareTests, type Difference } from './compare';
import { pairTests, type TestPair } from './pairs';
import { quoterOf } from './quoting';

/** An assertion that left a test and stands in another was only moved. */
export function differenceOf(
  { before, after }: TestPair,
  pairs: TestPair[],
  failure = '',
): Difference | null {
  const difference = after && compareTests(before, after, failure);
  if (!after || difference?.kind !== 'weakened' || difference.after !== null || difference.before === null)
    return difference;
  const { before: gone } = difference;
  const squeezed = (text: string): string => text.replace(/[\s;,'"]+/g, '');
  const count = (side: 'before' | 'after'): number =>
    [...new Set(pairs.flatMap((pair) => pair[side]?.file ?? []))].reduce(
      (sum, { text }) => sum + squeezed(text).split(squeezed(gone)).length - 1,
      0,
    );
  return count('after') >= count('before') ? { ...difference, kind: 'rewritten' } : difference;
}

export async function weakenedTests(request: ChangeRequest, split: Split, redact: Redact): Promise<Hint[]> {
  if (!request.changes.some(({ path, status }) => status !== 'added' && split.setup_paths.includes(path)))
    return [];
  const pairs = await pairTests(request, split);
  const hints = new Map<string, Hint>();
  for (const pair of pairs) {
    const difference = differenceOf(pair, pairs);
    if (!pair.after || difference?.kind !== 'weakened') continue;
    const quote = await quoterOf(request, [pair.before.file.path, pair.after.file.path], redact);
    const before = difference.before && (await quote(difference.before));
    const after = difference.after && (await quote(difference.after));
    const { line } = difference;
    const { path } = pair.after.file;
    const message = `A test checks less than it did: ${weakeningOf({ before, after })}.`;
    // A weakened helper is one hint, however many tests use it.
    hints.set(`${path}:${line}`, {
      id: digest([path, message]).slice(0, 8),
      code: 'weakened_assertion',
      path,
      line,
      message,
    });
  }
  return [...hints.values()];
}
