import { posix } from 'node:path';
import { joinPath } from '../../core/paths';
import type { ChangeRequest } from '../../ports/checks';
import { isInside, type Span } from '../../toolchains/divider';
import { allNames, allPatterns } from '../../toolchains/files';
import type { TreeProject } from '../../toolchains/project';
import { isSource, moduleOf, toolchainOf } from '../../toolchains/source';
import { outlineIn } from '../commands/projects';
import { classify, classifyByName, isDeclaredTestPath, type Kind } from './classify';
import { findReferences } from './references';
import type { RunnerSettings } from './runner-settings';

/** One end of the change. */
export interface Side {
  project: TreeProject;
  settings: RunnerSettings;
}

const manifests = allNames('manifests');
const testLibraries = allPatterns('shadows');
const helperName =
  /helper|util|support|testing|assert|expect|matcher|check|verify|harness|mock|fake|stub|factor(y|ies)/i;
const fixtureName =
  /expected|golden|fixture|(^|[/_.-])(cases|vectors|snapshots?|baselines?|samples?|answers)[/_.-]/i;
/** Data in a folder, other than what describes the project. */
const dataFile =
  /^(?!\.|docs?\/|.*(version|manifest|schema|openapi|config|lock|requirements|licen[cs]e)).*\/.*\.(jsonl?|[ct]sv|txt|xml|ya?ml|in|out|dat|bin)$/i;
const inSupportFolder = /^(support|harness|testing)\//;
const mostFilesRead = 500;

/**
 * Names decide where they are certain. For the rest the rule is use: what the program imports is code, and
 * what looks like a helper and serves only tests is test set-up. A file that exists at the base is judged
 * there, so that a change cannot reclassify it.
 */
export async function findKinds(
  request: ChangeRequest,
  base: Side,
  snapshot: Side,
): Promise<Map<string, Kind>> {
  const kinds = new Map<string, Kind>();
  for (const side of [base, snapshot]) {
    const paths = request.changes
      .filter(({ status }) => (status === 'added') === (side === snapshot))
      .map(({ path }) => path);
    const suspects = new Map<string, Kind>();
    for (const path of paths) {
      const { kind, certain } = await firstGuess(path, side, request, paths.length <= mostFilesRead);
      kinds.set(path, kind);
      if (!certain && kind !== 'code') suspects.set(path, kind);
    }

    const references = await findReferences(request.trees, side.project, [...suspects.keys()]);
    const isCode = (path: string): boolean =>
      (suspects.get(path) ?? classify(path, request.rules)) === 'code' &&
      !side.settings.loaded.has(path) &&
      !side.settings.selects(path);
    for (const path of suspects.keys()) {
      const users = references?.get(path) ?? [];
      const byName =
        classifyByName(path).kind !== 'code' ||
        side.settings.programs.has(path) ||
        side.settings.selects(path);
      const unused = !byName && users.length === 0 && suspects.get(path) === 'support';
      if (unused || users.some((user) => isCode(user) || classifyByName(user).kind === 'mixed'))
        kinds.set(path, 'code');
    }
  }
  for (const { path, status } of request.changes) {
    if (status === 'added' && shadowsTestLibrary(path, base.project)) kinds.set(path, 'configuration');
  }
  return kinds;
}

/** The project's own files are found before its libraries, so a new one can stand in for the assertions. */
function shadowsTestLibrary(path: string, { files }: TreeProject): boolean {
  const library = testLibraries.exec(path)?.[0];
  return library !== undefined && !files.some((file) => file.startsWith(library));
}

async function firstGuess(
  path: string,
  { project, settings }: Side,
  request: ChangeRequest,
  mayRead: boolean,
): Promise<{ kind: Kind; certain: boolean }> {
  const { rules } = request;
  if (isDeclaredTestPath(path, rules)) return { kind: classify(path, rules), certain: true };
  const { kind, certain } = classifyByName(path);
  if (settings.reach.targets.has(path) && kind === 'code') return { kind: 'mixed', certain: true };
  if (settings.reach.libraries.has(path) && kind === 'code' && /(^|\/)(src|lib)\//.test(path))
    return { kind, certain: true };
  if (settings.loaded.has(path) && kind !== 'mixed') {
    // The configuration of a plugin's own tests loads the plugin.
    const isEntry = moduleOf(path) === posix.dirname(path) && /(^|\/)(src|lib)$/.test(moduleOf(path));
    if (kind === 'code' && isEntry) return { kind, certain: true };
    // A module of the program can be preloaded too, such as a polyfill.
    return { kind: 'configuration', certain: certain || !/(^|\/)(src|lib)\//.test(path) };
  }
  if (certain) return { kind, certain };
  if (inPackageTests(path, project)) return { kind, certain: true };
  const settled = await toolchainOf(path)?.setUp?.kindOf?.(path, project);
  if (settled) return { kind: settled, certain: true };
  if (kind === 'test' && mayRead && !settings.selects(path) && !settings.programs.has(path)) {
    const outline = await outlineIn(project, path);
    const plausible =
      !outline?.sound || outline.tests.length > 0 || outline.asserts || outline.usesTestLibrary;
    return plausible || !isSubject(path, project) ? { kind, certain } : { kind: 'code', certain: true };
  }
  if (kind === 'support' && isSource(path) && isSubject(path, project) && isPublished(path, project)) {
    return { kind: 'code', certain: true };
  }
  if (kind !== 'code') return { kind, certain };
  if (settings.selects(path)) return { kind: 'test', certain: false };
  if (
    settings.programs.has(path) &&
    !/(^|\/)(src|lib|bin|app|cmd)\/|build|compile|bundle|generate/.test(path)
  ) {
    return { kind: 'configuration', certain: false };
  }
  if (mayRead && (await mayBeTestData(path, project, request))) return { kind: 'support', certain: false };
  return { kind: mayRead ? await guessByContent(path, project) : 'code', certain: false };
}

/**
 * Data that changes along with source may be what the tests expect of it. Data that changes alone is the change,
 * and the program may read any file in a folder that it names.
 */
async function mayBeTestData(
  path: string,
  { tree }: TreeProject,
  { trees, changes, rules }: ChangeRequest,
): Promise<boolean> {
  const isProgram = (file: string): boolean => isSource(file) && classify(file, rules) === 'code';
  if (!dataFile.test(path) || fixtureName.test(path) || !changes.some((change) => isProgram(change.path)))
    return false;
  const folder = posix.basename(posix.dirname(path)).replace(/\W/g, '.');
  const limit = 1000;
  const hits = await trees.search(tree, {
    text: `["'\`/ ]${folder}/|["'\`/]${folder}["'\`]`,
    regex: true,
    limit,
  });
  return hits.length < limit && !hits.some((hit) => isProgram(hit.path));
}

async function guessByContent(path: string, project: TreeProject): Promise<Kind> {
  const { files, modules, syntax } = toolchainOf(path) ?? {};
  const named = helperName.test(path.split('/').slice(-2).join('/'));
  const isFixture = fixtureName.test(syntax ? posix.basename(path) : path);
  if (!syntax) {
    const isHarness = named && files !== undefined && inSupportFolder.test(path) && !isSubject(path, project);
    return isFixture || isHarness ? 'support' : 'code';
  }
  const outline = named || isFixture || files?.testsByContent ? await outlineIn(project, path) : null;
  if (!outline) return 'code';
  const isTopLevel = (test: Span): boolean => !outline.functions.some((outer) => isInside(test, outer));
  if (files?.testsByContent && outline.tests.some(isTopLevel)) return 'test';
  if (isSubject(path, project)) return 'code';

  // Where a module is a folder, who imports it says nothing about one of its files.
  const standsAlone = !modules?.areFolders;
  const holdsOnlyValues = isFixture && outline.sound && outline.functions.length === 0;
  if (standsAlone && (holdsOnlyValues || inSupportFolder.test(path))) return 'support';
  const published = isPublished(path, project) && /(^|\/)testing(\/|\.\w+$)/.test(path);
  const testLike = outline.usesTestLibrary || (outline.asserts && !/(^|\/)(src|lib)\/(?!.*test)/.test(path));
  return named && testLike && !published ? 'support' : 'code';
}

/** In the folder of tests that stands beside a package's manifest. */
function inPackageTests(path: string, project: TreeProject): boolean {
  const parent = /^(.*?)\/(tests?|specs?|e2e)\//.exec(path)?.[1];
  return parent !== undefined && manifests.some((name) => project.has(joinPath(parent, name)));
}

function isPublished(path: string, project: TreeProject): boolean {
  return toolchainOf(path)?.modules?.isPublished?.(path, project) ?? false;
}

const subjects = new WeakMap<TreeProject, Set<string>>();

/** A file with a test of its own, such as `test_testing` for `testing`, is what is under test. */
export function isSubject(path: string, project: TreeProject): boolean {
  const testOf = /(?:^|\/)(?:test_([^/]+)|([^/]+?)(?:_test|\.(?:test|spec)))\.\w+$/;
  const names =
    subjects.get(project) ??
    new Set(
      project.files.flatMap(
        (file) => (isSource(file) ? testOf.exec(file) : null)?.slice(1).filter(Boolean) ?? [],
      ),
    );
  subjects.set(project, names);
  const module = toolchainOf(path)?.modules?.areFolders
    ? posix.parse(path).name
    : posix.basename(moduleOf(path));
  return names.has(module);
}
