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

/** Whether no changed test file can affect the result of another file. */
export async function areIsolated(
  testFiles: string[],
  sides: Side[],
  { trees }: ChangeRequest,
): Promise<boolean> {
  for (const { project, settings } of sides) {
    const rules = settings.runners.map((runner) => (runner === null ? undefined : isolates[runner]));
    if (rules.length === 0 || rules.includes(undefined) || turnedOff.test(settings.text)) return false;
    if (!testFiles.every((path) => rules.some((rule) => rule?.(path)))) return false;

    const references = await findReferences(trees, project, testFiles.filter(isScript));
    if (references === null || [...references.values()].some((users) => users.length > 0)) return false;
    const modules = testFiles.flatMap((path) => /(\w+)\.rs$/.exec(path)?.[1] ?? []).join('|');
    const query = { text: `mod (${modules});|(${modules})\\.rs"`, regex: true, limit: 1000 };
    const hits = modules === '' ? [] : await trees.search(project.tree, query);
    if (hits.some(({ path }) => /(^|\/)tests\/.*\.rs$/.test(path))) return false;
  }
  return true;
}
