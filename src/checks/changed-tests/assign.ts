import type { Objection } from '../../core/gate/changed-tests';
import type { TestCase } from '../../core/gate/check-run';
import { isInside } from '../../toolchains/divider';
import { wordsOf } from '../../toolchains/tokens';
import { locate } from './locate';
import { type TestPair } from './pairs';
import { contextBeyond, importWords } from './units';
import { differenceOf } from './weakened';

const isEdited = ({ before, after }: TestPair): boolean =>
  !after ||
  wordsOf(before.tokens) !== wordsOf(after.tokens) ||
  contextBeyond(before, after).length + contextBeyond(after, before).length > 0;

/** Gives each objection to the tests that it is about. Those that fit no test in a changed file are left over. */
export function assign(
  objections: Objection[],
  pairs: TestPair[],
  passing: TestCase[],
): [Map<TestPair, Objection[]>, Objection[]] {
  const byUnit = new Map(
    pairs.flatMap((pair) => [pair.original, pair.before].map((unit) => [unit, pair] as const)),
  );
  const [units, about] = [[...byUnit.keys()], new Map<TestPair, Objection[]>()];
  const placed = new Map(
    objections.map((objection) => [objection, objection.whole ? null : locate(objection, units)]),
  );
  const passes = new Set(passing.map(({ id }) => id));
  // A failing test can take its whole process down. The untouched tests after it were cut off by that.
  const isCutOff = (objection: Objection): boolean => {
    const unit = placed.get(objection);
    const pair = unit && byUnit.get(unit);
    return objection.how === 'vanished' && passes.has(objection.id) && (pair ? !isEdited(pair) : !unit);
  };
  const cutOff = objections.some(({ how }) => how === 'fails') ? objections.filter(isCutOff) : [];
  const loose = objections.filter((objection) => {
    if (cutOff.includes(objection)) return false;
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
  const causes = [...about.values()].filter((each) => each.some(({ how }) => how === 'fails'));
  for (const each of causes) each.push(...cutOff.map((objection) => ({ ...objection, whole: true })));
  return [about, causes.length > 0 ? loose : [...loose, ...cutOff]];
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
