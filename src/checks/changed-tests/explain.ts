// Lays what the runs objected to beside the edits to the tests, and says what happened to each test.
import { digest } from '../../core/digest';
import type { Explanation } from '../../core/gate/changed-tests';
import type { ChangeRequest, Disputed } from '../../ports/checks';
import { isSource } from '../../toolchains/source';
import { classify } from '../split/classify';
import { assign } from './assign';
import { dataEditsOf } from './data-edits';
import { sourceNamesOf } from './follow';
import { pairTests } from './pairs';
import { findRepeat } from './repeats';
import { fileRow, looseRow, rowsOf, type Row, type Scene } from './rows';

export async function explainTests(request: ChangeRequest, disputed: Disputed): Promise<Explanation> {
  const scene = await sceneOf(request, disputed);
  const { pairs, objections } = scene;
  const [about, loose] = assign(objections, pairs, scene.passing);
  const rows: Row[] = [];
  const repeated: Explanation['repeated'] = [];
  for (const pair of pairs) {
    const own = about.get(pair) ?? [];
    const isOnlyGone = !pair.after && own.length > 0 && own.every(({ how }) => how === 'vanished');
    const twin = isOnlyGone ? await findRepeat(request, pair.before, scene.passing) : null;
    if (twin) repeated.push(...own.map(({ id }) => ({ id, by: `${twin.file.path}:${twin.line}` })));
    else rows.push(...rowsOf(pair, own, scene));
  }
  rows.push(
    ...loose.map((objection) => looseRow(objection, scene)),
    ...disputed.unjudged.map((path) => fileRow(path, scene)),
  );

  // Where tests did not even load, nothing shows what an edit to shared set-up does to them.
  const unloaded = objections.filter((each) => each.whole && each.how === 'fails' && !loose.includes(each));
  const masked =
    unloaded.length > 0 ? scene.steering.filter((path) => !disputed.unjudged.includes(path)) : [];
  rows.push(...masked.map((path) => ({ ...fileRow(path, scene), results: unloaded.map(({ id }) => id) })));

  const seen = new Map<string, number>();
  const tests = rows.map(({ content, ...row }) => {
    const nth = (seen.get(row.id) ?? 0) + 1;
    seen.set(row.id, nth);
    const id = nth > 1 ? `${row.id} (${nth})` : row.id;
    return { ...row, id, key: digest([row.path, row.name, nth, row.kind, row.gives, content, scene.shared]) };
  });
  return { tests, repeated };
}

async function sceneOf(request: ChangeRequest, disputed: Disputed): Promise<Scene> {
  const { split, hidden } = disputed;
  const pairs = await pairTests(request, split);
  const parsed = new Set(pairs.flatMap(({ before, after }) => [before.file.path, after?.file.path]));
  const rest = request.changes.filter(
    ({ path, status }) =>
      split.setup_paths.includes(path) &&
      !parsed.has(path) &&
      !(status === 'added' && split.test_files.includes(path)),
  );
  const steers = (path: string): boolean =>
    !split.test_files.includes(path) &&
    (isSource(path) || /configuration|mixed/.test(classify(path, request.rules)));
  return {
    ...disputed,
    request,
    pairs,
    source: await sourceNamesOf(request, split),
    data: await dataEditsOf(
      request,
      split.base_tests_tree,
      rest.map(({ path }) => path),
    ),
    steering: rest.map(({ path }) => path).filter(steers),
    shared: [rest.filter(({ path }) => steers(path)).map(({ path, object }) => [path, object]), hidden],
  };
}
