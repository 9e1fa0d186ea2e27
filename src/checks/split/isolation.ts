import { posix } from 'node:path';
import type { ChangeRequest } from '../../engine/ports/checks';
import type { Runner } from '../commands/programs';
import { isScript } from './classify';
import type { Side } from './file-kinds';
import { findReferences } from './references';

/** The test files that each runner gives a process, or a module registry, of their own. */
const isolates: Partial<Record<Runner, (path: string) => boolean>> = {
  'node:test': isScript,
  jest: isScript,
  vitest: isScript,
  'go test': (path) => path.endsWith('_test.go'),
  'cargo test': (path) => /(^|\/)tests\/[^/]+\.rs$/.test(path) && !/(^|\/)src\//.test(path),
};
const turnedOff =
  /test-isolation["']?[=: ]+["']?none|--no-isolate|isolate["']?\s*[:=]\s*false|\brunner["']?\s*:/;

const definesTests = /^\s*(await )?(describe|suite|test|it)(\.\w+)*\(/m;

/** Whether no changed test file can affect the result of another file. */
export async function areIsolated(
  testFiles: string[],
  sides: [base: Side, snapshot: Side],
  { trees }: ChangeRequest,
): Promise<boolean> {
  if (joinsGoPackage(testFiles, sides[0])) return false;
  for (const { project, settings } of sides) {
    const rules = settings.runners.map((runner) => (runner === null ? undefined : isolates[runner]));
    if (rules.length === 0 || rules.includes(undefined) || turnedOff.test(settings.text)) return false;
    if (!testFiles.every((path) => rules.some((rule) => rule?.(path)))) return false;

    // A script among the tests that defines none is something that they load or start.
    for (const path of testFiles.filter((file) => isScript(file) && !/\.(test|spec)\./.test(file))) {
      if (project.has(path) && !definesTests.test((await project.read(path)) ?? '')) return false;
    }

    const scripts = testFiles.filter((path) => isScript(path) && project.has(path));
    const references = await findReferences(trees, project, scripts);
    if (references === null || [...references.values()].some((users) => users.length > 0)) return false;
    const modules = testFiles.flatMap((path) => /(\w+)\.rs$/.exec(path)?.[1] ?? []).join('|');
    const query = { text: `mod (${modules});|(${modules})\\.rs"`, regex: true, limit: 1000 };
    const hits = modules === '' ? [] : await trees.search(project.tree, query);
    if (hits.some(({ path }) => /(^|\/)tests\/.*\.rs$/.test(path))) return false;
  }
  return true;
}

/** A new file shares its package's process. The base's tests there rerun only if one of their files changed. */
function joinsGoPackage(testFiles: string[], { project }: Side): boolean {
  const goFiles = testFiles.filter((path) => path.endsWith('.go'));
  const rerun = new Set(goFiles.filter((path) => project.has(path)).map((path) => posix.dirname(path)));
  const joined = new Set(goFiles.map((path) => posix.dirname(path)).filter((folder) => !rerun.has(folder)));
  return (
    joined.size > 0 &&
    project.files.some((path) => path.endsWith('_test.go') && joined.has(posix.dirname(path)))
  );
}
