import { distance } from 'fastest-levenshtein';
import type { Plan } from '../../core/contract';
import { treePath } from '../../core/findings/anchors';
import type { Claim } from '../../core/findings/finding';
import { pathMatcher } from '../../core/paths';
import { clipped } from '../../core/wording';
import type { StepContext } from '../../ports/step-context';
import { isInstalledName } from '../../toolchains/files';
import { toolchainOf, isSource } from '../../toolchains/source';
import { planPath } from '../anchoring';
import { exclusionOf } from '../visible-tree';
import { type Mention, mentionsIn } from './mentions';

/** Each symbol costs a search of the whole tree. */
const mostSymbols = 60;
const outsideSnapshots = /(^|\/)(dist|build|out|target|vendor|coverage|tmp|\.venv|venv)\//;

const languageNames = new Set([
  ...[globalThis, Object, Array, Promise, Math, JSON, Number].flatMap((owner) =>
    Object.getOwnPropertyNames(owner),
  ),
  ...[Object, Array, String, Number, Promise, Map, Set, Date, RegExp, EventTarget].flatMap((type) =>
    Object.getOwnPropertyNames(type.prototype),
  ),
  ...(
    'require localStorage sessionStorage querySelector preventDefault requestAnimationFrame ' +
    'print len open range sorted enumerate isinstance getattr setattr hasattr super zip sum int str dict list ' +
    'eval exec repr append make close panic recover unwrap expect clone malloc free printf strcpy memcpy'
  ).split(' '),
]);

/** What a plan takes for granted and the snapshot lacks. Says nothing where the plan's words leave doubt. */
export async function missingFromSnapshot(context: StepContext, plan: Plan): Promise<Claim[]> {
  const { tree, uncovered } = context.state.start;
  const paths = await context.workspace.list(tree);
  const assumed = assumptions(mentionsIn(plan.text), paths);
  const lines = plan.text.split('\n');
  // A symbol may be in a submodule or a nested repository, which no search reaches.
  const searchable = !uncovered.some(({ why }) => /submodule|repositor/i.test(why));
  const symbols = searchable ? assumed.filter(({ kind }) => kind === 'symbol').slice(0, mostSymbols) : [];

  const claims: Claim[] = [];
  for (const mention of assumed) {
    const lack =
      mention.kind === 'file'
        ? await missingFile(context, paths, mention.name, plan)
        : symbols.includes(mention) && (await missingSymbol(context, mention, plan));
    if (!lack) continue;
    const line = mention.line + plan.first_line - 1;
    const quote = (await context.redact(lines[mention.line - 1] ?? '')).trim().slice(0, 4000);
    claims.push({
      severity: isCertain(mention) ? 'major' : 'minor',
      title: `${clipped(mention.name, 200)} does not exist`,
      detail: lack,
      anchor: { path: planPath(plan), line_start: line, line_end: line, quote, side: 'plan', verified: true },
      reproduction: null,
      needs_decision: false,
      same_as: null,
    });
  }
  return claims;
}

/** A call may be to a library, and a file named without its folder may be one that the program writes. */
function isCertain({ kind, name, stance }: Mention): boolean {
  return stance === 'existing' && (kind === 'symbol' || name.includes('/') || isSource(name));
}

/** The first mention of each name that is relied on and nowhere proposed. */
function assumptions(mentions: Mention[], paths: readonly string[]): Mention[] {
  const key = ({ kind, name }: Mention): string => name.split(kind === 'symbol' ? '.' : '/').at(-1) ?? name;
  const proposed = mentions.filter(({ stance }) => stance === 'proposed');
  const names = new Set(proposed.map(key));
  const newFolders = proposed.filter(
    ({ kind, name }) => kind === 'folder' && !paths.some((path) => path.startsWith(name)),
  );
  const relied = mentions.filter(
    (mention) =>
      mention.kind !== 'folder' &&
      (mention.stance === 'existing' || mention.stance === 'called') &&
      !names.has(key(mention)) &&
      !newFolders.some(({ name }) => mention.name.startsWith(name)),
  );
  return relied.filter((mention) => relied.find(({ name }) => name === mention.name) === mention);
}

async function missingFile(
  context: StepContext,
  paths: readonly string[],
  name: string,
  plan: Plan,
): Promise<string | null> {
  const { start, folder } = context.state;
  const spellings = [name, ...(toolchainOf(name)?.modules?.spellings?.(name) ?? [])];
  const present = [...paths, ...start.uncovered.map(({ path }) => path)];
  if (present.some((path) => spellings.some((spelling) => `/${path}`.endsWith(`/${spelling}`)))) return null;
  if (outsideSnapshots.test(name) || name.split('/').some(isInstalledName)) return null;

  const excluded = exclusionOf(context);
  const unseen = pathMatcher(start.uncovered.map(({ path }) => path));
  for (const above of new Set(['.', folder || '.', `${plan.path ?? 'plan'}/..`])) {
    const path = treePath(`${above}/${name}`);
    if (!path || unseen(path) || excluded(path)) return null;
    // Ignored files are in no snapshot, and exist all the same. So does whatever cannot be read.
    if (await context.workspace.readDisk(path).then(Boolean, () => true)) return null;
  }
  const similar = closestPath(
    paths.filter((path) => !excluded(path)),
    name,
  );
  return `The plan treats ${name} as an existing file, and the workspace has none by that name. ${similar ? `Did you mean ${similar}?` : 'Correct the path, or add a step that creates it.'}`;
}

function closestPath(paths: string[], name: string): string | undefined {
  const stem = (path: string): string => path.slice(path.lastIndexOf('/') + 1).replace(/\.\w+$/, '');
  const wanted = stem(name);
  return paths
    .filter((path) => distance(stem(path), wanted) <= Math.min(2, wanted.length / 4))
    .sort((a, b) => distance(a, name) - distance(b, name))[0];
}

async function missingSymbol(
  context: StepContext,
  { name, stance }: Mention,
  plan: Plan,
): Promise<string | null> {
  const { tree } = context.state.start;
  const [member = name, owner] = name.split('.').reverse();
  if (member.length < 3 || languageNames.has(member)) return null;
  // The plan itself may be in the snapshot, and its own words are no evidence.
  const planLines = new Set(plan.text.split('\n').map((line) => line.trim()));
  const occurs = async (text: string): Promise<boolean> => {
    const hits = await context.workspace.search(tree, { text, word: true, limit: planLines.size + 200 });
    return hits.some(
      (hit) => hit.path !== plan.path && !(/\.(md|txt)$/.test(hit.path) && planLines.has(hit.text.trim())),
    );
  };
  if (await occurs(member)) return null;
  // Only the members of the project's own classes can be known to be missing.
  if (owner !== undefined && !(await occurs(`class ${owner}`))) return null;
  return stance === 'existing'
    ? `The plan treats ${name} as existing code, and no file in the workspace holds that name. Correct the name, or add a step that writes it.`
    : `The plan calls ${name}, and no file in the workspace holds that name. Unless it comes from a library, correct the name or add a step that writes it.`;
}
