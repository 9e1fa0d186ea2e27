import path from 'node:path';
import type { Contract } from '../../core/contract';
import { digest } from '../../core/digest';
import { InputError } from '../../core/errors';
import type { Brief } from '../../core/findings/review';
import type { RunEvent } from '../../core/run/events';
import type { Workspace } from '../../ports/workspace';
import type { RunRequest } from '../request';
import { branchFor } from './branch-name';
import { buildContract, type RunSources, type Start } from './build-contract';
import { checkOutputFolder, ignoredPaths } from './by-products';
import { contractDrift, driftError, snapshotDrift } from './drift';
import { boundOptions, withGrants } from './options';
import { readPreflight } from './preflight-file';

export { ignoredPaths };

export interface PreparedRun extends Start {
  contract: Contract;
  notes: string[];
  /** Events to record after `run_started`: research that carries over, and a preflight's draft and approval. */
  seed: RunEvent[];
}

/** Turns a request into the contract that a run starts with. It runs no check, calls no seat and stores nothing. */
export async function prepareRun(request: RunRequest, sources: RunSources): Promise<PreparedRun> {
  const prepared = await (request.workflow === 'run' && request.preflightFile !== null
    ? prepareApproved(request, request.preflightFile, sources)
    : prepareNew(request, sources));
  await checkOutputFolder(request, sources.workspace, prepared);
  return prepared;
}

async function prepareNew(request: RunRequest, sources: RunSources): Promise<PreparedRun> {
  const { workspace } = sources;
  const { options, workflow } = request;
  const start = await startOf(request, workspace);
  const { base, brief, notes, ...built } = await buildContract(request, start, sources);

  const inCopy =
    request.workflow === 'check' &&
    ['staged', 'pushed'].includes(request.target.type) &&
    (await workspace.drift(start.snapshot.tree)).changed.length > 0;
  const commits = workflow === 'run' || workflow === 'preflight';
  const branch = commits
    ? await branchFor(workspace, options.branch ?? built.branch, built.contract.objective)
    : null;
  const contract = {
    ...withGrants(built.contract, options),
    branch,
    ...(inCopy && { in_copy: true }),
  };
  if (inCopy) notes.push('Your working files differ from what was judged, so the tests ran in a copy.');
  if (commits && request.base !== null && contract.write.first_draft) {
    notes.push(
      `--base ${request.base} was not used: a change that Panda writes is judged against your files as they were before the run.`,
    );
  }
  return { contract, base, snapshot: start.snapshot, notes, seed: researched(brief) };
}

async function startOf(request: RunRequest, workspace: Workspace): Promise<Start> {
  const start = await workspace.resolve(
    'target' in request ? request.target : { type: 'uncommitted', base: request.base },
  );
  const { base, snapshot } = start;
  if (request.workflow === 'consult' && request.subject.type === 'change' && base.tree === snapshot.tree) {
    const uncovered = snapshot.uncovered
      .map(({ path: name, why }) => ` ${name} is not covered: ${why}`)
      .join('');
    const staged = request.target.type === 'staged';
    const error = new InputError(
      'nothing_to_review',
      `There is nothing to review: no file differs from ${base.label}.${staged ? ' Stage something first.' : ''}${uncovered}`,
    );
    throw staged ? error : error.advising('review_commits');
  }
  return start;
}

/** Builds the contract again from the same request, and runs the approved one only if nothing has moved. */
async function prepareApproved(
  request: Extract<RunRequest, { workflow: 'run' }>,
  file: string,
  sources: RunSources,
): Promise<PreparedRun> {
  const { workspace } = sources;
  const preflight = await readPreflight(file);
  const { root, folder } = preflight.workspace;
  if (root !== workspace.root || folder !== workspace.folder) {
    throw driftError([
      `the workspace (${path.join(root, folder)}, now ${path.join(workspace.root, workspace.folder)})`,
    ]);
  }

  const again: RunRequest = {
    ...request,
    task: request.task ?? preflight.request.task,
    base: request.base ?? preflight.request.base,
    options: { ...request.options, ...preflight.request.options, ...boundOptions(request.options) },
  };
  const start = await startOf(again, workspace);
  const by_products = await ignoredPaths(request, workspace);
  const moved = await snapshotDrift(workspace, preflight, start.snapshot, by_products);
  // The same request was good at the preflight, so whatever is wrong with it now has changed since.
  const built = await buildContract(again, start, sources).catch((error: unknown) => {
    throw error instanceof InputError ? driftError([...moved, error.message.replace(/\.$/, '')]) : error;
  });
  const approved = preflight.contract;
  if (!approved.write.first_draft && built.base.tree !== preflight.base.tree) {
    moved.push(`the base (${preflight.base.label}, now ${built.base.label})`);
  }
  moved.push(...contractDrift(approved, built.contract));
  if (moved.length > 0) throw driftError(moved);

  const contract: Contract = {
    ...withGrants(approved, request.options),
    goal: 'verdict',
    review_contract: false,
    needs_approval: true,
    by_products,
    branch: await branchFor(
      workspace,
      request.options.branch ?? approved.branch ?? false,
      approved.objective,
    ),
  };
  const by = `preflight ${preflight.run_id}`;
  return {
    contract,
    base: built.base,
    snapshot: start.snapshot,
    notes: built.notes,
    seed: [
      ...researched(preflight.brief),
      { type: 'contract_drafted', contract, preview: preflight.preview },
      {
        type: 'contract_approved',
        contract_hash: digest(contract),
        snapshot: start.snapshot.tree,
        apply: true,
        by,
      },
    ],
  };
}

function researched(brief: Brief | null): RunEvent[] {
  return brief ? [{ type: 'research_finished', brief }] : [];
}
