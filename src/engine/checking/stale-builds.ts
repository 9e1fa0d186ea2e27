import type { CheckRun } from '../../core/gate/check-run';
import { quoted } from '../../core/gate/mends';
import { checkOf } from '../../core/gate/runs';
import { failed, faults, outcomes, subtract } from '../../core/gate/test-results';
import type { Gap } from '../../core/gate/trace';
import { listed } from '../../core/wording';
import type { Build } from '../../ports/checks';
import type { StepContext } from '../../ports/step-context';
import { testsNotice } from './break-files';
import { recordCheck } from './evidence';

/** A checkout writes a source and what was built from it moments apart, in either order. */
const sameMomentMs = 1000;

/** The builds that cannot hold the change: one of their sources was saved after they were made. */
export async function staleAmong(builds: Build[], { workspace }: StepContext): Promise<Build[]> {
  const stale: Build[] = [];
  for (const build of builds) {
    const [sources, outputs] = await Promise.all([
      workspace.filesOnDisk(build.sources),
      workspace.filesOnDisk(build.outputs),
    ]);
    const saved = Math.max(...sources.map(({ modified }) => modified));
    const made = outputs.reduce((latest, { modified }) => Math.max(latest, modified), 0);
    if (saved > made + (build.kept === 'changed' ? sameMomentMs : 0)) stale.push(build);
  }
  return stale;
}

/** Changed source that the tests reach only through something built earlier. Breaking each side in turn shows it. */
export async function untestedBuilds(
  builds: Build[],
  current: CheckRun,
  context: StepContext,
): Promise<(Gap & { sources: string[] })[]> {
  const stale = current.place === 'workspace' ? await staleAmong(builds, context) : builds;
  const used = new Map<string, boolean>();
  const gaps = [];
  for (const build of builds) {
    const { sources, outputs, kept } = build;
    // Output that the change brings along was built for it, unless its source was saved later still.
    if (kept === 'changed' && (current.place === 'scratch' || !stale.includes(build))) continue;
    const isUsed =
      used.get(outputs.join()) ??
      (kept === 'installed' || build.needed === true || (await testsNotice(outputs, current, context)));
    used.set(outputs.join(), isUsed);
    if (!isUsed || (await testsNotice(sources, current, context))) continue;

    if (build.guessed) {
      gaps.push({
        keys: sources.map((source) => `built from ${source}`),
        message: `The tests need ${listed(outputs, 3)}, which git ignores and which may be made from ${listed(sources)}. No test reads that itself, so the change to it may be untested. If a command makes the ignored file, put it in build_commands; if the file is written by hand, list it in carry_files.`,
        sources,
      });
      continue;
    }
    const untested = kept === 'unchanged' || stale.includes(build);
    const effect = untested
      ? 'so the change to it was not tested'
      : 'and the earlier code had to run on that build too';
    gaps.push({
      keys: outputs.map((output) => `built ${output}`),
      message: `The tests reach ${listed(sources)} only through ${listed(outputs, 3)}, which was built earlier, ${effect}. Put the command that builds it in build_commands.`,
      untested,
      sources,
    });
  }
  return gaps;
}

export const outdatedMessage = (commands: string[]): string =>
  `The tests pass only on what ${quoted(commands)} made earlier, and fail once that is made anew. Run it in your folder, and fix what then fails.`;

/** A build that only the copy runs leaves the workspace with old output, so a pass there is not enough. */
export async function outdatedOutput(current: CheckRun, context: StepContext): Promise<Gap[]> {
  const { build } = context.state.mends;
  if (build.length === 0) return [];
  const copied = await recordCheck(checkOf(current.tree), context);
  const worse =
    faults(copied).length + subtract(failed(outcomes(copied)), failed(outcomes(current))).length > 0;
  return worse ? [{ keys: ['outdated'], message: outdatedMessage(build), untested: true }] : [];
}
