import { escapeRegExp } from './data';

export interface Relocation {
  /** The workspace's root. */
  from: string;
  /** The copy's root. */
  to: string;
  signal: AbortSignal;
}

/** Matches the folder's path where it is a whole path or the start of one, in each way that a record spells it. */
function mentionsOf(folder: string): RegExp {
  const escaped = spellingsOf(folder).map(escapeRegExp);
  return new RegExp(`(?<![\\w.-])(?:${escaped.join('|')})(?=$|[\\\\/"'\\s:;,)])`, 'g');
}

function spellingsOf(folder: string): string[] {
  return [folder, folder.replaceAll('\\', '\\\\'), folder.replaceAll('\\', '/'), encodeURI(folder)];
}

export function relocateText(text: string, { from, to }: Pick<Relocation, 'from' | 'to'>): string {
  const [old, fresh] = [spellingsOf(from), spellingsOf(to)];
  // The copy may lie inside the workspace, so its own path must not be taken for the workspace's.
  return text
    .split(to)
    .map((part) => part.replace(mentionsOf(from), (found) => fresh[old.indexOf(found)] ?? to))
    .join(to);
}
