import type { Review } from '../../core/review';
import type { FileChange, TreeId } from '../../core/snapshot';
import type { StepContext } from '../../engine/ports/step-context';
import { exclusionOf, visibleTree } from '../visible-tree';
import { generatedAt, isLockFile, isNamedAsSource } from './unsent';

export interface Patch {
  path: string;
  text: string;
}

export interface ChangeText {
  /** Without the excluded files. */
  changes: FileChange[];
  patches: Patch[];
  /** Left out on purpose. */
  not_sent: Review['not_sent'];
  /** Source that should have been sent and cannot be, which makes a review incomplete. */
  omitted: Review['not_sent'];
}

/** Characters of diff that one review takes, however many parts that makes. */
const largestChange = 32_000_000;
const readsAtOnce = 8;

export async function changesOf(context: StepContext, snapshot: TreeId): Promise<FileChange[]> {
  const { measures, base } = context.state;
  return measures[snapshot]?.changes ?? context.workspace.changes(base.tree, snapshot);
}

export async function changeText(context: StepContext, snapshot: TreeId): Promise<ChangeText> {
  const { workspace, state } = context;
  const excluded = exclusionOf(context);
  const generated = generatedAt(workspace, state.base.tree);
  const all = await changesOf(context, snapshot);
  const result: ChangeText = {
    changes: all.filter(({ path }) => !excluded(path)),
    patches: [],
    not_sent: [],
    omitted: [],
  };

  async function whyNotSent(change: FileChange): Promise<string | null> {
    if (excluded(change.path)) return 'excluded';
    if (isLockFile(change.path)) return 'lock file';
    return (await generated(change)) ? 'generated' : null;
  }
  const wanted: FileChange[] = [];
  for (let start = 0; start < all.length; start += readsAtOnce) {
    const batch = all.slice(start, start + readsAtOnce);
    const reasons = await Promise.all(batch.map(whyNotSent));
    for (const [index, change] of batch.entries()) {
      const why = reasons[index];
      if (why) result.not_sent.push({ path: change.path, why });
      else wanted.push(change);
    }
  }
  if (wanted.length === 0) return result;

  const diffs = await workspace.diff(state.base.tree, snapshot, { paths: wanted.map(({ path }) => path) });
  const byPath = new Map(diffs.map((diff) => [diff.path, diff]));
  let size = 0;
  for (const change of wanted) {
    const { path } = change;
    const { patch = null, why = null } = byPath.get(path) ?? {};
    if (patch === null) {
      const unseen = { path, why: why ?? 'no text to show' };
      (hidesSource(change) ? result.omitted : result.not_sent).push(unseen);
    } else if (size + patch.length > largestChange) {
      result.omitted.push({ path, why: `past the limit of ${largestChange / 1_000_000} MB of diff` });
    } else {
      size += patch.length;
      result.patches.push({ path, text: await withoutKeys(context, snapshot, { path, text: patch }) });
    }
  }
  return result;
}

function hidesSource({ path, status, binary, added }: FileChange): boolean {
  return status !== 'deleted' && (binary ? isNamedAsSource(path) : added > 0);
}

const keyLine = /^[ +-][^\w\n]{0,80}[A-Za-z0-9+/=]{40}/m;

/** A hunk can start in the middle of a private key, which only the whole file shows to be one. */
async function withoutKeys(context: StepContext, snapshot: TreeId, { path, text }: Patch): Promise<string> {
  if (!keyLine.test(text)) return text;
  const [before, after] = await Promise.all(
    [context.state.base.tree, snapshot].map(async (tree) =>
      (await visibleTree(context, tree).read(path))?.split('\n'),
    ),
  );
  let at: { old: number; new: number } | null = null;
  const lines = text.split('\n').map((line) => {
    const hunk = hunkStart(line);
    if (hunk) at = hunk;
    if (hunk || !at || !/^[ +-]/.test(line)) return line;
    const sign = line.charAt(0);
    const real = sign === '-' ? before?.[at.old - 1] : after?.[at.new - 1];
    at = advanced(at, line);
    return real === undefined ? line : sign + real;
  });
  return lines.join('\n');
}

export interface Position {
  old: number;
  new: number;
}

export function hunkStart(line: string): Position | null {
  const match = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(line);
  return match && { old: Number(match[1]), new: Number(match[2]) };
}

export function advanced(at: Position, line: string): Position {
  return { old: at.old + Number(/^[ -]/.test(line)), new: at.new + Number(/^[ +]/.test(line)) };
}
