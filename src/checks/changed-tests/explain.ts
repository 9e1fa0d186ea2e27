// Lays what the runs objected to beside the edits to the tests, and says what happened to each test.
import { digest } from '../../core/digest';
import type { ChangedTest, Explanation, Objection } from '../../core/gate/changed-tests';
import type { ChangeRequest, Disputed } from '../../ports/checks';
import { givenIn } from '../../toolchains/assertions';
import { isInside } from '../../toolchains/divider';
import { isSource } from '../../toolchains/source';
import { namesIn, tokensIn, wordsOf } from '../../toolchains/tokens';
import { classify } from '../split/classify';
import type { Difference } from './compare';
import { causeAmong, dataEditsOf, differingParts, type DataEdit } from './data-edits';
import { sourceNamesOf } from './follow';
import { importsFile } from './follow-imports';
import { locate } from './locate';
import { pairTests, type TestPair } from './pairs';
import { findRepeat } from './repeats';
import { dataDiff, testDiff } from './small-diff';
import type { SourceNames } from './source-names';
import { contextBeyond, importsOf, usedBy, type Unit } from './units';
import { differenceOf } from './weakened';

interface Scene extends Disputed {
  request: ChangeRequest;
  pairs: TestPair[];
  source: SourceNames;
  data: DataEdit[];
  /** Changed set-up that could steer any test. An acceptance ends when it changes. */
  shared: unknown;
}

type Row = Omit<ChangedTest, 'key'> & { content: unknown };

export async function explainTests(request: ChangeRequest, disputed: Disputed): Promise<Explanation> {
  const scene = await sceneOf(request, disputed);
  const { pairs, objections } = scene;
  const [about, loose] = assign(objections, pairs);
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
    shared: [rest.filter(({ path }) => steers(path)).map(({ path, object }) => [path, object]), hidden],
  };
}

const isEdited = ({ before, after }: TestPair): boolean =>
  !after ||
  wordsOf(before.tokens) !== wordsOf(after.tokens) ||
  contextBeyond(before, after).length + contextBeyond(after, before).length > 0;

/** Gives each objection to the tests that it is about. Those that fit no test in a changed file are left over. */
function assign(objections: Objection[], pairs: TestPair[]): [Map<TestPair, Objection[]>, Objection[]] {
  const byUnit = new Map(
    pairs.flatMap((pair) => [pair.original, pair.before].map((unit) => [unit, pair] as const)),
  );
  const [units, about] = [[...byUnit.keys()], new Map<TestPair, Objection[]>()];
  const placed = new Map(
    objections.map((objection) => [objection, objection.whole ? null : locate(objection, units)]),
  );
  const loose = objections.filter((objection) => {
    const unit = placed.get(objection);
    const pair = unit && byUnit.get(unit);
    // A group fails with any test in it, and a file that does not load may have any of its edits for the cause.
    const inner = pair
      ? [...placed.values()].flatMap((other) =>
          other && other !== unit && other.file.path === unit.file.path && isInside(other, unit)
            ? (byUnit.get(other) ?? [])
            : [],
        )
      : [];
    const inFile = pairs.filter(({ before }) => before.file.path === objection.file);
    const suspects = objection.whole
      ? (objection.ofFile && inFile.length > 0 ? inFile : pairs).filter((each) => isSuspect(each, pairs))
      : [];
    const targets = pair ? (inner.length > 0 && (!pair.after || !isEdited(pair)) ? inner : [pair]) : suspects;
    for (const target of new Set(targets)) about.set(target, [...(about.get(target) ?? []), objection]);
    return targets.length === 0;
  });
  return [about, loose];
}

function isSuspect(pair: TestPair, pairs: TestPair[]): boolean {
  if (
    pair.before.isGroup &&
    !pair.before.file.assertions.some(({ start }) =>
      pair.before.tokens.some((token) => token.start === start),
    )
  )
    return false;
  return (
    (isEdited(pair) && differenceOf(pair, pairs)?.kind !== 'extended') ||
    importWords(pair.before) !== importWords(pair.after)
  );
}

/** Where each name that the test uses comes from. */
function importWords(unit: Unit | null): string {
  if (!unit) return '';
  const used = usedBy(unit);
  const words = importsOf(unit).map((each) => {
    const tokens = tokensIn(unit.file, each);
    const isAliased = tokens.some(({ text }) => text === 'as' || text === ':');
    const names = [...namesIn(tokens)].filter((name) => isAliased || used.has(name));
    return names.length > 0
      ? `${each.specifiers[0]?.replace(/^[./]+|::\{[^]*/g, '') ?? ''} ${names.sort().join()}`
      : '';
  });
  return words.filter(Boolean).sort().join('\n');
}

function rowsOf(pair: TestPair, objections: Objection[], scene: Scene): Row[] {
  const { original, before, after } = pair;
  const failed = objections.find(({ how, whole }) => how === 'fails' && !whole);
  const difference = differenceOf(pair, scene.pairs, failed?.message);
  const isFollowed =
    difference?.kind === 'same' &&
    original.file.text !== before.file.text &&
    (wordsOf(original.tokens) !== wordsOf(before.tokens) || importWords(original) !== importWords(before));
  const isDisputed = objections.length > 0;
  if (!isDisputed && difference?.kind !== 'weakened' && !(isFollowed && !before.isGroup)) return [];

  const named = objections.filter(({ whole }) => !whole);
  const result =
    after &&
    scene.passing.find(
      (test) =>
        test.file === after.file.path && test.id.includes(after.names.at(-1) ?? '') && locate(test, [after]),
    );
  const base = {
    id:
      named.length === 1 && named[0]
        ? named[0].id
        : named.length === 0 && result && !result.id.endsWith(']')
          ? result.id
          : [original.file.path, ...original.names].join(' > '),
    name: original.names.at(-1) ?? '',
    path: (after ?? original).file.path,
    line: difference?.line ?? original.line,
    gives: null,
    diff: testDiff(original, after),
    results: objections.map(({ id }) => id),
    content: [
      wordsOf(before.tokens),
      after && [
        wordsOf(after.tokens),
        contextBeyond(after, before).map(({ tokens }) => wordsOf(tokens)),
        importWords(after) !== importWords(before) && importWords(after),
      ],
    ],
  };
  if (!isDisputed && isFollowed) {
    const used = usedBy(original);
    const renames = scene.split.followed ?? [];
    const { from = null, to = null } =
      renames.find((each) => used.has(each.from)) ??
      renames.find(({ from: path }) => path.includes('/')) ??
      {};
    return [{ ...base, kind: 'followed', before: from, after: to }];
  }
  if (!after || !difference) {
    const gone =
      [...usedBy(before)].find((name) => scene.source.gone.has(name)) ??
      scene.source.deleted.find((path) =>
        importsOf(before).some((each) => importsFile(before.file, each, path)),
      );
    return [{ ...base, kind: gone ? 'removed_with_code' : 'removed', before: gone ?? null, after: null }];
  }
  const isStopped = objections.length > 0 && objections.every(({ how }) => how !== 'fails');
  const [first] = objections;
  if (
    first &&
    (difference.kind === 'same' || difference.kind === 'extended') &&
    importWords(before) === importWords(after)
  ) {
    const row = looseRow(failed ?? first, scene, before);
    return [
      {
        ...row,
        id: base.id,
        name: base.name,
        results: base.results,
        content: [base.content, row.content],
        ...(row.diff === '' && { path: base.path, line: base.line, diff: base.diff }),
      },
    ];
  }
  return [{ ...base, ...judged(difference, isStopped, objections), gives: givenFor(difference, failed) }];
}

function judged(
  { kind, before, after }: Difference,
  isStopped: boolean,
  objections: Objection[],
): Pick<Row, 'kind' | 'before' | 'after'> {
  if (kind !== 'weakened' && isStopped && objections.some(({ how }) => how === 'skipped'))
    return { kind: 'weakened', before: null, after: null };
  return { kind: kind === 'same' || kind === 'extended' ? 'rewritten' : kind, before, after };
}

const givenFor = (
  { kind, before }: Pick<Difference, 'kind' | 'before'>,
  failed: Objection | undefined,
): string | null =>
  kind === 'expectation_changed' && before !== null && failed?.message
    ? givenIn(failed.message, before)
    : null;

/** A test whose own text is as it was, or that the parser did not find. Its cause is in the set-up around it. */
function looseRow(objection: Objection, scene: Scene, unit?: Unit): Row {
  const { id, file, line, how } = objection;
  const { changes } = scene.request;
  const own = scene.data.filter(({ path }) => path === file);
  const cause = causeAmong(
    own.length > 0 ? own : scene.data,
    objection,
    unit ? wordsOf([unit, ...unit.context()].flatMap(({ tokens }) => tokens)) : '',
  );
  const shown = how === 'fails' || own.length > 0 ? cause : null;
  const [before, after] = shown ? differingParts(shown.edit) : [null, null];
  const kind =
    how === 'skipped'
      ? 'weakened'
      : how === 'vanished'
        ? 'removed'
        : shown?.isExpectation
          ? 'expectation_changed'
          : 'rewritten';
  // With no edit of its own to name, the acceptance holds for all of the set-up as it is now.
  const isPlaced = shown?.isExpectation && shown.edit.label !== '';
  const setUp = changes.filter(
    ({ path }) =>
      scene.split.setup_paths.includes(path) && (!shown?.isExpectation || path === shown.edit.path),
  );
  return {
    id,
    name: id.split(' > ').at(-1) ?? id,
    path: shown?.edit.path ?? file ?? cause?.edit.path ?? setUp[0]?.path ?? changes[0]?.path ?? '',
    line: shown?.edit.line ?? line ?? 1,
    kind,
    before: how === 'fails' ? before : null,
    after: how === 'fails' ? after : null,
    gives: givenFor({ kind, before }, objection),
    diff: cause ? dataDiff(cause.edit) : '',
    results: [id],
    content: [
      how,
      isPlaced
        ? scene.data.filter(({ label }) => label === shown.edit.label).map(({ added }) => added)
        : setUp.map(({ path, object }) => [path, object]),
    ],
  };
}

function fileRow(path: string, { request, data }: Scene): Row {
  const edit = data.find((each) => each.path === path);
  return {
    id: path,
    name: path,
    path,
    line: edit?.line ?? 1,
    kind: 'rewritten',
    before: null,
    after: null,
    gives: null,
    diff: edit ? dataDiff(edit) : '',
    results: [path],
    content: request.changes.find((change) => change.path === path)?.object ?? null,
  };
}
