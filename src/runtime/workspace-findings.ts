// Findings outlast their runs: each run is handed the open ones, and says what became of them.
import { isPullRequest } from '../core/contract';
import { runReport } from '../core/decide/run-report';
import { locateQuote, quoteStands } from '../core/findings/anchors';
import { isUpheld } from '../core/findings/carried';
import type { Finding } from '../core/findings/finding';
import { byWeight, isReproduced } from '../core/findings/ledger';
import { followed, withReport, type Tracked, type Whereabouts } from '../core/findings/tracked';
import { pathMatcher } from '../core/paths';
import type { RunState } from '../core/run/state';
import { statusRules } from '../core/run/status-rules';
import type { TreeId } from '../core/snapshot';
import { readFindings, readMemory, updateFindings } from '../journal';
import type { Trees, Workspace } from '../ports/workspace';
import type { PreparedRun } from './config/prepare-run';
import type { RunRequest } from './request';
import { requestOf, workspaceAt, type Site } from './site';

/** Reviewers are asked about each, so only the worst are carried into a run. */
const mostCarried = 50;

async function branchOf(workspace: Workspace): Promise<string | null> {
  return (await workspace.position()).branch;
}

/** Those of the branch that is checked out: the open ones first, then the worst. */
export async function findingsOfBranch(site: Site): Promise<Tracked[]> {
  const all = await readFindings(site.home);
  if (all.length === 0) return [];
  const branch = await branchOf(await workspaceAt(site));
  return all
    .filter((each) => each.branch === branch)
    .sort((a, b) => Number(a.ended !== null) - Number(b.ended !== null) || byWeight(a.finding, b.finding));
}

/** The branch's findings with these ids, each in the file where its code is now. */
export async function findingsNow(site: Site, workspace: Workspace, ids: string[]): Promise<Finding[]> {
  const named = (await findingsOfBranch(site)).filter(({ finding }) => ids.includes(finding.id));
  return named.length === 0 ? [] : located(workspace, named, (await workspace.snapshot()).tree);
}

/** What a new run is told of the workspace's findings. Without a `branch`, it takes no part in them. */
export async function inheritance(
  site: Site,
  workspace: Workspace,
  request: RunRequest,
  { contract, base, snapshot: { tree } }: PreparedRun,
): Promise<{ branch?: string | null; findings: Finding[] }> {
  const all = await readFindings(site.home);
  const reviewed = contract.review.reviewers.length > 0 && !contract.review.stand_in;
  const aboutCode =
    contract.subject.type === 'change' && !isPullRequest(contract) && contract.goal !== 'contract';
  if (!aboutCode || (!reviewed && all.length === 0)) return { findings: [] };

  const branch = await branchOf(workspace);
  const open = all.filter((each) => each.branch === branch && !each.ended);
  open.push(...(await broughtAlong(workspace, all, branch, { base: base.tree, tree })));
  const isAllStaged = 'target' in request && request.target.type === 'staged' && !contract.in_copy;
  const looks = (isOfWorkingFiles(request) || isAllStaged) && !contract.write.first_draft;
  const readsCode = reviewed && contract.privacy_mode === 'full-context';
  const excluded = pathMatcher(contract.excluded_paths);
  const due = open
    .filter(({ finding }) => looks && !excluded(finding.anchor.path))
    .filter(({ finding }) =>
      isReproduced(finding)
        ? !reviewed || readsCode
        : readsCode && finding.severity !== 'nit' && !finding.raised_on.includes(tree),
    )
    .sort((a, b) => byWeight(a.finding, b.finding))
    .slice(0, mostCarried);
  const findings = (await located(workspace, due, tree)).filter(({ anchor }) => !excluded(anchor.path));
  return { branch, findings };
}

/** Open findings of other branches about code that this change adds, as when work moves to a new branch. */
async function broughtAlong(
  trees: Trees,
  all: Tracked[],
  branch: string | null,
  { base, tree }: Record<'base' | 'tree', TreeId>,
): Promise<Tracked[]> {
  const known = new Set(all.filter((each) => each.branch === branch).map(({ finding }) => finding.id));
  const brought: Tracked[] = [];
  for (const each of all) {
    const { id, anchor } = each.finding;
    if (each.ended || known.has(id)) continue;
    const holds = async (where: TreeId): Promise<boolean> =>
      quoteStands((await trees.read(where, anchor.path)) ?? '', anchor.quote);
    if (!(await holds(tree)) || (await holds(base))) continue;
    known.add(id);
    brought.push(each);
  }
  return brought;
}

/** Takes what the run says into the workspace's findings. */
export async function keepFindings(site: Site, state: RunState): Promise<void> {
  if (state.branch === undefined) return;
  // The user may have dismissed or reopened a finding in another run.
  const report = runReport({ ...state, dismissals: (await readMemory(site.home)).dismissals });
  if (!report || (report.findings.length === 0 && (await readFindings(site.home)).length === 0)) return;
  const tree = settledTree(state);
  const trees = await workspaceAt(site, state.contract.by_products);
  await updateFindings(site.home, async (before) => {
    const all: Tracked[] = [];
    const finder = tree === null ? null : whereaboutsIn(trees, tree);
    for (const each of withReport(before, report)) {
      const mayMove = each.branch === report.branch && (each.ended?.as ?? 'outdated') === 'outdated';
      const looked = finder && tree && mayMove && !isUpheld(state, tree, each.finding.id);
      all.push(looked ? followed(each, await finder(each), report) : each);
    }
    return all;
  });
}

function isOfWorkingFiles(request: RunRequest | undefined): boolean {
  return (
    !request || !('target' in request) || ['uncommitted', 'branch', 'pinned'].includes(request.target.type)
  );
}

/** The workspace as the run left it. Null after a failure, when code that has gone may be a fix that is under way. */
function settledTree(state: RunState): TreeId | null {
  const { rest, undone, rounds } = state;
  if (undone) return undone.left.length === 0 ? state.start.tree : null;
  if (rest?.type !== 'finished' || statusRules[rest.status].exit !== 0 || !isOfWorkingFiles(requestOf(state)))
    return null;
  return rounds.findLast(({ place }) => place === 'workspace')?.snapshot ?? null;
}

async function located(trees: Trees, some: Tracked[], tree: TreeId): Promise<Finding[]> {
  const finder = whereaboutsIn(trees, tree);
  const findings: Finding[] = [];
  for (const each of some)
    findings.push({ ...each.finding, anchor: ((await finder(each)) ?? each.finding).anchor });
  return findings;
}

/** Finds a finding's quote in its own file, or else in one that did not hold it before. */
function whereaboutsIn(trees: Trees, tree: TreeId): (tracked: Tracked) => Promise<Whereabouts> {
  const texts = new Map<string, Promise<string | null>>();
  const changes = new Map<TreeId, ReturnType<Trees['changes']>>();
  const holds = async (where: TreeId, path: string, quote: string): Promise<boolean> => {
    const text = texts.get(`${where}:${path}`) ?? trees.read(where, path).catch(() => null);
    texts.set(`${where}:${path}`, text);
    return quoteStands((await text) ?? '', quote);
  };
  return async ({ finding: { anchor }, tree: from }) => {
    if (anchor.side === 'base' || from === tree || (await holds(tree, anchor.path, anchor.quote)))
      return { anchor, tree: from };
    // The tree of a finding that has ended may have been pruned.
    const changed = changes.get(from) ?? trees.changes(from, tree).catch(() => []);
    changes.set(from, changed);
    for (const { path } of (await changed).slice(0, 500)) {
      if (!(await holds(tree, path, anchor.quote)) || (await holds(from, path, anchor.quote))) continue;
      const place = locateQuote((await texts.get(`${tree}:${path}`)) ?? '', anchor.quote, anchor);
      if (place.found)
        return { anchor: { ...anchor, path, line_start: place.line_start, line_end: place.line_end }, tree };
    }
    return null;
  };
}
