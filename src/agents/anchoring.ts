import type { Plan } from '../core/contract';
import { type Location, locateQuote, treePath } from '../core/findings/anchors';
import type { Anchor } from '../core/findings/finding';
import type { TreeId } from '../core/snapshot';
import { clipped, listed } from '../core/wording';
import type { StepContext } from '../ports/step-context';
import type { Pointer } from './reply-formats';
import { exclusionOf } from './visible-tree';

/** What a pointer may point into. */
export interface Sides {
  new: TreeId;
  base: TreeId | null;
  plan: Plan | null;
}

/** The little that checking a pointer needs, so that it also works outside a run. */
interface Scene extends Pick<StepContext, 'workspace' | 'redact'> {
  state: { folder: string; contract: { excluded_paths: string[] } };
}

/** `problem` tells the model why its anchor dangles. */
interface Anchored {
  anchor: Anchor;
  problem: string | null;
}

export function planOf({ state }: StepContext): Plan | null {
  return 'plan' in state.contract.subject ? state.contract.subject.plan : null;
}

export function planPath(plan: Plan): string {
  return plan.path ?? 'plan';
}

export async function checkPointer(context: Scene, sides: Sides, pointer: Pointer): Promise<Anchored> {
  const attempts: Anchored[] = [];
  for (const side of sidesToTry(sides, pointer)) {
    const attempt = await checkSide(context, sides, pointer, side);
    if (attempt.anchor.verified) return attempt;
    attempts.push(attempt);
  }
  return attempts[0] ?? checkSide(context, sides, pointer, 'new');
}

/** A side that the model names is the only one tried, but for a plan that it takes for an ordinary file. */
function sidesToTry({ base, plan }: Sides, { path, side }: Pointer): Anchor['side'][] {
  if (plan && side === 'plan') return ['plan'];
  const code: Anchor['side'][] =
    !base || side === 'new' ? ['new'] : side === 'base' ? ['base'] : ['new', 'base'];
  const namesPlan = plan !== null && ['', 'plan', plan.path].includes(treePath(path));
  return namesPlan ? ['plan', ...code] : code;
}

async function checkSide(
  context: Scene,
  sides: Sides,
  pointer: Pointer,
  side: Anchor['side'],
): Promise<Anchored> {
  const source =
    side === 'plan' && sides.plan
      ? { path: planPath(sides.plan), text: sides.plan.text, offset: sides.plan.first_line - 1 }
      : await fileAt(context, side === 'base' ? (sides.base ?? sides.new) : sides.new, pointer.path);
  const at = { line_start: pointer.line_start - source.offset, line_end: pointer.line_end - source.offset };
  const location = source.text === null ? null : locateQuote(source.text, pointer.quote, at, side);
  if (location?.found) {
    const anchor = {
      path: source.path,
      line_start: location.line_start + source.offset,
      line_end: location.line_end + source.offset,
      quote: await context.redact(location.quote),
      side,
      verified: true,
    };
    return { anchor, problem: null };
  }
  const line_start = Math.max(0, Math.floor(pointer.line_start));
  const anchor = {
    path: clipped(await context.redact(source.path), 500),
    line_start,
    line_end: Math.max(line_start, Math.floor(pointer.line_end)),
    quote: clipped(await context.redact(pointer.quote), 2000),
    side,
    verified: false,
  };
  return { anchor, problem: explain(anchor.path, location, source.offset) };
}

/** An excluded file reads as a missing one. */
async function fileAt(
  context: Scene,
  tree: TreeId,
  given: string,
): Promise<{ path: string; text: string | null; offset: number }> {
  const path = treePath(given);
  if (!path) return { path: given, text: null, offset: 0 };
  const excluded = exclusionOf(context);
  // The name may come from a diff's header or an evidence id, or be relative to the open folder.
  const bare = path.replace(/^(file:|[ab]\/)/, '');
  const { folder } = context.state;
  for (const candidate of new Set([path, bare, folder ? `${folder}/${bare}` : bare])) {
    const text =
      candidate === '' || excluded(candidate) ? null : await context.workspace.read(tree, candidate);
    if (text !== null) return { path: candidate, text, offset: 0 };
  }
  return { path, text: null, offset: 0 };
}

function explain(path: string, location: Exclude<Location, { found: true }> | null, offset: number): string {
  if (!location) return path === '' ? 'it names no file' : `there is no file ${path} on that side`;
  if (location.why === 'ambiguous') {
    const lines = listed(location.lines.map((line) => String(line + offset)));
    return `the quote is in ${path} at lines ${lines}, and not at the lines given`;
  }
  return location.why === 'absent'
    ? `the quote is not in ${path}`
    : 'the quote is empty or too short to prove anything';
}
