import { allNames } from '../../toolchains/files';
import { headingStance, type NameKind, type Stance, stanceOf } from './stance';

/** A file, folder or symbol that a plan names. */
export interface Mention {
  kind: NameKind;
  name: string;
  /** From 1, in the plan's text. */
  line: number;
  stance: Stance;
}

const otherFiles = 'css|scss|json|jsonc|ya?ml|toml|ini|cfg|xml|proto|graphql|prisma|tf|md|rst|txt';
// A single letter after a dot is as often a member's name, so only the two commonest count.
const sourceFiles = allNames('source').filter((ending) => ending.length > 1 || 'ch'.includes(ending));
const extensions = [...sourceFiles, otherFiles].join('|');
const fileName = new RegExp(
  String.raw`^(?:\./)?((?:[\p{L}\p{N}_.@-]+/)*[\p{L}\p{N}_.-]*[\p{L}\p{N}_]\.(?:${extensions}))(?:[:#]L?[\d:L-]+)?$`,
  'u',
);
const symbolName = /^([A-Za-z_$][\w$]*(?:\.[A-Za-z_$][\w$]*)?)(\(.*\))?$/;
const folderName = /^(?:\.\/)?((?:[\w.@-]+\/)+)$/;
/** A pattern for names, a pair such as `A.md/B.md`, or a file that each user keeps to themselves. */
const notOneFile = /^\.\.|YYYY|XXX|NNN|\.\.\.|path\/to\/|\.(md|json|ya?ml)\/|\.local\./;
const frontMatter = /^---\r?\n[^]*?\n---/;
const severalWords = /[a-z\d][A-Z]|[a-z\d]_[a-z]/;
/** A code span, an address (skipped), or a bare path or call. */
const token =
  /`([^`]+)`|\w+:\/\/\S+|(?<![\w/.~@*{}<>-])([\w.-]+(?:\/[\w.@-]+)*\.\w+(?![\w/*{<])|[\w$.]+\(\))/g;

/** Fenced code is left alone: it shows what will be written. */
export function mentionsIn(plan: string): Mention[] {
  const mentions: Mention[] = [];
  let fence: string | null = null;
  let heading: Stance = 'named';
  let paragraph = '';
  const lines = plan.replace(frontMatter, (matter) => matter.replace(/[^\n]/g, '')).split('\n');
  for (const [index, text] of lines.entries()) {
    const marks = /^\s*(```+|~~~+)/.exec(text)?.[1];
    if (marks && (fence === null || marks.startsWith(fence))) fence = fence === null ? marks : null;
    if (marks || fence !== null) continue;
    if (startsBlock(text)) paragraph = '';
    const next = lines[index + 1] ?? '';
    const found = mentionsInLine(paragraph, text, startsBlock(next) ? '' : next, heading);
    mentions.push(...found.map((mention) => ({ ...mention, line: index + 1 })));
    const isHeading = /^\s*(#|\*\*.*\*\*\s*$)|:\s*$/.test(text);
    if (isHeading) heading = headingStance(text);
    paragraph = isHeading ? '' : `${paragraph} ${text}`.slice(-400);
  }
  return mentions;
}

function startsBlock(line: string): boolean {
  return /^\s*($|[-*+#|>]|\d+[.)]\s|```)/.test(line);
}

function mentionsInLine(
  earlier: string,
  text: string,
  later: string,
  heading: Stance,
): Omit<Mention, 'line'>[] {
  return [...text.slice(0, 4000).matchAll(token)].flatMap((match) => {
    const named = identify(match[1]?.trim() ?? match[2] ?? '', match[1] !== undefined);
    if (!named) return [];
    const sentenceEnd = /(?<!e\.g)[.;!?]\s/;
    const before = `${earlier} ${text.slice(0, match.index)}`.split(sentenceEnd).at(-1) ?? '';
    const after = `${text.slice(match.index + match[0].length)} ${later}`.split(sentenceEnd)[0] ?? '';
    return [{ ...named, stance: stanceOf(named.kind, before, after, heading) }];
  });
}

function identify(text: string, inCode: boolean): Pick<Mention, 'kind' | 'name'> | null {
  const folder = folderName.exec(text)?.[1];
  if (folder) return { kind: 'folder', name: folder };
  const file = fileName.exec(text)?.[1];
  if (file) {
    // Node.js and Vue.js are not files.
    const isProduct =
      !file.includes('/') && file.endsWith('.js') && /^[A-Z]|^(node|next|vue|three|d3)\./.test(file);
    return (isProduct && !inCode) || notOneFile.test(file) ? null : { kind: 'file', name: file };
  }
  const [, name, call] = symbolName.exec(text) ?? [];
  return name && (call ?? (inCode && severalWords.test(name))) ? { kind: 'symbol', name } : null;
}
