import { asRecord } from './commands/package-scripts';
import { isPlain, runnerOf } from './commands/programs';
import type { Site } from './commands/projects';
import { reachOf, type Reach } from './commands/reach';

type Manifest = Record<string, unknown>;

const outputFolders = ['dist', 'build', 'lib', 'out'];

/**
 * The tests load an output folder that is not in the tree, and their command does not make it.
 * `members` are the workspace's packages, by their folder with its closing slash.
 */
export async function needsBuild(
  site: Site,
  command: string,
  manifest: Manifest,
  members: Map<string, Manifest>,
): Promise<boolean> {
  const reach = await reachOf([command], site.folder, site.project);
  if (await buildsFirst(site, reach, manifest)) return false;
  if (hasBuild(manifest) && (await loadsOwnOutput(site, reach, manifest))) return true;
  return loadsSiblingOutput(site, members);
}

const hasBuild = ({ scripts }: Manifest): boolean => typeof asRecord(scripts).build === 'string';

async function buildsFirst(
  site: Site,
  { invocations, scripts }: Reach,
  manifest: Manifest,
): Promise<boolean> {
  const compiles = invocations.some(
    (call) =>
      isPlain(call) &&
      /\b(tsc|tsup|esbuild|rollup|webpack|babel|build)\b(?!.*--noEmit)/.test(call.words.join(' ')),
  );
  if (compiles || [...scripts.values()].some((names) => names.has('build'))) return true;

  const script = String(asRecord(manifest.scripts).test);
  const taskRunner = /\b(turbo|nx)\b/.exec(script)?.[1];
  // With --parallel, Turborepo disregards what a task depends on.
  if (!taskRunner || (taskRunner === 'turbo' && script.includes('--parallel'))) return false;
  return /"test"\s*:\s*\{[^{}]*"dependsOn"\s*:\s*\[[^\]]*build"/.test(await site.read(`${taskRunner}.json`));
}

/** A pattern for the output folders that a package could have and the tree lacks. */
function absentOutputs({ files }: Site, folder: string): string | null {
  const absent = outputFolders.filter((name) => !files.some((file) => file.startsWith(`${folder}${name}/`)));
  return absent.length > 0 ? `(${absent.join('|')})` : null;
}

const within = (output: string): RegExp => new RegExp(`(^|")(\\./)?${output}(/|$)`);
const entryPoints = ({ main, exports }: Manifest): string => JSON.stringify([main, exports]);

async function loadsOwnOutput(site: Site, reach: Reach, manifest: Manifest): Promise<boolean> {
  const output = absentOutputs(site, '');
  if (output === null) return false;
  const inOutput = within(output);
  if (reach.invocations.some((call) => runnerOf(call) && call.words.some((word) => inOutput.test(word))))
    return true;

  const ownName = typeof manifest.name === 'string' ? `|${manifest.name.replaceAll('.', '\\.')}` : '';
  const viaManifest = inOutput.test(entryPoints(manifest))
    ? `|(from |require\\()['"](\\.\\./?${ownName})['"]`
    : '';
  const text = `\\./${output}[/'"]${viaManifest}`;
  const under = site.folder === '' ? undefined : site.folder;
  const hits = await site.trees.search(site.project.tree, { text, regex: true, under, limit: 500 });
  return hits.some((hit) => /(^|[/._-])(tests?|spec)[/._-].*[jt]sx?$/.test(hit.path));
}

/** One package depends on another that can only be imported once it is built. */
async function loadsSiblingOutput(site: Site, members: Map<string, Manifest>): Promise<boolean> {
  const imported = new Set(
    [...members.values()].flatMap(({ dependencies, devDependencies, peerDependencies }) =>
      [dependencies, devDependencies, peerDependencies].flatMap((names) => Object.keys(asRecord(names))),
    ),
  );
  const built = [...members].some(([folder, member]) => {
    if (!imported.has(String(member.name)) || !hasBuild(member)) return false;
    const output = absentOutputs(site, folder);
    const entries = entryPoints(member);
    return output !== null && within(output).test(entries) && !within('src').test(entries);
  });
  if (!built) return false;

  // A runner that is pointed at the source needs no build, which could cost far more than the tests.
  const settings = site.files.filter((file) => /^(tsconfig|vite|vitest|jest)\.[\w.]+$/.test(file));
  const texts = await Promise.all(settings.map((file) => site.read(file)));
  return !texts.some((text) => /^(?!\s*\/[/*]).*("paths"|\balias\b|\bmoduleNameMapper\b)/m.test(text));
}
