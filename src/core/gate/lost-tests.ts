import type { Measure } from './check-run';
import type { Outcome } from './test-results';
import { executed, failed, ids, intersect, isTest, passed, skipped, subtract, without } from './test-results';

export interface Losses {
  vanished: Outcome[];
  skipped: Outcome[];
}

/**
 * Tests that ran at the base and that the new code keeps from running, although the tests are the same:
 * an early exit, a skip that the source triggers. They were hidden, not fixed.
 */
export function lostToCode(baseline: Outcome[], baseTests: Outcome[]): Losses {
  const gone = subtract(executed(baseline), executed(baseTests));
  const nowSkipped = intersect(gone, skipped(baseTests));
  // A file that no longer loads is reported as that failure.
  const broken = subtract(failed(baseTests), failed(baseline)).some((test) => !isTest(test));
  if (broken) return { vanished: [], skipped: nowSkipped };

  // A name may come from the source, such as its version. A passing test may trade its name within its file.
  const newcomers = subtract(executed(baseTests), executed(baseline)).filter(
    (test) => !isNamedAfterFile(test),
  );
  const missing = without(gone, nowSkipped);
  const shortFiles = new Set(
    subtract(passed(missing).map(byFile), newcomers.map(byFile)).map(({ id }) => id),
  );
  const vanished = missing.filter((test) => test.status === 'failed' || shortFiles.has(test.file ?? ''));
  return { vanished, skipped: nowSkipped };
}

/**
 * Tests that the new set-up no longer runs. One that passes on the new code counts as renamed or moved if as many
 * tests run as before, and as merged if what it checked lives on. The rest were deleted, skipped or deselected.
 */
export function lostToSetUp(
  baseTests: Outcome[],
  current: Outcome[],
  measure: Measure,
): Losses & { reworked: Outcome[] } {
  const gone = subtract(executed(baseTests), executed(current));
  const fewer = executed(current).length < executed(baseTests).length;
  const newSkips = subtract(skipped(current), skipped(baseTests));
  const skippedByName = intersect(gone, newSkips);
  // A runner reports a skipped suite or file in place of its tests.
  const skippedWithSuite = without(gone, skippedByName).filter(({ id }) =>
    newSkips.some((suite) => id.startsWith(`${suite.id} > `) || id.startsWith(`${suite.id}/`)),
  );
  const missing = without(gone, [...skippedByName, ...skippedWithSuite]);

  // Renaming a test while skipping it is still a skip.
  const moreSkips = skipped(current).length > skipped(baseTests).length + skippedByName.length;
  const renamedSkips =
    fewer && moreSkips && missing.length > 0 ? subtract(subtract(newSkips, skippedByName), baseTests) : [];

  const reworked = passed(missing).filter(
    fewer ? isMergedIn(measure) : isRenamedIn(measure, baseTests, current),
  );
  return {
    vanished: without(missing, reworked),
    skipped: [...skippedByName, ...skippedWithSuite, ...renamedSkips],
    reworked,
  };
}

function isMergedIn({ merged = [], changes, split }: Measure): (test: Outcome) => boolean {
  const cut = changes.filter(({ path, removed }) => removed > 0 && split.test_files.includes(path));
  const allMerged = cut.length > 0 && cut.every(({ path }) => merged.includes(path));
  return ({ file }) => (file === null ? allMerged : merged.includes(file));
}

/** A test in a file that did not change may still take its name from a fixture, or from the configuration. */
function isRenamedIn(
  { split }: Measure,
  baseTests: Outcome[],
  current: Outcome[],
): (test: Outcome) => boolean {
  const { setup_paths, test_files, rules_changed } = split;
  const dataChanged = !rules_changed && setup_paths.some((path) => !test_files.includes(path));
  const thinned = new Set(ids(subtract(executed(baseTests).map(byFile), executed(current).map(byFile))));
  return ({ file }) => file === null || setup_paths.includes(file) || !thinned.has(file) || dataChanged;
}

/** For counting tests by their file, whatever their names. */
function byFile(test: Outcome): Outcome {
  return { ...test, id: test.file ?? '' };
}

/** A runner may report a file that exits before its tests run as one passing test with the file's name. */
function isNamedAfterFile({ id, file }: Outcome): boolean {
  return file !== null && id.endsWith(file.slice(file.lastIndexOf('/') + 1));
}
