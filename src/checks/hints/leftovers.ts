// A rename or a removal that a file was left out of. Where nothing compiles that file and no test runs it, it breaks unseen.
import type { Split } from '../../core/gate/check-run';
import type { ChangeRequest } from '../../ports/checks';
import type { HintRules, Sign } from '../../toolchains/hint-rules';
import { isSource, moduleOf, toolchainOf } from '../../toolchains/source';
import { namesIn, tokensIn, type Token } from '../../toolchains/tokens';
import { fileIn, type File } from '../changed-tests/files';
import { sourceNamesOf } from '../changed-tests/follow';
import { changedProgram } from '../program';
import { classify } from '../split/classify';

const mostNames = 20;
const mostHits = 50;
const rulesOf = (path: string): HintRules | undefined => toolchainOf(path)?.hints;
const isInterpreted = (path: string): boolean => rulesOf(path)?.importsModule !== undefined;
const template = /\.(html?|jinja2?|j2|njk|ejs|hbs|mustache)$/;

export async function findLeftovers(
  request: ChangeRequest,
  split: Split,
): Promise<(Sign & { path: string })[]> {
  const { trees, snapshot, rules } = request;
  const signs: (Sign & { path: string })[] = [];
  const homes = await shrunkModules(request, split);
  if (homes.length === 0) return [];
  const { renames, gone } = await sourceNamesOf(request, split);
  const lost = [
    ...renames.filter(({ ofParameter }) => !ofParameter),
    ...[...gone].map((from) => ({ from, to: null })),
  ];
  for (const { from, to } of lost.slice(0, mostNames)) {
    const home = homes.find(({ names }) => names.has(from));
    if (!home) continue;
    const hits = await trees.search(snapshot, { text: from, word: true, limit: mostHits });
    const says = `still uses ${from}, which ${home.path} ${to === null ? 'no longer has' : `now calls ${to}`}`;
    const add = (path: string, line: number): void =>
      void signs.push({ code: 'leftover_name', path, line, says });
    for (const path of new Set(hits.map((hit) => hit.path))) {
      const file =
        isInterpreted(path) && classify(path, rules) === 'code' && (await fileIn(request, snapshot, path));
      const use = file && useOf(file, from, home.path);
      if (use) add(path, file.text.slice(0, use.start).split('\n').length);
    }
    // A template does not say where its values come from, so it counts only once no source has the name.
    if (hits.length < mostHits && !hits.some(({ path }) => isSource(path) && !template.test(path)))
      for (const { path, line, text } of hits)
        if (template.test(path) && callsMember(text, from)) add(path, line);
  }
  return signs;
}

/** Changed files that lost a name, and take over no other module's names wholesale. */
async function shrunkModules(
  request: ChangeRequest,
  split: Split,
): Promise<{ path: string; names: Set<string> }[]> {
  const modules: { path: string; names: Set<string> }[] = [];
  for (const path of changedProgram(request, split).filter(isInterpreted).slice(0, mostHits)) {
    const before = await fileIn(request, request.base, path);
    const after = before && (await fileIn(request, request.snapshot, path));
    if (!after || rulesOf(path)?.passesNamesOn?.test(after.text)) continue;
    const kept = namesIn(after.tokens);
    const names = before.tokens.filter(({ declares, text }) => declares && !kept.has(text));
    if (names.length > 0) modules.push({ path, names: new Set(names.map(({ text }) => text)) });
  }
  return modules;
}

/** Where a file imports the name from that module, or takes it from the name that it gave the module. */
function useOf(file: File, name: string, home: string): Token | undefined {
  const module = { path: home, name: moduleOf(home) };
  const leadsHome = (specifier: string): boolean =>
    rulesOf(file.path)?.importsModule?.(specifier, file.path, module) ?? false;
  const imported = file.imports
    .filter(({ specifiers }) => specifiers.some(leadsHome))
    .flatMap((span) => tokensIn(file, span));
  const owners = namesIn(imported);
  return file.tokens.find(
    (token, at) =>
      token.role === 'name' &&
      token.text === name &&
      (imported.includes(token)
        ? imported[imported.indexOf(token) - 1]?.text !== 'as'
        : file.tokens[at - 1]?.text === '.' && owners.has(file.tokens[at - 2]?.text ?? '')),
  );
}

function callsMember(line: string, name: string): boolean {
  const expressions = line.match(/\{\{.*?\}\}|\{%.*?%\}|<%.*?%>/g) ?? [];
  return expressions.some((expression) => expression.includes(`.${name}(`));
}
