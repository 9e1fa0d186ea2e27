import { posix } from 'node:path';
import { joinPath } from '../../core/paths';
import type { ChangeRequest } from '../../engine/ports/checks';
import type { TreeProject } from '../../toolchains/project';
import { isTestOnlyModule } from '../../toolchains/rust/modules';
import { classify, classifyByName, isDeclaredTestPath, isScript, isSource, type Kind } from './classify';
import { findReferences } from './references';
import type { RunnerSettings } from './runner-settings';

/** One end of the change. */
export interface Side {
  project: TreeProject;
  settings: RunnerSettings;
}

const manifests = [
  'package.json',
  'pyproject.toml',
  'setup.py',
  'setup.cfg',
  'go.mod',
  'Cargo.toml',
  'pom.xml',
];
const helperName =
  /helper|util|support|testing|assert|expect|matcher|check|verify|harness|mock|fake|stub|factor(y|ies)/i;
const fixtureName =
  /expected|golden|fixture|(^|[/_.-])(cases|vectors|snapshots?|baselines?|samples?|answers)[/_.-]/i;
/** Data in a folder, other than what describes the project. */
const dataFile =
  /^(?!\.|docs?\/|.*(version|manifest|schema|openapi|config|lock|requirements|licen[cs]e)).*\/.*\.(jsonl?|[ct]sv|txt|xml|ya?ml|in|out|dat|bin)$/i;
const usesTestLibrary =
  /['"](node:test|vitest|@jest\/globals|chai|tape|ava|@testing-library\/[\w-]+|testing|github\.com\/stretchr\/testify\/\w+)['"]|^\s*(import|from) (pytest|unittest)\b|\bexpect\(.*\)\.(to|not)/m;
const asserts = /['"](node:)?assert(\/strict)?['"]|^\s*assert |AssertionError/m;
const definesTests = /^(describe|test|it)(\.\w+)?\(\s*['"`]/m;
const definesBehaviour = /\b(function|def|class|lambda)\b|=>|\)\s*\{/;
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
  const library =
    /^(src\/)?(_?pytest|unittest|doctest|pluggy)(\.py$|\/)|^.*src\/main\/java\/org\/(junit|testng|assertj|hamcrest)\//.exec(
      path,
    )?.[0];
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
  if (settings.loaded.has(path) && kind !== 'mixed') {
    // A module of the program can be preloaded too, such as a polyfill.
    return { kind: 'configuration', certain: certain || !/(^|\/)(src|lib)\//.test(path) };
  }
  if (certain) return { kind, certain };
  if (inPackageTests(path, project)) return { kind, certain: true };
  if (path.endsWith('.rs')) {
    if (!(await isTestOnlyModule(path, project))) return { kind: 'code', certain: true };
    return {
      kind: /#\[[\w:]*test\b/.test((await project.read(path)) ?? '') ? 'test' : 'support',
      certain: true,
    };
  }
  if (kind === 'test' && mayRead && !settings.selects(path) && !settings.programs.has(path)) {
    const text = (await project.read(path)) ?? '';
    const plausible =
      !(isScript(path) || path.endsWith('.py')) ||
      /\b(assert|expect|describe|def test|TestCase|tape|ava)|\b(test|it)\(/.test(text);
    return plausible || !isSubject(path, project) ? { kind, certain } : { kind: 'code', certain: true };
  }
  if (kind === 'support' && isSource(path) && isSubject(path, project) && isInPythonPackage(path, project)) {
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
  if (!isSource(path)) return fixtureName.test(path) ? 'support' : 'code';
  if (await isTableOfAnswers(path, project)) return 'support';
  const named = helperName.test(path.split('/').slice(-2).join('/'));
  if (!named && !isScript(path)) return 'code';
  const text = (await project.read(path)) ?? '';
  if (isScript(path) && definesTests.test(text)) return 'test';
  if (/^(support|harness|testing)\/.*(?<!\.go)$/.test(path) && !isSubject(path, project)) return 'support';
  const published = isInPythonPackage(path, project) && /(^|\/)testing(\/|\.py$)/.test(path);
  const testLike =
    usesTestLibrary.test(text) || (asserts.test(text) && !/(^|\/)(src|lib)\/(?!.*test)/.test(path));
  return named && testLike && !published && !isSubject(path, project) ? 'support' : 'code';
}

/** A module that is named like a fixture and holds only values. */
async function isTableOfAnswers(path: string, project: TreeProject): Promise<boolean> {
  if (!(isScript(path) || path.endsWith('.py')) || !fixtureName.test(posix.basename(path))) return false;
  return !isSubject(path, project) && !definesBehaviour.test((await project.read(path)) ?? '');
}

/** In the folder of tests that stands beside a package's manifest. */
function inPackageTests(path: string, project: TreeProject): boolean {
  const parent = /^(.*?)\/(tests?|specs?|e2e)\//.exec(path)?.[1];
  return parent !== undefined && manifests.some((name) => project.has(joinPath(parent, name)));
}

function isInPythonPackage(path: string, project: TreeProject): boolean {
  return path.endsWith('.py') && project.has(joinPath(path, '../__init__.py'));
}

const subjects = new WeakMap<TreeProject, Set<string>>();

/** A file with a test of its own, such as `test_testing.py` for `testing.py`, is what is under test. */
function isSubject(path: string, project: TreeProject): boolean {
  const testOf = /(?:^|\/)(?:test_([^/]+)\.py|([^/]+?)(?:_test\.(?:py|go)|\.(?:test|spec)\.\w+))$/;
  const names =
    subjects.get(project) ??
    new Set(project.files.flatMap((file) => testOf.exec(file)?.slice(1).filter(Boolean) ?? []));
  subjects.set(project, names);
  return names.has(posix.parse(path.replace(/\/(index|__init__)\.\w+$/, '.x')).name);
}
