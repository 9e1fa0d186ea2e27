import { isPullRequest } from '../core/contract';
import { editContract } from '../core/contract/edit';
import { decide, isApproved } from '../core/decide';
import { candidatesOf, hasWritten } from '../core/decide/candidate';
import { judge } from '../core/decide/judge';
import { currentRound } from '../core/decide/loop';
import { overreachOf, withinLimitsNote, type Overreach } from '../core/decide/overreach';
import { shownGaps } from '../core/decide/waivers';
import { InputError } from '../core/errors';
import type { Finding } from '../core/findings/finding';
import { anyReason } from '../core/reasons';
import type { RunEvent } from '../core/run/events';
import type { RunState } from '../core/run/state';
import type { TreeId } from '../core/snapshot';
import { listed } from '../core/wording';
import type { Memory } from '../journal';
import { requireFreeWorkspace, updateMemory } from '../journal';
import type { Workspace } from '../ports/workspace';
import { buildView } from '../views/build-view';
import type { RunView } from '../views/run-view';
import { acceptAllTests, acceptEachTest } from './accept-tests';
import type { RunRef, UserAction } from './api';
import { rememberConsent } from './create';
import { holdRun } from './hold-run';
import { keepWaiver } from './kept-waivers';
import { profileOf } from './profile';
import { inScope } from './read-run';
import type { Site } from './site';
import { workspaceAt } from './site';
import { keepFindings } from './workspace-findings';
import { makeRoom } from './make-room';
import type { Redact } from '../core/secrets';
import { proseWithoutSecrets } from './config/own-words';

interface Scene {
  site: Site;
  state: RunState;
  view: RunView;
  workspace: () => Promise<Workspace>;
}

/** Refused while another run works, so that no later resume acts on a request that seemed to have failed. */
const startsWork: UserAction['type'][] = ['approve', 'apply', 'send_back', 'widen', 'keep_within', 'resume'];

/** Records the user's word, after checking that it is about what the run now holds. */
export function act(outer: Site, ref: RunRef, action: UserAction): Promise<RunView> {
  return holdRun(outer, ref, async ({ site, directory, recorder, redact }) => {
    const { state } = recorder;
    const aboutFinding = action.type === 'dismiss' || action.type === 'reopen';
    if (state.aborted !== null && !aboutFinding)
      throw new InputError('aborted', `Run ${state.id} was aborted. Start a new run.`);
    if (state.contract.goal === 'verdict' && startsWork.includes(action.type)) {
      await makeRoom(site);
      await requireFreeWorkspace(site.home);
    }
    const view = buildView(state, { directory, live: false, attempt: action.attempt });
    const scene = { site, state, view, workspace: () => workspaceAt(site, state.contract.by_products) };
    for (const event of await eventsFor(await inOwnWords(action, redact), scene))
      await recorder.record(event);
    if (aboutFinding) await keepFindings(site, recorder.state);
    return buildView(recorder.state, { directory, live: recorder.state.rest === null });
  });
}

async function inOwnWords(action: UserAction, redact: Redact): Promise<UserAction> {
  if (action.type === 'send_back') return { ...action, note: await redact(action.note) };
  if (action.type === 'dismiss') return { ...action, reason: await redact(action.reason) };
  return action.type === 'edit_contract'
    ? { ...action, edit: await proseWithoutSecrets(action.edit, redact) }
    : action;
}

async function eventsFor(action: UserAction, scene: Scene): Promise<RunEvent[]> {
  const { site, state, view } = scene;
  const remember = (change: (memory: Memory) => Partial<Memory>): Promise<Memory> =>
    updateMemory(site.home, (memory) => ({ ...memory, ...change(memory) }));
  switch (action.type) {
    case 'consent':
      await rememberConsent(site, state.contract);
      return [{ type: 'consent_given' }];
    case 'edit_contract': {
      requireUnapproved(state);
      if (hasWritten(state))
        throw new InputError(
          'already_approved',
          'Work has been done under this contract. Approve it as it is, or reject it.',
        );
      const { max_wall_seconds } = await profileOf(site.host);
      return [
        { type: 'contract_edited', contract: editContract(state.contract, action.edit, max_wall_seconds) },
      ];
    }
    case 'refresh_contract':
      requireUnapproved(state);
      return refreshed(scene);
    case 'approve':
      return approval(action, scene);
    case 'apply': {
      const candidate = requireCandidate(action.candidate, state);
      const kept = action.overrides?.length
        ? await (await scene.workspace()).compose(candidate, action.overrides)
        : candidate;
      if (kept === view.candidate?.from)
        throw new InputError(
          'nothing_kept',
          'Nothing of the change is kept. Keep a part of it, or reject it.',
        );
      return [{ type: 'apply_approved', candidate, kept }];
    }
    case 'send_back':
      if (!action.note.trim())
        throw new InputError('empty_note', 'The note is empty. Say what should change.');
      if (!state.contract.write.seat)
        throw new InputError('no_seat', 'This run has no implementer to send the change back to.');
      return [{ type: 'sent_back', candidate: requireCandidate(action.candidate, state), note: action.note }];
    case 'widen': {
      const { wider } = requireOverreach(state);
      if (wider) return [{ type: 'contract_edited', contract: wider }];
      throw new InputError(
        'protected',
        'No contract can allow that change. Have the writer try again without it.',
      );
    }
    case 'keep_within': {
      const overreach = requireOverreach(state);
      return [{ type: 'sent_back', candidate: overreach.round.snapshot, note: withinLimitsNote(overreach) }];
    }
    case 'accept_tests':
      return acceptAllTests(site.home, view, action.digest);
    case 'accept_each':
      return acceptEachTest(site.home, view, action.tests);
    case 'accept_flaky_tests': {
      const tests = view.reasons.flatMap((reason) =>
        reason.code === 'flaky_test' ? (reason.tests ?? []) : [],
      );
      await remember(({ flaky_tests }) => ({ flaky_tests: [...new Set([...flaky_tests, ...tests])] }));
      return [{ type: 'flaky_accepted', tests }];
    }
    case 'accept_baseline_failures': {
      const round = state.rounds.findLast(({ snapshot }) => snapshot === view.snapshot);
      return [
        { type: 'baseline_failures_accepted', tests: (round && judge(state, round).gate?.tolerable) ?? [] },
      ];
    }
    case 'waive_weak_evidence': {
      const causes = shownGaps(state);
      await keepWaiver(site.home, causes);
      return [{ type: 'weak_evidence_waived', causes }];
    }
    case 'dismiss': {
      const hint = hintNamed(action.finding, scene);
      if (hint) {
        await remember(({ dismissed_hints }) => ({
          dismissed_hints: [...new Set([...dismissed_hints, hint])],
        }));
        return [{ type: 'hints_dismissed', ids: [hint] }];
      }
      const { id, title, detail, anchor, severity } = requireFinding(action.finding, view);
      if (!action.reason.trim()) throw new InputError('empty_note', 'Give a reason for the dismissal.');
      const dismissal = { id, title, detail, anchor, severity, reason: action.reason };
      await remember(({ dismissals }) => ({
        dismissals: [...dismissals.filter((old) => old.id !== id), dismissal],
      }));
      return [{ type: 'finding_dismissed', dismissal }];
    }
    case 'reopen': {
      const id = hintNamed(action.finding, scene) ?? requireFinding(action.finding, view).id;
      await remember(({ dismissals, dismissed_hints }) => ({
        dismissals: dismissals.filter((old) => old.id !== id),
        dismissed_hints: dismissed_hints.filter((old) => old !== id),
      }));
      return [{ type: 'finding_reopened', id }];
    }
    case 'reproduce': {
      const { id, reproduction } = requireFinding(action.finding, view);
      if (isPullRequest(state.contract)) {
        throw new InputError(
          'no_reproduction',
          "Panda runs none of a pull request's code. Check its branch out to run this test.",
        );
      }
      if (!reproduction)
        throw new InputError('no_reproduction', 'The reviewer attached no test to this finding.');
      return [{ type: 'reproduction_requested', finding: id }];
    }
    case 'probe':
      if (state.contract.goal !== 'verdict')
        throw new InputError('no_checks', 'Probes need a check. Check the changes first.');
      return [{ type: 'probe_requested' }];
    case 'resume':
      return [{ type: 'run_resumed' }, ...(await recheck(scene))];
  }
}

/** Typing outside the contract's scope moves the start along; any other change asks for a new look. */
async function approval(
  { hash, snapshot, apply, by, unseen }: Extract<UserAction, { type: 'approve' }>,
  { state, workspace }: Scene,
): Promise<RunEvent[]> {
  requireUnapproved(state);
  const decision = decide(state);
  if (hash !== state.contract_hash)
    throw new InputError(
      'outdated',
      'The contract has changed since it was shown. Read it again, then approve it.',
    );
  if (decision.type !== 'wait' || decision.on !== 'approval')
    throw new InputError('not_approvable', 'The contract cannot be approved yet. Fix what blocks it first.');
  // The attempts so far rest on the start, and applying one looks for files that have changed since.
  if (hasWritten(state))
    return [{ type: 'contract_approved', contract_hash: hash, snapshot: state.start.tree, apply, by }];
  const now = await (await workspace()).drift(snapshot);
  const outdated = inScope(state.contract, now.changed);
  if (outdated.length > 0 && !unseen)
    throw new InputError(
      'outdated',
      `${listed(outdated)} changed since the contract was shown. Look at it again, then approve it.`,
    );
  const start = now.changed.length === 0 && snapshot === state.start.tree ? state.start : now.snapshot;
  return [
    ...(start.tree === state.start.tree ? [] : [{ type: 'start_moved' as const, snapshot: start }]),
    { type: 'contract_approved', contract_hash: hash, snapshot: start.tree, apply, by },
  ];
}

async function refreshed({ state, workspace }: Scene): Promise<RunEvent[]> {
  if (hasWritten(state)) return [];
  const { snapshot, changed } = await (await workspace()).drift(state.start.tree);
  // The preview speaks of the workspace too, so it is drafted again.
  return changed.length === 0
    ? []
    : [
        { type: 'start_moved', snapshot },
        { type: 'contract_edited', contract: state.contract },
      ];
}

/** A verdict gives way to a new one if the workspace has changed, or if its cause may lie outside the snapshot. */
async function recheck(scene: Scene): Promise<RunEvent[]> {
  const { state, view } = scene;
  if (state.contract.goal !== 'verdict' || state.applying) return [];
  if (state.contract.needs_approval && !isApproved(state)) return refreshed(scene);
  const round = currentRound(state);
  if (round?.place !== 'workspace' || state.rest?.type !== 'finished') return [];
  const { snapshot, changed } = await (await scene.workspace()).drift(round.snapshot);
  if (changed.length > 0 && !state.contract.needs_approval) await requireSameLine(scene);
  if (changed.length > 0 || view.status === 'stale')
    return [{ type: 'recheck_requested', snapshot: snapshot.tree, uncovered: snapshot.uncovered }];
  const mayBeMended = anyReason(judge(state, round).reasons, 'outside', true);
  return mayBeMended ? [{ type: 'evidence_expired', snapshot: round.snapshot }] : [];
}

/** On a branch that lacks the run's base, the commits in which they differ would pass for the change. */
async function requireSameLine({ state: { base, id }, workspace }: Scene): Promise<void> {
  const opened = await workspace();
  const { head } = await opened.position();
  if (base.commit === null || head === null || head === base.commit) return;
  const shared = await opened.treeOf({ fork: [base.commit, head] }).catch(() => null);
  if (shared === (await opened.treeOf({ commit: base.commit }).catch(() => null))) return;
  throw new InputError(
    'other_branch',
    `Run ${id} compares with ${base.commit.slice(0, 7)}, which is not in the history of what is checked out now. Switch back, or start a new check.`,
  );
}

function requireUnapproved(state: RunState): void {
  if (isApproved(state))
    throw new InputError(
      'already_approved',
      `The contract of run ${state.id} is already approved, and can no longer change.`,
    );
  if (!state.contract.needs_approval && state.contract.goal !== 'contract')
    throw new InputError('no_contract', `Run ${state.id} has no contract to approve.`);
}

function requireCandidate(tree: TreeId, state: RunState): TreeId {
  if (candidatesOf(state).some(({ round }) => round.snapshot === tree)) return tree;
  throw new InputError(
    'no_candidate',
    `Run ${state.id} has no such change waiting. It may have been applied or replaced.`,
  );
}

function requireOverreach(state: RunState): Overreach {
  const overreach = isApproved(state) || !state.contract.needs_approval ? overreachOf(state) : null;
  if (overreach) return overreach;
  throw new InputError('no_candidate', `Run ${state.id} has no attempt that goes beyond its contract.`);
}

/** The id of the one hint that starts like this, if no finding does. */
function hintNamed(start: string, { state, view }: Scene): string | undefined {
  const hints = (state.measures[view.snapshot]?.hints ?? []).flatMap(({ id }) => id ?? []);
  const named = new Set(
    [...hints, ...view.findings.map(({ id }) => id)].filter((id) => id.startsWith(start)),
  );
  return start !== '' && named.size === 1 ? hints.find((id) => named.has(id)) : undefined;
}

function requireFinding(id: string, { findings, id: run }: RunView): Finding {
  const [finding, other] = findings.filter((each) => id !== '' && each.id.startsWith(id));
  if (finding && !other) return finding;
  throw new InputError(
    'no_finding',
    `Run ${run} has ${other ? 'more than one' : 'no'} finding "${id}". "panda inspect" lists them with their ids.`,
  );
}
