import { existsSync, lstatSync, realpathSync } from 'node:fs';
import path from 'node:path';
import type {
  RequestPermissionRequest,
  RequestPermissionResponse,
  ToolCallUpdate,
  ToolKind,
} from '@agentclientprotocol/sdk';
import type { SeatRequest } from '../../ports/seat';

export interface Bounds {
  access: SeatRequest['access'];
  /** The copy. */
  folder: string;
  /** Where the agent starts, and so where its relative paths do. */
  cwd: string;
}

export const writingKinds: ToolKind[] = ['edit', 'delete', 'move'];

const allowedKinds: Record<Bounds['access'], ToolKind[]> = {
  none: [],
  read: ['read', 'search'],
  write: ['read', 'search', ...writingKinds],
};

/** Allows a call once, and only if it is of a permitted kind and names files that are all in the copy. */
export function answerPermission(
  { options }: RequestPermissionRequest,
  call: ToolCallUpdate,
  bounds: Bounds,
): RequestPermissionResponse {
  const files = filesOf(call);
  const allowed =
    allowedKinds[bounds.access].includes(call.kind ?? 'other') &&
    files.length > 0 &&
    files.every((file) => pathInCopy(file, bounds) !== null);
  // An answer for always would be saved in the user's own settings.
  const option = options.find(({ kind }) => kind === (allowed ? 'allow_once' : 'reject_once'));
  return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
}

export function filesOf({ locations, content }: ToolCallUpdate): string[] {
  const edited = (content ?? []).flatMap((part) => (part.type === 'diff' ? part.path : []));
  // Some agents give a diff only the file's name.
  const located = (locations ?? []).map((location) => location.path);
  return [...located, ...edited.filter((file) => located.length === 0 || path.isAbsolute(file))];
}

/** From the copy's root. Null for a path outside it, also by way of a link, and for one in its `.git`. */
export function pathInCopy(file: string, { folder, cwd }: Bounds): string | null {
  const real = withoutLinks(path.resolve(cwd, file));
  const relative = real === null ? '..' : path.relative(realpathSync(folder), real);
  const parts = relative.split(path.sep);
  const outside = parts[0] === '..' || path.isAbsolute(relative);
  return outside || parts.some((part) => part.toLowerCase() === '.git') ? null : parts.join('/');
}

/** Null for a link that leads nowhere yet, since a write would create its target. */
function withoutLinks(file: string): string | null {
  if (existsSync(file)) return realpathSync(file);
  const parent = path.dirname(file);
  if (parent === file || lstatSync(file, { throwIfNoEntry: false })) return null;
  const real = withoutLinks(parent);
  return real === null ? null : path.join(real, path.basename(file));
}
