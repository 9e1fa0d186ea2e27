import type { Split } from '../../core/gate/check-run';
import type { ChangeRequest, SelectedTests } from '../../ports/checks';
import type { Cache } from '../../ports/journal';
import { describesProject } from '../../toolchains/files';
import { toolchainOf } from '../../toolchains/source';
import { classify, isTest } from '../split/classify';
import { leadingTo, readGraph, type Graph } from './graph';

const prose = /\.(md|rst|adoc)$|(^|\/)(LICEN[CS]E|AUTHORS|NOTICE|CHANGELOG|README)$/;

/** The test files that a change can affect. Null where that cannot be told of some changed file. */
export async function selectTests(
  request: ChangeRequest,
  split: Split,
  cache: Cache,
): Promise<SelectedTests | null> {
  const { changes, rules } = request;
  const editsSetUp = changes.some(
    ({ path, status }) => split.setup_paths.includes(path) && !isTest(path, rules) && status !== 'added',
  );
  const paths = changes.map(({ path }) => path);
  if (editsSetUp || split.rules_changed || split.partial.length > 0 || paths.some(describesProject))
    return null;
  const graph = await readGraph(request, cache);
  if (!graph) return null;

  const all = new Set(graph.files.filter((path) => isTest(path, rules)));
  const testsAmong = (files: string[]): string[] => files.filter((path) => all.has(path));
  const selected = new Set<string>();
  for (const path of paths) {
    const reached = leadingTo([path], graph);
    if (isLoadedByRunner(path, graph, request)) return null;
    const tests = testsAmong(reached);
    const isFollowed = toolchainOf(path)?.selection !== undefined || graph.imported.has(path);
    if (!(isFollowed && tests.length > 0) && !prose.test(path)) return null;
    const reachesAll = reached.some((file) => isLoadedByRunner(file, graph, request));
    if (reachesAll && tests.length === 0) return null;
    for (const test of reachesAll ? all : tests) selected.add(test);
  }
  if (selected.size > 0) for (const test of testsAmong(leadingTo(graph.open, graph))) selected.add(test);

  const nearest = new Set(paths.flatMap((path) => [path, ...(graph.users.get(path) ?? [])]));
  const files = [...selected].sort();
  return { files, nearest: files.filter((path) => nearest.has(path)), total: all.size };
}

/** Set-up that no test imports may act on every test. */
function isLoadedByRunner(path: string, { users }: Graph, { rules }: ChangeRequest): boolean {
  const kind = classify(path, rules);
  return kind === 'configuration' || kind === 'mixed' || (kind === 'support' && !users.has(path));
}
