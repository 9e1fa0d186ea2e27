import { lastLineOf, lineOf } from '../../toolchains/shapes';
import type { Node, Syntax } from '../../toolchains/syntax';
import type { HintRules } from '../../toolchains/hint-rules';
import type { Hunk } from './added-lines';

/** One changed file, parsed. */
export interface Reading {
  root: Node;
  syntax: Syntax;
  rules: HintRules;
  /** The numbers of the lines that are new, and not merely moved or indented. */
  added: Set<number>;
  /** The file before the change, and its lines that are gone, trimmed. */
  before: string;
  removed: string[];
  hunks: Hunk[];
}

export function addedIn({ added }: Reading, node: Node): number[] {
  const [first, last] = [lineOf(node), lastLineOf(node)];
  return [...added].filter((line) => line >= first && line <= last);
}

/** Whether the file had this name before the change. */
export const wasThere = ({ before }: Reading, name: string): boolean =>
  name !== '' && new RegExp(`(?<![\\w$])${name.replaceAll('$', '\\$')}(?![\\w$])`).test(before);
