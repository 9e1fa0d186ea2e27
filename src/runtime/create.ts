import { randomBytes } from 'node:crypto';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { detectCommands } from '../checks';
import type { Contract, SeatIdentity } from '../core/contract';
import { sendsCode } from '../core/contract';
import { findingsAfter } from '../core/decide/panel';
import { digest } from '../core/digest';
import type { Finding } from '../core/findings/finding';
import type { EventOf, RunEvent } from '../core/run/events';
import { fold } from '../core/run/fold';
import type { Memory } from '../journal';
import { createRun, openJournal, requireFreeWorkspace, updateMemory } from '../journal';
import { withoutKeys } from '../seats/environment';
import { widenPath } from '../system/executables';
import { buildView } from '../views/build-view';
import type { RunView } from '../views/run-view';
import type { RunRef } from './api';
import { requestWithoutSecrets } from './config/own-words';
import type { PreparedRun } from './config/prepare-run';
import { ignoredPaths, prepareRun } from './config/prepare-run';
import { memoryWithWaivers } from './kept-waivers';
import { makeRoom } from './make-room';
import { keyVariables, profileOf } from './profile';
import { readRun } from './read-run';
import type { RunRequest } from './request';
import type { Site } from './site';
import { mindingDisk, redactorFor, requestOf, workspaceAt } from './site';
import { findingsNow, inheritance } from './workspace-findings';

export async function prepare(
  site: Site,
  request: RunRequest,
): Promise<PreparedRun & Pick<EventOf<'run_started'>, 'branch' | 'files'>> {
  const { root, folder } = site.location;
  const workspace = await workspaceAt(site, await ignoredPaths(request, site.location));
  const profile = await profileOf(site.host);
  const env = withoutKeys(widenPath(site.host.env), keyVariables(profile));
  const ids = request.workflow === 'run' && request.task?.type === 'findings' ? request.task.ids : [];
  let to_fix: Finding[] = [];
  const prepared = await prepareRun(request, {
    workspace,
    profile,
    redact: redactorFor(site),
    detect: (tree, changed) => detectCommands({ trees: workspace, tree, folder, root, env, changed }),
    async earlier(id) {
      const { state } = await readRun(site, id);
      // Findings that are fixed together may come from several runs, and the workspace knows how each stands now.
      const kept = ids.length > 0 ? await findingsNow(site, workspace, ids) : [];
      const own = findingsAfter(state, state.rounds.at(-1));
      const findings = [...kept, ...own.filter((finding) => !kept.some((each) => each.id === finding.id))];
      to_fix = findings.filter((finding) => ids.includes(finding.id));
      return { state, findings };
    },
  });

  const { base, snapshot, contract } = prepared;
  const inherited = await inheritance(site, workspace, request, prepared);
  const findings = to_fix.length > 0 ? to_fix : inherited.findings;
  const carried: RunEvent[] =
    findings.length > 0 ? [{ type: 'findings_carried', findings, to_fix: to_fix.length > 0 }] : [];
  const isReview = contract.goal === 'advice' && contract.subject.type === 'change';
  const changes = isReview ? await workspace.changes(base.tree, snapshot.tree) : null;
  return {
    ...prepared,
    seed: [...carried, ...prepared.seed],
    branch: inherited.branch,
    files: changes?.slice(0, 20).map((change) => change.path),
  };
}

/** Consent is to a destination, so a renamed seat keeps it and a new address does not. */
export function unconsented(contract: Contract, { consents }: Memory): SeatIdentity[] {
  return sendsCode(contract) ? contract.seats.filter((seat) => !consents.includes(consentKey(seat))) : [];
}

export async function rememberConsent({ home }: Site, { seats }: Contract): Promise<void> {
  await updateMemory(home, (memory) => ({
    ...memory,
    consents: [...new Set([...memory.consents, ...seats.map(consentKey)])],
  }));
}

function consentKey({ backend, destination }: SeatIdentity): string {
  return digest([backend, destination]);
}

export async function create(
  site: Site,
  given: RunRequest,
  askConsent?: (seats: SeatIdentity[]) => Promise<void>,
): Promise<RunView> {
  const request = await requestWithoutSecrets(given, redactorFor(site));
  if (request.workflow === 'check' || request.workflow === 'run') {
    if (!request.options.givesWay) await makeRoom(site);
    await requireFreeWorkspace(site.home);
  }
  const { contract, base, snapshot, notes, seed, branch, files } = await mindingDisk(site, () =>
    prepare(site, request),
  );
  const memory = await memoryWithWaivers(site.home);
  const lacking = unconsented(contract, memory);
  const byFlag = request.options.privacyMode === 'full-context';
  const consented = lacking.length === 0 || byFlag || askConsent !== undefined;
  if (lacking.length > 0 && consented) {
    if (!byFlag) await askConsent?.(lacking);
    await rememberConsent(site, contract);
  }

  const run_id = randomBytes(4).toString('hex');
  const { root, folder } = site.location;
  const { fresh = false, tier, approvedBy } = request.options;
  const events: RunEvent[] = [
    {
      type: 'run_started',
      run_id,
      root,
      folder,
      host: site.host.name,
      contract,
      base,
      snapshot,
      fresh,
      tier,
      request,
      notes,
      branch,
      files,
    },
    ...(consented && sendsCode(contract) ? [{ type: 'consent_given' as const }] : []),
    ...(approvedBy === undefined ? [] : [{ type: 'approved_in_advance' as const, by: approvedBy }]),
    ...remembered(memory),
    ...seed,
  ];
  const directory = await createRun(site.home, run_id, request.options.outputDir);
  const journal = await openJournal(directory);
  try {
    const context = { cycle: 0, phase: null, attempt: 1, input_digest: null, idempotency_key: null };
    await Promise.all(events.map((event) => journal.append(event, context)));
    return buildView(fold(journal.entries), { directory, live: true });
  } finally {
    await journal.close();
  }
}

/** An output folder is the user's, so a run in one stays. */
export async function discard(site: Site, ref: RunRef): Promise<void> {
  const { state, directory, live } = await readRun(site, ref);
  const own = path.dirname(directory) === path.join(site.home, 'runs');
  const gaveWay = requestOf(state)?.options.givesWay === true;
  if (own && !live && (state.steps.length === 0 || gaveWay))
    await rm(directory, { recursive: true, force: true });
}

/** What the user has said before goes into the journal, so that the run's record stands alone. */
function remembered({
  dismissals,
  dismissed_hints,
  accepted_tests,
  accepted_test_keys: keys,
  flaky_tests,
  waived_gaps,
}: Memory): RunEvent[] {
  return [
    ...dismissals.map((dismissal): RunEvent => ({ type: 'finding_dismissed', dismissal })),
    ...(dismissed_hints.length > 0 ? [{ type: 'hints_dismissed' as const, ids: dismissed_hints }] : []),
    ...accepted_tests.map((content): RunEvent => ({ type: 'tests_accepted', digest: content })),
    ...(keys.length > 0 ? [{ type: 'changed_tests_accepted' as const, keys }] : []),
    ...(flaky_tests.length > 0 ? [{ type: 'flaky_accepted' as const, tests: flaky_tests }] : []),
    ...(waived_gaps.length > 0 ? [{ type: 'weak_evidence_waived' as const, causes: waived_gaps }] : []),
  ];
}
