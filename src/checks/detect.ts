import { posix } from 'node:path';
import type { CheckRules } from '../core/contract';
import { foldersUpFrom } from '../core/paths';
import type { TreeId } from '../core/snapshot';
import type { Trees } from '../ports/workspace';
import { toolchains } from '../toolchains/all';
import type { TreeProject } from '../toolchains/project';
import { inFolder } from '../toolchains/quote';
import type { Site } from '../toolchains/site';
import type { Detected, Toolchain } from '../toolchains/toolchain';
import { projectInTree } from './commands/projects';
import { reachOf } from './commands/reach';
import { affectedProjects, innerProjects, isWithin, marksProject } from './inner-projects';
import { classifyByName } from './split/classify';
import { staticCommands } from './static-commands';

interface Request {
  trees: Trees;
  tree: TreeId;
  folder: string;
  root: string;
  /** Without the seats' keys. */
  env: NodeJS.ProcessEnv;
  /** The paths of the change. Null when it is yet to be written, or there is none. */
  changed?: string[] | null;
}

interface Found {
  folder: string;
  toolchain: Toolchain;
  detected: Detected;
}

/** The commands that the manifests of a folder imply, and those of the projects inside it that the change concerns. */
export async function detectCommands(
  request: Request,
): Promise<Pick<CheckRules, keyof Detected | 'projects'>> {
  const { folder, changed } = request;
  const project = await projectInTree(request.trees, request.tree);
  const inner = innerProjects(project, folder);
  const found: Found[] = [];
  for (const each of [folder, ...inner]) found.push(...(await detectIn(each, request, project, found)));

  const all = [...new Set(found.map((each) => each.folder))];
  const affected = changed ? await affectedProjects(all, changed, request.trees, project) : [];
  const ran = all.includes(folder)
    ? all.filter((each) => each === folder || affected.includes(each))
    : all.filter((each) => affected.length === 0 || affected.includes(each));
  const gather = (kind: keyof Detected): string[] =>
    found
      .filter((each) => ran.includes(each.folder))
      .flatMap((each) =>
        (each.detected[kind] ?? []).map((command) =>
          inFolder(posix.relative(`/${folder}`, `/${each.folder}`), command),
        ),
      );
  return {
    commands: gather('commands'),
    build_commands: gather('build_commands'),
    setup_commands: gather('setup_commands'),
    ...(gather('static_commands').length > 0 && { static_commands: gather('static_commands') }),
    ...(all.some((each) => each !== folder)
      ? { projects: { ran, left_out: all.filter((each) => !ran.includes(each)) } }
      : {}),
  };
}

/** What a folder adds to the commands of the folders above it. */
async function detectIn(
  folder: string,
  request: Request,
  project: TreeProject,
  earlier: Found[],
): Promise<Found[]> {
  const above = earlier.filter((each) => isWithin(each.folder, folder));
  for (const outer of above) if (await leadsInto(folder, outer, project)) return [];

  const found: Found[] = [];
  for (const way of ['detect', 'detectOtherwise'] as const) {
    if (found.length > 0 || (way === 'detectOtherwise' && above.length > 0)) break;
    for (const toolchain of toolchains) {
      if (!toolchain[way]) continue;
      const site = siteOf(folder, toolchain, request, project);
      const isMarked = marksProject(toolchain, project, folder);
      if (folder !== request.folder && way === 'detect' && !isMarked) continue;
      const isCovered = above.some((each) => each.toolchain === toolchain);
      if (isCovered && !(await toolchain.standsApart?.(site))) continue;
      const detected = await toolchain[way](site);
      if (!detected.commands?.length) continue;
      if (folder === request.folder || (await hasTests(site, toolchain)))
        found.push({ folder, toolchain, detected });
    }
  }
  const [first] = found;
  if (first) {
    const site = siteOf(folder, first.toolchain, request, project);
    first.detected = {
      ...first.detected,
      static_commands: await staticCommands(
        site,
        found.map(({ detected }) => detected),
      ),
    };
  }
  return found;
}

/** A command that finds no test fails the check, and a helper tool's folder often has none. */
async function hasTests(
  { files, trees, project, folder }: Site,
  { inlineTests }: Toolchain,
): Promise<boolean> {
  if (files.some((file) => classifyByName(file).kind === 'test')) return true;
  const text = inlineTests?.areCollected('') ? inlineTests.marks.join('|') : '';
  return (await trees.search(project.tree, { text, regex: true, under: folder, limit: 1 })).length > 0;
}

/** Whether an outer project's commands go into the folder by themselves. */
async function leadsInto(folder: string, outer: Found, project: TreeProject): Promise<boolean> {
  const { invocations } = await reachOf(outer.detected.commands ?? [], outer.folder, project);
  return invocations.some(
    (call) =>
      !call.plain &&
      [call.folder, ...call.words.slice(1).map((word) => posix.join(call.folder, word))].some((place) =>
        isWithin(folder, place),
      ),
  );
}

function siteOf(
  folder: string,
  toolchain: Toolchain,
  { trees, root, env }: Request,
  project: TreeProject,
): Site {
  const prefix = folder === '' ? '' : `${folder}/`;
  return {
    trees,
    project,
    root,
    env,
    folder,
    upwards: foldersUpFrom(prefix),
    files: project.files.flatMap((file) => (file.startsWith(prefix) ? [file.slice(prefix.length)] : [])),
    inner: () =>
      innerProjects(project, folder)
        .filter((each) => marksProject(toolchain, project, each))
        .map((each) => each.slice(prefix.length)),
    read: async (name) => (await project.read(prefix + name)) ?? '',
    hasOtherManifest: toolchains.some(
      (other) => other !== toolchain && other.files.manifests?.some((name) => project.has(prefix + name)),
    ),
    reach: (command) => reachOf([command], folder, project),
  };
}
