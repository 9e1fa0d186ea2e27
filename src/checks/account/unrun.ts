import { posix } from 'node:path';
import { pathMatcher } from '../../core/paths';
import type { Accounts, Observed } from '../../ports/checks';
import { meaningOf, outlineOf } from '../../toolchains/source';
import { classifyByName } from '../split/classify';
import { findReferences } from '../split/references';
import type { Change } from './change';
import { reportedElsewhere } from './test-names';

/** New or changed test files from which no runner reported a test. One that ran at the base has vanished instead. */
export async function findUnrun(
  change: Change,
  { split, baseline, current, blind }: Observed,
): Promise<Pick<Accounts, 'unrun' | 'perhapsUnrun'>> {
  const reported = new Set([...current, ...baseline].map(({ file }) => file));
  const isExempt = pathMatcher(change.rules.no_check_paths);
  const isUnclear = blind || current.some(({ file }) => file === null);
  const found = { unrun: [] as string[], perhapsUnrun: [] as string[] };

  for (const path of split.test_files.filter((file) => !reported.has(file) && !isExempt(file))) {
    const [before, after] = [await change.before.read(path), await change.after.read(path)];
    if (after === null) continue;
    const outline = await outlineOf(path, after);
    // A folder of tests also holds helpers and samples, so the file's own name or content must say that it is one.
    const isNamed = classifyByName(posix.basename(path)).kind === 'test';
    const isTest = outline
      ? outline.tests.length > 0 || (isNamed && (outline.asserts || !outline.sound))
      : isNamed;
    if (!isTest || (before !== null && (await meaningOf(path, before)) === (await meaningOf(path, after))))
      continue;
    if ((await reportedElsewhere(outline, current, change.after)).length > 0) continue;
    const users = (await findReferences(change.trees, change.after, [path]))?.get(path);
    found[isUnclear || users?.length !== 0 ? 'perhapsUnrun' : 'unrun'].push(path);
  }
  return found;
}
