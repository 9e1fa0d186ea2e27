import { locateQuote, quoteStands } from '../../core/findings/anchors';
import type { Anchor, Finding } from '../../core/findings/finding';
import type { TreeId } from '../../core/snapshot';
import type { StepContext } from '../../ports/step-context';
import { records, section } from '../prompts/fence';
import { findingRecord } from '../prompts/shared';
import { exclusionOf, sendsSource } from '../visible-tree';

/** Every finding is shown; the more there are, the less of each. */
export function openSection(context: StepContext, open: Finding[], limit: number): string {
  if (open.length === 0) return '';
  const room = sendsSource(context) ? Math.min(2000, Math.max(100, limit / open.length)) : 0;
  return section(
    'Open findings',
    'These were raised on an earlier version, so their lines may have moved. Say of each in "resolved" whether it is now fixed; one that you leave out stays open. Repeat one as a finding only with new evidence, and with its id in "same_as".',
    records(
      'open findings',
      open.map((finding) => findingRecord(finding, room)),
    ),
  );
}

/** The newest dismissals about these files that fit in `limit` characters. */
export function dismissedSection(
  context: StepContext,
  concerns: (path: string) => boolean,
  limit: number,
): string {
  const excluded = exclusionOf(context);
  let used = 0;
  const dismissed = context.state.dismissals
    .filter(({ anchor }) => concerns(anchor.path) && !excluded(anchor.path))
    .toReversed()
    .map((dismissal) => ({
      ...findingRecord(dismissal, sendsSource(context) ? 800 : 0),
      reason: dismissal.reason,
    }))
    .filter((record) => (used += JSON.stringify(record).length) <= limit);
  if (dismissed.length === 0) return '';
  return section(
    'Dismissed findings',
    'The user has dismissed these, so they are no ground for "revise". If you report the same fault in any words, put its id in "same_as". A different fault on the same line is a new finding.',
    records('dismissed findings', dismissed),
  );
}

/** The findings whose quoted code is gone from the snapshot. Code that only moved to another file is not gone. */
export async function rewrittenFindings(
  { workspace }: StepContext,
  snapshot: TreeId,
  findings: Finding[],
): Promise<string[]> {
  const rewritten: string[] = [];
  for (const { id, anchor, raised_on } of findings) {
    if (!anchor.verified || anchor.side !== 'new') continue;
    const stands = async (tree: TreeId, path: string): Promise<boolean> =>
      quoteStands((await workspace.read(tree, path)) ?? '', anchor.quote);
    const before = raised_on.at(-1) ?? snapshot;
    let found = await stands(snapshot, anchor.path);
    for (const { path } of found ? [] : await workspace.changes(before, snapshot)) {
      found ||= (await stands(snapshot, path)) && !(await stands(before, path));
    }
    if (!found) rewritten.push(id);
  }
  return rewritten;
}

type Lines = Pick<Anchor, 'line_start' | 'line_end'>;

/** A finding that outlives a repair follows its code. */
export async function presentLines(
  { workspace }: StepContext,
  snapshot: TreeId,
  findings: Finding[],
): Promise<Record<string, Lines>> {
  const lines: Record<string, Lines> = {};
  for (const { id, anchor } of findings) {
    if (!anchor.verified || anchor.side !== 'new') continue;
    const place = locateQuote((await workspace.read(snapshot, anchor.path)) ?? '', anchor.quote, anchor);
    if (place.found) lines[id] = { line_start: place.line_start, line_end: place.line_end };
  }
  return lines;
}
