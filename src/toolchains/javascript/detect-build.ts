import path from 'node:path';
import { joinPath } from '../../core/paths';
import type { Reach } from '../commands';
import { asRecord } from '../data';
import { inFolder } from '../quote';
import type { Site } from '../site';
import { workspaceOf, type Manifest, type Member } from './workspaces';

const outputFolders = ['dist', 'build', 'lib', 'out'];

/** What must run first, where the tests load an output folder that is not in the tree and do not make it. */
export async function buildCommands(
  site: Site,
  command: string,
  manager: string,
  manifest: Manifest,
): Promise<string[]> {
  const reach = await site.reach(command);
  if (await buildsFirst(site, reach, `${command} ${String(asRecord(manifest.scripts).test)}`)) return [];
  const build = `${manager} run build`;
  const workspace = await workspaceOf(site);
  const atRoot = workspace?.folder === site.folder;
  const members = workspace?.members ?? [];
  const tested = atRoot ? members.filter((member) => hasTests(site, member)) : [];
  const siblings = builtSiblings(site, members, [manifest, ...tested.map((member) => member.manifest)]);
  const needed =
    workspace && siblings.length > 0 && !(await runsFromSource(site, workspace.folder)) ? siblings : [];
  for (const member of [...tested, { folder: site.folder, manifest }]) {
    if (!needed.includes(member) && hasBuild(member.manifest) && (await loadsOwnOutput(site, reach, member)))
      needed.push(member);
  }
  // The root's script knows the order best, but it also builds what no test needs, which may well fail.
  const buildsNoMore = members.every((member) => needed.includes(member) || !hasBuild(member.manifest));
  if (atRoot && needed.length > 0 && hasBuild(manifest) && buildsNoMore) return [build];
  return needed.map(({ folder }) => inFolder(path.posix.relative(`/${site.folder}`, `/${folder}`), build));
}

const testFile = /(^|[/._-])(tests?|spec)[/._-].*[jt]sx?$/;

const hasTests = ({ project }: Site, { folder, manifest }: Member): boolean =>
  'test' in asRecord(manifest.scripts) ||
  project.files.some((file) => file.startsWith(`${folder}/`) && testFile.test(file.slice(folder.length)));

const hasBuild = ({ scripts }: Manifest): boolean => typeof asRecord(scripts).build === 'string';

async function buildsFirst(site: Site, { invocations, scripts }: Reach, script: string): Promise<boolean> {
  const compiles = invocations.some(
    (call) =>
      call.plain &&
      /\b(tsc|tsup|esbuild|rollup|webpack|babel|build)\b(?!.*--noEmit)/.test(call.words.join(' ')),
  );
  if (compiles || [...scripts.values()].some((names) => names.has('build'))) return true;

  const taskRunner = /\b(turbo|nx)\b/.exec(script)?.[1];
  // With --parallel, Turborepo disregards what a task depends on.
  if (!taskRunner || (taskRunner === 'turbo' && script.includes('--parallel'))) return false;
  return /"test"\s*:\s*\{[^{}]*"dependsOn"\s*:\s*\[[^\]]*build"/.test(await site.read(`${taskRunner}.json`));
}

/** A pattern for the output folders that a package could have and the tree lacks. */
function absentOutputs({ project: { files } }: Site, folder: string): string | null {
  const absent = outputFolders.filter((name) => {
    const prefix = `${joinPath(folder, name)}/`;
    return !files.some((file) => file.startsWith(prefix));
  });
  return absent.length > 0 ? `(${absent.join('|')})` : null;
}

const within = (output: string): RegExp => new RegExp(`(^|")(\\./)?${output}(/|$)`);
const entryPoints = ({ main, exports }: Manifest): string => JSON.stringify([main, exports]);

async function loadsOwnOutput(site: Site, reach: Reach, { folder, manifest }: Member): Promise<boolean> {
  const output = absentOutputs(site, folder);
  if (output === null) return false;
  const inOutput = within(output);
  const calls = reach.invocations.filter((call) => call.runner && call.folder === folder);
  if (calls.some((call) => call.words.some((word) => inOutput.test(word)))) return true;

  const ownName = typeof manifest.name === 'string' ? `|${manifest.name.replaceAll('.', '\\.')}` : '';
  const viaManifest = inOutput.test(entryPoints(manifest))
    ? `|(from |require\\()['"](\\.\\./?${ownName})['"]`
    : '';
  const text = `\\./${output}[/'"]${viaManifest}`;
  const under = folder === '' ? undefined : folder;
  const hits = await site.trees.search(site.project.tree, { text, regex: true, under, limit: 500 });
  return hits.some((hit) => testFile.test(hit.path));
}

/** The packages that these depend on and that cannot be imported until they are built, each after its own. */
function builtSiblings(site: Site, members: Member[], tested: Manifest[]): Member[] {
  const ordered: Member[] = [];
  const unseen = new Map(members.map((member) => [member.manifest.name, member]));
  function visit({ dependencies, devDependencies, peerDependencies }: Manifest): void {
    for (const name of [dependencies, devDependencies, peerDependencies].flatMap((all) =>
      Object.keys(asRecord(all)),
    )) {
      const member = unseen.get(name);
      if (!member) continue;
      unseen.delete(name);
      visit(member.manifest);
      ordered.push(member);
    }
  }
  tested.forEach(visit);
  return ordered.filter(({ folder, manifest }) => {
    const output = hasBuild(manifest) && absentOutputs(site, folder);
    const entries = entryPoints(manifest);
    return output && within(output).test(entries) && !within('src').test(entries);
  });
}

/** A runner that is pointed at its siblings' source needs no build, which could cost far more than the tests. */
async function runsFromSource({ project, folder }: Site, root: string): Promise<boolean> {
  const settings = project.files.filter(
    (file) =>
      /(^|\/)(tsconfig|vite|vitest|jest)\.[\w.]+$/.test(file) &&
      [root, folder].includes(joinPath(file, '..')),
  );
  const texts = await Promise.all(settings.map((file) => project.read(file)));
  return texts.some((text) => /^(?!\s*\/[/*]).*("paths"|\balias\b|\bmoduleNameMapper\b)/m.test(text ?? ''));
}
