// What is said of one changed test.
import type { ChangedTest, Objection } from '../../core/gate/changed-tests';
import type { ChangeRequest, Disputed } from '../../ports/checks';
import { givenIn } from '../../toolchains/assertions';
import { isSource } from '../../toolchains/source';
import { wordsOf } from '../../toolchains/tokens';
import type { Difference } from './compare';
import { causeAmong, differingParts, type DataEdit } from './data-edits';
import { importsFile } from './follow-imports';
import { locate } from './locate';
import { type TestPair } from './pairs';
import { dataDiff, testDiff } from './small-diff';
import type { SourceNames } from './source-names';
import { contextBeyond, importsOf, importWords, usedBy, type Unit } from './units';
import { differenceOf } from './weakened';

export interface Scene extends Disputed {
  request: ChangeRequest;
  pairs: TestPair[];
  source: SourceNames;
  data: DataEdit[];
  /** Changed set-up that could steer any test, and its content. An acceptance ends when that changes. */
  steering: string[];
  shared: unknown;
}

export type Row = Omit<ChangedTest, 'key'> & { content: unknown };

export function rowsOf(pair: TestPair, objections: Objection[], scene: Scene): Row[] {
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
    const isCut = failed !== undefined && cutsSource(scene);
    return [
      { ...base, kind: gone || isCut ? 'removed_with_code' : 'removed', before: gone ?? null, after: null },
    ];
  }
  const isStopped = objections.length > 0 && objections.every(({ how }) => how !== 'fails');
  const [first] = objections;
  if (
    first &&
    (difference.kind === 'same' || difference.kind === 'extended') &&
    importWords(before) === importWords(after)
  ) {
    // A shared test stays in the source when one of the classes that ran it is removed.
    const gone = objections.find(({ how, whole }) => how === 'vanished' && !whole);
    const row = looseRow(gone ?? failed ?? first, scene, before);
    return [
      {
        ...row,
        ...(gone && failed && cutsSource(scene) && { kind: 'removed_with_code' as const }),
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

/** A behaviour has no name to look for, but its test fails once the source that gave it has been cut. */
function cutsSource({ request, split }: Scene): boolean {
  const code = request.changes.filter(({ path }) => isSource(path) && !split.setup_paths.includes(path));
  return code.reduce((sum, { added, removed }) => sum + added - removed, 0) < 0;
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
export function looseRow(objection: Objection, scene: Scene, unit?: Unit): Row {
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

export function fileRow(path: string, { request, data }: Scene): Row {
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
