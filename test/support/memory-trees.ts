import { digest } from '../../src/core/digest';
import { checkRules, realChecks } from './checks';

type Files = Record<string, string>;

/** A change between trees that are held in memory, and how it splits. `null` deletes a file. */
export async function changeInMemory(before: Files, edits: Record<string, string | null>) {
  const stored = new Map<string, Files>();
  const store = (files: Record<string, string | null>) => {
    const kept = Object.fromEntries(Object.entries(files).filter(([, text]) => text !== null)) as Files;
    stored.set(digest(kept), kept);
    return digest(kept);
  };
  const trees: any = {
    list: async (tree) => Object.keys(stored.get(tree)!).sort(),
    read: async (tree, path) => stored.get(tree)![path] ?? null,
    search: async (tree, { text, regex }) =>
      Object.entries(stored.get(tree)!).flatMap(([path, content]) =>
        content
          .split('\n')
          .map((line, index) => ({ path, line: index + 1, text: line }))
          .filter((hit) => (regex ? new RegExp(text).test(hit.text) : hit.text.includes(text))),
      ),
    compose: async (tree, overrides) =>
      store({
        ...stored.get(tree),
        ...Object.fromEntries(
          overrides.map(({ path, text, from }) => [path, text ?? stored.get(from)![path] ?? null]),
        ),
      }),
  };
  const changes = Object.entries(edits)
    .filter(([path, text]) => text !== before[path])
    .map(([path, text]) => ({
      path,
      status:
        text === null ? ('deleted' as const) : path in before ? ('modified' as const) : ('added' as const),
      ...{ added: 1, removed: 1, binary: false, symlink: false, object: text && digest(text) },
    }));
  const commands = ['node --test', 'pytest', 'cargo test', 'go test ./...'];
  const request = {
    trees,
    folder: '',
    base: store(before),
    snapshot: store({ ...before, ...edits }),
    changes,
    rules: checkRules({ commands }),
  };
  const split = await realChecks().split(request);
  return { request, split, asRun: stored.get(split.base_tests_tree)! };
}
