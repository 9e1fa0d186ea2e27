import type { Measure } from '../check-run';
import type { Outcome } from './test-results';
import { executed, failed, intersect, passed, skipped, subtract, without } from './test-results';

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
  const broken = failed(baseTests).filter(({ failure, wholeCommand }) => failure === 'load' || wholeCommand);
  if (broken.length > 0) return { vanished: [], skipped: nowSkipped };

  // A name may come from the source, such as its version. A passing test may trade its name within its file.
  const newcomers = subtract(executed(baseTests), executed(baseline)).filter(
    (test) => !isNamedAfterFile(test),
  );
  const byFile = (test: Outcome): Outcome => ({ ...test, id: test.file ?? '' });
  const missing = without(gone, nowSkipped);
  const shortFiles = new Set(
    subtract(passed(missing).map(byFile), newcomers.map(byFile)).map(({ id }) => id),
  );
  const vanished = missing.filter((test) => test.status === 'failed' || shortFiles.has(test.file ?? ''));
  return { vanished, skipped: nowSkipped };
}

/**
 * Tests that the new set-up no longer runs. One that passes on the new code and whose file was reworked, while
 * test files gained lines, counts as renamed, moved or merged. The rest were deleted, skipped or deselected.
 */
export function lostToSetUp(
  baseTests: Outcome[],
  current: Outcome[],
  measure: Measure,
): Losses & { reworked: Outcome[] } {
  const gone = subtract(executed(baseTests), executed(current));
  const newlySkipped = subtract(skipped(current), skipped(baseTests));
  const skippedByName = intersect(gone, newlySkipped);
  const missing = without(gone, skippedByName);
  const fewer = executed(current).length < executed(baseTests).length;

  // Renaming a test while skipping it is still a skip.
  const strangers = subtract(subtract(newlySkipped, skippedByName), baseTests);
  const disguised = fewer && skipped(current).length > skipped(baseTests).length + skippedByName.length;
  const renamedSkips = disguised && missing.length > 0 ? strangers : [];

  const { setup_paths, test_files, rules_changed } = measure.split;
  const grew = measure.changes.some(
    ({ path, added }) =>
      added > 0 && setup_paths.includes(path) && !(rules_changed && !test_files.includes(path)),
  );
  const dataChanged = setup_paths.some((path) => !test_files.includes(path)) && !rules_changed;
  const stillRuns = new Set(executed(current).map(({ file }) => file));
  const touched = ({ file }: Outcome): boolean => file === null || setup_paths.includes(file);
  const explained = (test: Outcome): boolean => {
    if (test.status === 'failed') return false;
    if (touched(test)) return grew || !fewer;
    return !fewer && (stillRuns.has(test.file) || dataChanged);
  };
  const reworked = missing.filter(explained);
  return { vanished: without(missing, reworked), skipped: [...skippedByName, ...renamedSkips], reworked };
}

/** Node reports a file that exits before its tests run as one passing test with the file's name. */
function isNamedAfterFile({ id, file }: Outcome): boolean {
  return file !== null && id.endsWith(file.slice(file.lastIndexOf('/') + 1));
}
