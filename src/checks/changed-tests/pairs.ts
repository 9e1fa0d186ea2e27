// Finds what became of each test of the base.
import type { Split } from '../../core/gate/check-run';
import type { ChangeRequest } from '../../ports/checks';
import { wordsOf } from '../../toolchains/tokens';
import { bestPairs, likeness } from './edits';
import { fileIn } from './files';
import { unitsOf, type Unit } from './units';

export interface TestPair {
  /** As the base has it, and as it runs on the new code: with the source's renames made. */
  original: Unit;
  before: Unit;
  after: Unit | null;
}

/** Comparing each with each grows with the square. */
const mostCompared = 250_000;

const place = ({ file, names }: Unit): string => `${file.path}\0${names.join('\0')}`;

/** Where the change declares a test's name a second time, only the later one runs. */
function withoutShadowed(units: Unit[], base: Unit[]): Unit[] {
  const last = new Map(units.map((unit) => [place(unit), unit]));
  return units.filter(
    (unit) =>
      !unit.isDeclared ||
      last.get(place(unit)) === unit ||
      base.filter((old) => place(old) === place(unit)).length !== 1,
  );
}

export async function pairTests(request: ChangeRequest, split: Split): Promise<TestPair[]> {
  const originals = new Map<Unit, Unit>();
  const now: Unit[] = [];
  for (const path of split.setup_paths) {
    const unitsIn = async (tree: string): Promise<Unit[]> => {
      const file = await fileIn(request, tree, path);
      return file ? unitsOf(file) : [];
    };
    const [base, followed] = [await unitsIn(request.base), await unitsIn(split.base_tests_tree)];
    for (const [index, unit] of base.entries())
      originals.set((base.length === followed.length && followed[index]) || unit, unit);
    now.push(...withoutShadowed(await unitsIn(request.snapshot), base));
  }

  const pairs = new Map<Unit, Unit>();
  const left = (): [Unit[], Unit[]] => {
    const taken = new Set(pairs.values());
    return [[...originals.keys()].filter((unit) => !pairs.has(unit)), now.filter((unit) => !taken.has(unit))];
  };
  const content = ({ tokens }: Unit): string => wordsOf(tokens);
  const keys = [
    (unit: Unit) => `${place(unit)}\0${content(unit)}`,
    (unit: Unit) => `${unit.names.at(-1) ?? ''}\0${content(unit)}`,
    place,
    (unit: Unit) => (unit.isGroup ? place(unit) : content(unit)),
  ];
  for (const keyOf of keys) {
    const [old, candidates] = left();
    const byKey = new Map<string, Unit[]>();
    for (const unit of candidates) byKey.set(keyOf(unit), [...(byKey.get(keyOf(unit)) ?? []), unit]);
    for (const unit of old) {
      const partner = byKey.get(keyOf(unit))?.shift();
      if (partner) pairs.set(unit, partner);
    }
  }
  const [old, candidates] = left();
  if (old.length * candidates.length <= mostCompared)
    for (const [unit, partner] of bestPairs(old, candidates, resemblance)) pairs.set(unit, partner);
  return [...originals].map(([before, original]) => ({ original, before, after: pairs.get(before) ?? null }));
}

function resemblance(one: Unit, other: Unit): number {
  const titleWords = ({ names }: Unit): Set<string> =>
    new Set(
      (names.at(-1) ?? '')
        .replace(/([a-z])([A-Z])/g, '$1 $2')
        .toLowerCase()
        .replace(/^test/, '')
        .match(/[a-z\d]+/g),
    );
  const [left, right] = [titleWords(one), titleWords(other)];
  const title =
    (2 * [...left].filter((word) => right.has(word)).length) / Math.max(1, left.size + right.size);
  const score = likeness(one.tokens, other.tokens) + title / 2;
  return one.isGroup === other.isGroup && score >= 0.85 ? score : 0;
}
