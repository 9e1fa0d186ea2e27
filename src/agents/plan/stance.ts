import { toolchains } from '../../toolchains/all';

export type NameKind = 'file' | 'folder' | 'symbol';

/**
 * `proposed`: the plan will make it. `existing`: the plan says that it is there, or changes it. `called`: the plan
 * calls it, as it might a library's function. `named`: the words do not tell.
 */
export type Stance = 'proposed' | 'existing' | 'called' | 'named';

const oneOf = (words: string): RegExp => new RegExp(`^(${words.trim().split(/\s+/).join('|')})$`);

const makes = oneOf(`
  creat(e|es|ed|ing) new introduc(e|es|ing) writ(e|es|ing) generat(e|es|ed|ing) defin(e|es|ing) implement(s|ing)?
  add(s|ed|ing)? expos(e|es|ing) export(s|ing)? extract(s|ing)? split(s|ting)? put place scaffold emits? outputs?
  produces? saves? stores? named called into becomes? provides? build`);
const changes = oneOf(`
  reus(e|es|ing) modif(y|ies|ying) updat(e|es|ing) edit(s|ing)? chang(e|es|ing) fix(es|ing)? refactor(s|ing)?
  extend(s|ing)? patch rewrite renam(e|es|ing) remov(e|es|ing) delet(e|es|ing) mov(e|es|ing) replac(e|es|ing) adjust`);
const describes = oneOf('existing current currently already today see lives? defined');
const calls = oneOf('call(s|ing)? invok(e|es|ing) us(e|es|ing)');
/** Words between a verb and its object. `_` stands for another name. */
const glue = oneOf('the our _ and file module function method class helper');

const hedge =
  /\b(e\.g|for example|such as|something like|maybe|perhaps|possibly|could|might|if (it|there|one|present|any|needed|created)|there is no|no longer|not exist|not yet|optionally)\b/i;
const registries = toolchains.flatMap(({ dependencies }) => dependencies?.registries ?? []).join('|');
const fromLibrary = new RegExp(
  String.raw`\b(librar(y|ies)|packages?|built-?in|standard|stdlib|native|framework|sdk|crate|gem|hook|upstream|${registries})\b`,
  'i',
);
/** As in "lodash's `debounce`". */
const someonesOwn = /\w['’]s\s+(\w+\s+)?$/;
const fromPackage = /^\W*from\s+`?[\w@-]+`?(\s|[,)]|\.?$)/;
const fromProject = /^\W*(helper\b|(\w+ )?(from|defined in) `?[\w.-]+\/\S+\.\w)/;
const saidToBeNew =
  /^\W*(new\b|create\b|to be (created|added|written)|will (be|hold|contain)|replaces\b)|\((new|create)\b[^)]*\)|, a new\b/i;
const saidToExist = /^\W*((\w+ )?(already|currently)|modify|edit|update)\b|^\W*\((existing|modified)\)/i;

export function headingStance(text: string): Stance {
  if (/\b(new|create|created|add|added)\b/i.test(text)) return 'proposed';
  return /\b(existing|current|modify|modified|to (edit|update))\b/i.test(text) ? 'existing' : 'named';
}

/** Goes by the nearest telling word before a name, within its sentence. */
export function stanceOf(kind: NameKind, before: string, after: string, heading: Stance): Stance {
  const lead = withoutNames(before).replace(/\([^()]*\)/g, ' ');
  // A ticked step has already changed what it names.
  if (/\[x\]/i.test(lead)) return 'named';
  const rest = withoutNames(after);
  const words = lead.toLowerCase().match(/[a-z]+|_|->|→/g) ?? [];
  const at = words.findLastIndex((word) => [makes, changes, describes, calls].some((cue) => cue.test(word)));
  const cue = words[at] ?? '';
  const since = words.slice(at + 1).filter((word) => !glue.test(word));

  // "Add a flag to X" changes X, while "add tests to X" often makes it.
  const addsTo =
    cue.startsWith('add') &&
    !lead.includes('(') &&
    /^(to|in)$/.test(since.at(-1) ?? '') &&
    !since.some((word) => /^tests?$/.test(word));
  const isDestination =
    /^(renam|mov|replac|chang|rewrit|updat|refactor)/.test(cue) &&
    since.some((word) => /^(to|with|by|as|->|→)$/.test(word));
  if (saidToBeNew.test(rest) || (makes.test(cue) && !addsTo) || isDestination) return 'proposed';

  const sentence = `${lead} ${rest}`;
  if (hedge.test(sentence)) return 'named';
  if (kind === 'symbol' && (fromLibrary.test(sentence) || someonesOwn.test(lead) || fromPackage.test(after)))
    return 'named';
  if (addsTo || saidToExist.test(rest)) return 'existing';
  if (at < 0) {
    if (words.at(-1) === 'in' && words.length <= 2 && heading !== 'proposed') return 'existing';
    return words.length === 0 ? heading : 'named';
  }

  // "Fix the rounding in X" still changes the file X, but a symbol far from its verb is more often a new one.
  const isPlace = kind === 'file' && since.length <= 6 && /^(in|from|of|at)$/.test(since.at(-1) ?? '');
  if (since.length > 0 && !isPlace) return 'named';
  if (!calls.test(cue) || kind === 'file' || fromProject.test(after)) return 'existing';
  return cue.startsWith('us') ? 'named' : 'called';
}

/** So that the words of a path or of code are not read as the plan's own. */
function withoutNames(text: string): string {
  return text.replace(/`[^`]*`|[\w.-]+\/\S*\.\w+/g, ' _ ');
}
