// The findings of a workspace, which outlast the runs that raised them.
import { z } from 'zod';
import type { Finding } from './finding';
import { findingSchema } from './finding';
import { isSameFault } from './finding-match';
import { isReproduced } from './ledger';

export const trackedSchema = z.object({
  finding: findingSchema,
  branch: z.string().nullable(),
  /** The run that raised it last, whose journal takes a dismissal or a reproduction. */
  run: z.string(),
  /** Its seats, as people see them. */
  raised_by: z.string(),
  /** The snapshot whose lines the anchor names. */
  tree: z.string(),
  /** When the newest run that had a say on it began. An older run has none. */
  since: z.string(),
  ended: z.object({ as: z.enum(['fixed', 'dismissed', 'outdated']), run: z.string() }).nullable(),
});
export type Tracked = z.infer<typeof trackedSchema>;

/** What one run has to say about the workspace's code. */
export interface RunReport {
  run: string;
  started_at: string;
  branch: string | null;
  findings: Pick<Tracked, 'finding' | 'raised_by' | 'tree'>[];
  /** The ids of those that it took over from earlier runs and did not raise itself. */
  carried: string[];
  /** Its change was taken back. */
  undone: boolean;
}

/** Where a finding's code stands in the workspace; null if it has gone. */
export type Whereabouts = (Pick<Finding, 'anchor'> & { tree: string }) | null;

const kept = { runs: 50, ended: 100 };

/** The same report can be taken in any number of times. */
export function withReport(all: Tracked[], report: RunReport): Tracked[] {
  const { run, started_at: since, branch } = report;
  const result = all.map((each) =>
    report.undone && each.ended?.run === run && each.ended.as !== 'dismissed' ? reopened(each) : each,
  );
  const ids = new Set(report.findings.map(({ finding }) => finding.id));
  for (const said of report.findings) {
    const { finding } = said;
    const at = indexOf(result, finding, report, ids);
    const old = result[at];
    const ended = finding.state === 'open' ? null : { as: endings[finding.state], run };
    if (!old) {
      if (ended === null || ended.as === 'dismissed') result.push({ ...said, branch, run, since, ended });
    } else if (since >= old.since && !report.carried.includes(finding.id)) {
      result[at] = { ...said, branch, run, since, ended: old.ended?.as === ended?.as ? old.ended : ended };
    } else result[at] = updated(old, finding, report);
  }
  return bounded(result);
}

/** A claim check that refutes a finding dismisses it as the user could. */
const endings = { fixed: 'fixed', dismissed: 'dismissed', refuted: 'dismissed' } as const;

function indexOf(all: Tracked[], finding: Finding, { run, branch }: RunReport, ids: Set<string>): number {
  const same = all.findIndex((old) => old.branch === branch && old.finding.id === finding.id);
  if (same >= 0) return same;
  return all.findIndex(
    (old) =>
      old.branch === branch &&
      old.run !== run &&
      !ids.has(old.finding.id) &&
      isSameFault(old.finding, finding),
  );
}

/** By a run that only looked at it again, or by an older one, which can still dismiss, reopen and reproduce. */
function updated(old: Tracked, now: Finding, { run, started_at }: RunReport): Tracked {
  const isNewer = started_at >= old.since;
  if (now.state === 'fixed') {
    if (!isNewer || old.ended?.as === 'fixed') return old;
    const { state, fixed_by } = now;
    const finding = { ...old.finding, state, fixed_by, reproduction_result: now.reproduction_result };
    return { ...old, finding, since: started_at, ended: { as: 'fixed', run } };
  }
  if (old.ended && old.ended.as !== 'dismissed') return old;
  // A test that was seen to fail stays the judge until it is seen to pass.
  const result = isReproduced(old.finding) ? null : now.reproduction_result;
  const reproduction_result = result ?? old.finding.reproduction_result;
  return {
    ...old,
    finding: {
      ...old.finding,
      state: now.state,
      dismissal_reason: now.dismissal_reason,
      reproduction_result,
    },
    ended: now.state === 'open' ? null : (old.ended ?? { as: 'dismissed', run }),
  };
}

function reopened(tracked: Tracked): Tracked {
  const { finding } = tracked;
  const wasRed = finding.fixed_by === 'test';
  return {
    ...tracked,
    finding: {
      ...finding,
      state: 'open',
      fixed_by: undefined,
      reproduction_result: wasRed
        ? { outcome: 'reproduced', fails_at_base: null, output: '' }
        : finding.reproduction_result,
    },
    ended: null,
  };
}

/** A finding whose code has gone is outdated, and open again if that code comes back. */
export function followed(tracked: Tracked, now: Whereabouts, { run, started_at }: RunReport): Tracked {
  const { finding, ended } = tracked;
  if (started_at < tracked.since || (ended && ended.as !== 'outdated')) return tracked;
  // Only its test closes a finding that the test has shown.
  if (!now)
    return ended || isReproduced(finding)
      ? tracked
      : { ...tracked, since: started_at, ended: { as: 'outdated', run } };
  const moved = now.anchor.path !== finding.anchor.path;
  return {
    ...tracked,
    ...(moved && { finding: { ...finding, anchor: now.anchor }, tree: now.tree }),
    ended: null,
  };
}

/** The runs behind open findings are never pruned, so there is a limit to how many there can be. */
function bounded(all: Tracked[]): Tracked[] {
  const newest = all.toSorted((a, b) => b.since.localeCompare(a.since));
  const runs = [...new Set(newest.filter(({ ended }) => !ended).map(({ run }) => run))].slice(0, kept.runs);
  const closed = new Set(newest.filter(({ ended }) => ended).slice(0, kept.ended));
  return all.filter((each) => (each.ended ? closed.has(each) : runs.includes(each.run)));
}
