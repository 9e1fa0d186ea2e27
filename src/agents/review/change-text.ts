import type { Review } from '../../core/findings/review';
import type { FileChange, TreeId } from '../../core/snapshot';
import type { StepContext } from '../../ports/step-context';
import { isLockFile } from '../../toolchains/files';
import { isSource } from '../../toolchains/source';
import { exclusionOf, visibleTree } from '../visible-tree';
import { generatedAt, isMedia } from './unsent';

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
/** Generated code runs like any other and may be edited by hand, so it is left out only past this much diff. */
const mostGenerated = 40_000;

export async function changesOf(context: StepContext, snapshot: TreeId): Promise<FileChange[]> {
  const { measures, base } = context.state;
  return measures[snapshot]?.changes ?? context.workspace.changes(base.tree, snapshot);
}

export async function changeText(context: StepContext, snapshot: TreeId): Promise<ChangeText> {
  const { workspace, state } = context;
  const excluded = exclusionOf(context);
  const generated = generatedAt(workspace, state.base.tree);
  const all = await changesOf(context, snapshot);
  const changes = all.filter(({ path }) => !excluded(path));
  const result: ChangeText = {
    changes,
    patches: [],
    not_sent: all.filter(({ path }) => excluded(path)).map(({ path }) => ({ path, why: 'excluded' })),
    omitted: [],
  };
  const room = { all: largestChange, generated: mostGenerated };

  async function show(wanted: FileChange[]): Promise<void> {
    if (wanted.length === 0) return;
    const diffs = await workspace.diff(state.base.tree, snapshot, { paths: wanted.map(({ path }) => path) });
    const byPath = new Map(diffs.map((diff) => [diff.path, diff]));
    for (const change of wanted) {
      const { path } = change;
      const { patch = null, why = null } = byPath.get(path) ?? {};
      const isGenerated = isLockFile(path) || (await generated(change));
      if (isGenerated && (patch === null || patch.length > room.generated)) {
        result.not_sent.push({ path, why: 'generated' });
      } else if (patch === null) {
        (hidesSource(change) ? result.omitted : result.not_sent).push({
          path,
          why: why ?? 'no text to show',
        });
      } else if (patch.length > room.all) {
        result.omitted.push({ path, why: `past the limit of ${largestChange / 1_000_000} MB of diff` });
      } else {
        room.all -= patch.length;
        if (isGenerated) room.generated -= patch.length;
        result.patches.push({ path, text: await withoutKeys(context, snapshot, { path, text: patch }) });
      }
    }
  }
  await show(changes.filter(({ path }) => !isLockFile(path)));
  // A lock file only records what the rest of the change asks for, unless there is no rest.
  const locks = changes.filter(({ path }) => isLockFile(path));
  if (result.patches.length === 0) await show(locks);
  else result.not_sent.push(...locks.map(({ path }) => ({ path, why: 'lock file', name_suffices: true })));

  const named = new Set(
    changes
      .filter(({ path, status }) => status === 'deleted' || (result.patches.length > 0 && isMedia(path)))
      .map(({ path }) => path),
  );
  for (const file of result.not_sent) if (named.has(file.path)) file.name_suffices = true;
  return result;
}

function hidesSource({ path, status, binary, added }: FileChange): boolean {
  return status !== 'deleted' && (binary ? isSource(path) : added > 0);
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
