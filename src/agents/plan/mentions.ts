/** A file or symbol that a plan names. */
export interface Mention {
  kind: 'file' | 'symbol';
  name: string;
  /** From 1, in the plan's text. */
  line: number;
  /**
   * `proposed`: the plan will make it. `existing`: the plan says that it is there, or changes it. `called`: the
   * plan calls it, as it might a library's function. `named`: the words do not tell.
   */
  stance: 'proposed' | 'existing' | 'called' | 'named';
}

const extensions =
  '[cm]?[jt]sx?|py|pyi|rb|go|rs|java|kts?|scala|swift|cs|c|cc|cpp|h|hpp|php|exs?|dart|lua|sh|ps1|sql|vue|svelte|' +
  'html|css|scss|json|jsonc|ya?ml|toml|ini|cfg|xml|gradle|proto|graphql|prisma|tf|md|rst|txt';
const fileName = new RegExp(
  String.raw`^(?:\./)?((?:[\p{L}\p{N}_.@-]+/)*[\p{L}\p{N}_.-]*[\p{L}\p{N}_]\.(?:${extensions}))(?:[:#]L?[\d:L-]+)?$`,
  'u',
);
const symbolName = /^([A-Za-z_$][\w$]*(?:\.[A-Za-z_$][\w$]*)?)(\(.*\))?$/;
const severalWords = /[a-z\d][A-Z]|[a-z\d]_[a-z]/;
/** A code span, an address (skipped), or a bare path or call. */
const token =
  /`([^`]+)`|\w+:\/\/\S+|(?<![\w/.~@*{}<>-])([\w.-]+(?:\/[\w.@-]+)*\.\w+(?![\w/*{<])|[\w$.]+\(\))/g;

const cues = {
  proposed:
    /^(creat(e|es|ed|ing)|new|introduc(e|es|ing)|writ(e|es|ing)|generat(e|es|ed|ing)|defin(e|es|ing)|implement(s|ing)?|add(s|ed|ing)?|expos(e|es|ing)|export(s|ing)?|extract(s|ing)?|split(s|ting)?|put|place|scaffold|emit(s)?|outputs?|produces?|saves?|stores?|named|called|into|becomes?|provide(s)?|build)$/,
  existing:
    /^(existing|current|currently|already|today|reus(e|es|ing)|modif(y|ies|ying)|updat(e|es|ing)|edit(s|ing)?|chang(e|es|ing)|fix(es|ing)?|refactor(s|ing)?|extend(s|ing)?|patch|rewrite|renam(e|es|ing)|remov(e|es|ing)|delet(e|es|ing)|mov(e|es|ing)|replac(e|es|ing)|adjust|see|lives?|defined)$/,
  called: /^(call(s|ing)?|invok(e|es|ing)|us(e|es|ing))$/,
};
const hedge =
  /\b(e\.g|for example|such as|something like|maybe|perhaps|could|might|if (it|there|one|present|any|needed)|there is no|no longer|not exist|not yet|optionally)\b/i;
const foreign =
  /\b(librar(y|ies)|packages?|built-?in|standard|stdlib|native|framework|sdk|crate|gem|hook|upstream|npm|pip|[A-Z]\w+['’]s)\b/i;

/** Fenced code is left alone: it shows what will be written. */
export function mentionsIn(plan: string): Mention[] {
  const mentions: Mention[] = [];
  let fence: string | null = null;
  let heading: Mention['stance'] = 'named';
  let paragraph = '';
  const lines = plan.split('\n');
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

function headingStance(text: string): Mention['stance'] {
  if (/\b(new|create|created|add|added)\b/i.test(text)) return 'proposed';
  return /\b(existing|current|modify|modified|to (edit|update))\b/i.test(text) ? 'existing' : 'named';
}

function mentionsInLine(
  earlier: string,
  text: string,
  later: string,
  heading: Mention['stance'],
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
  const file = fileName.exec(text)?.[1];
  if (file) {
    // Node.js and Vue.js are not files.
    const isProduct =
      !file.includes('/') && file.endsWith('.js') && /^[A-Z]|^(node|next|vue|three|d3)\./.test(file);
    return (isProduct && !inCode) || file.startsWith('..') ? null : { kind: 'file', name: file };
  }
  const [, name, call] = symbolName.exec(text) ?? [];
  return name && (call ?? (inCode && severalWords.test(name))) ? { kind: 'symbol', name } : null;
}

/** Goes by the nearest telling word before the name, within its sentence. */
function stanceOf(
  kind: Mention['kind'],
  before: string,
  after: string,
  heading: Mention['stance'],
): Mention['stance'] {
  const prose = (text: string): string => text.replace(/`[^`]*`|\S*[\w-]\/[\w-]\S*\.\w+/g, ' _ ');
  const [lead, rest] = [prose(before), prose(after)];
  if (
    /^\W*(\(?new\b|create\b|to be (created|added|written)|will (be|hold|contain))|\((new|create)\b[^)]*\)|, a new\b/i.test(
      rest,
    )
  )
    return 'proposed';
  const words = lead.toLowerCase().match(/[a-z]+|_|->|→/g) ?? [];
  const at = words.findLastIndex((word) => Object.values(cues).some((cue) => cue.test(word)));
  const cue = words[at] ?? '';
  const since = words.slice(at + 1);
  // "Add a flag to X" changes X, and "add a flag to X and Y" changes both.
  const addsTo =
    /^add/.test(cue) &&
    !since.includes('tests') &&
    !since.includes('test') &&
    /^(to|in)$/.test(since.findLast((word) => !/^(the|_|and|file|function|class|method)$/.test(word)) ?? '');
  if (cues.proposed.test(cue) && !(addsTo && (kind === 'file' || since.length > 1))) return 'proposed';
  if (
    /^(renam|mov|replac|chang|rewrit|updat|refactor)/.test(cue) &&
    since.some((word) => /^(to|with|by|as|->|→)$/.test(word))
  )
    return 'proposed';

  if (hedge.test(`${lead} ${rest}`)) return 'named';
  if (
    kind === 'symbol' &&
    (foreign.test(`${lead} ${rest}`) || /^\W*from\s+`?[\w@-]+`?(\s|[,)]|\.?$)/.test(after))
  )
    return 'named';
  const saidToExist =
    /^\W*(\w+ )?(already|currently|today)\b|^\W*(modify|edit|update)\b|\((existing|modify|modified|edit)\)/i.test(
      rest,
    );
  if (saidToExist || addsTo) return 'existing';
  // Far from its verb, a symbol is more likely a new option or variable than the thing that is changed.
  const near =
    since.filter((word) => !/^(the|our|_|and|function|method|class|helper)$/.test(word)).length <=
    (kind === 'file' ? 6 : 0);
  if (cues.existing.test(cue) && near) return 'existing';
  if (cues.called.test(cue) && near) {
    const placed = /^\W*(\w+ )?(from|defined in) `?[\w.-]+\/\S+\.\w/.test(after) || /^\W*helper\b/.test(rest);
    if (kind === 'file' || placed) return 'existing';
    return cue.startsWith('us') ? 'named' : 'called';
  }
  if (at < 0 && words.at(-1) === 'in' && words.length <= 2)
    return heading === 'proposed' ? 'named' : 'existing';
  return at < 0 && words.length === 0 ? heading : 'named';
}
