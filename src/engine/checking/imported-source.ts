import { isBuiltin } from 'node:module';
import type { TreeId } from '../../core/snapshot';
import { filterInTurns } from '../in-turns';
import type { StepContext } from '../ports/step-context';

const sourceFile = /\.([cm]?[jt]sx?|py|go|rs|java|kt|scala|rb|php|cs|swift|c|cc|cpp)$/;
const importLine = /^.*\b(import|require|from|use)\b.*$/gm;
const testFilesRead = 200;
const mostFiles = 1000;

/** Source files that the tests' imports seem to name, the likeliest first. Tests that name none run none. */
export async function importedSource(
  tree: TreeId,
  /** The test files that ran, where the runner names them. */
  ran: string[] | null,
  { workspace, checks, state }: StepContext,
): Promise<string[]> {
  const under = state.folder && `${state.folder}/`;
  const rules = state.contract.checks;
  const files = await filterInTurns(
    await workspace.list(tree),
    (path) => path.startsWith(under) && sourceFile.test(path) && !path.endsWith('.d.ts'),
  );
  const tests = await filterInTurns(
    files,
    (path) => checks.isTest(path, rules) && (ran?.includes(path) ?? true),
  );

  const texts = await Promise.all(tests.slice(0, testFilesRead).map((path) => workspace.read(tree, path)));
  const named = new Set(texts.flatMap((text) => moduleNames(text ?? '')));
  const depthOfMatch = (path: string): number =>
    path
      .slice(under.length)
      .replace(sourceFile, '')
      .split('/')
      .reverse()
      .findIndex((part) => named.has(part));
  const source = await filterInTurns(
    files,
    (path) => depthOfMatch(path) >= 0 && checks.classify(path, rules) === 'code',
  );
  return source
    .map((path) => ({ path, depth: depthOfMatch(path) }))
    .sort((one, other) => one.depth - other.depth)
    .slice(0, mostFiles)
    .map(({ path }) => path);
}

function moduleNames(text: string): string[] {
  return (text.match(importLine) ?? []).flatMap((line) => {
    const quoted = /(?:from|import|require)\s*\(?\s*['"]([^'"]+)['"]/.exec(line)?.[1];
    const bare = /^\s*(?:from|import|use)\s+([\w.:]+)/.exec(line)?.[1];
    const specifier = quoted ?? bare ?? '';
    if (quoted !== undefined && isBuiltin(quoted)) return [];
    return /^[./]+$/.test(specifier) ? ['index', '__init__'] : specifier.split(/[/.:@]+/);
  });
}
