// What only the user can say to a run. A click on the run's page names what it showed.
import type { ContractEdit } from '../../core/contract/preview';
import { undoneText } from '../../core/decide/staleness';
import { InputError } from '../../core/errors';
import { listed } from '../../core/wording';
import type { UserAction } from '../../runtime/api';
import { contractSections, contractSummary, type Section } from '../../views/contract-sections';
import { seenIn, type Seen } from '../../views/messages';
import type { NextAction, RunView } from '../../views/run-view';
import { choose, notify } from '../notices';
import { askText } from '../quick-input';
import { hostName } from '../runs/projects';
import { refOf, type Run } from '../runs/runs';
import type { Workbench } from '../workbench';
import { askConsent, settleTyping } from './launch';

/** The shown run, if it offers the action and is still the one that the click was on. */
export function offering(
  { runs }: Workbench,
  action: NextAction,
  argument?: unknown,
): Run & { seen: Seen; clicked: boolean } {
  const run = runs.require();
  const clicked = (argument as { seen?: Seen | null } | undefined)?.seen;
  if (!run.view.next.includes(action) || (clicked && clicked.run !== run.view.id)) {
    throw new InputError('not_now', `That cannot be done now. ${run.view.headline}`);
  }
  return { ...run, seen: clicked ?? seenIn(run.view), clicked: Boolean(clicked) };
}

export async function approve(workbench: Workbench, argument: unknown): Promise<void> {
  const { seen, clicked, ...run } = offering(workbench, 'approve', argument);
  if (!clicked && !workbench.panel.showing && !(await approveAsText(run.view))) return;
  const { hash, snapshot } = seen;
  await workbench.runs.act(run, { type: 'approve', hash, snapshot, apply: false, by: hostName });
}

/** For when the contract is not on screen. */
async function approveAsText(view: RunView): Promise<boolean> {
  const text = (sections: Section[]): string =>
    sections.map(({ title, lines }) => [title.toUpperCase(), ...lines].join('\n')).join('\n\n');
  const question = 'Approve this contract?';
  const answer = await choose(question, text(contractSummary(view)), 'Approve', 'Read All of It');
  return (
    (answer === 'Read All of It'
      ? await choose(question, text(contractSections(view)), 'Approve')
      : answer) === 'Approve'
  );
}

export async function editContract(
  { runs, freshness }: Workbench,
  id: string,
  edit: ContractEdit,
): Promise<void> {
  const run = runs.require();
  if (run.view.id === id) await freshness.editContract(run, edit);
}

export async function consent(workbench: Workbench, argument: unknown): Promise<void> {
  const run = offering(workbench, 'consent', argument);
  if (await askConsent(run.project, run.view.contract.seats))
    await workbench.runs.act(run, { type: 'consent' });
}

export async function reject(workbench: Workbench, argument: unknown): Promise<void> {
  const run = offering(workbench, 'reject', argument);
  const question = ['Reject the proposed change?', 'The run ends, and your files stay as they are.'] as const;
  if (run.view.candidate && !(await choose(...question, 'Reject'))) return;
  const rejected = `You rejected the ${run.view.attempts.length > 0 ? 'change' : 'contract'}.`;
  await workbench.runs.abort(run, run.view.status === 'stopped' ? 'You ended the run.' : rejected);
}

export async function waiveWeakEvidence(workbench: Workbench, argument: unknown): Promise<void> {
  const run = offering(workbench, 'waive_weak_evidence', argument);
  const detail =
    'Panda will go on despite the cause shown here, in later checks too. Any other cause will stop it again. Every verdict will say so, and every edit to an existing test will need your acceptance.';
  if (await choose('Waive this weak evidence for this project?', detail, 'Waive'))
    await workbench.runs.act(run, { type: 'waive_weak_evidence' });
}

export async function say(
  workbench: Workbench,
  action: UserAction & { type: NextAction },
  argument: unknown,
): Promise<void> {
  await workbench.runs.act(offering(workbench, action.type, argument), action);
}

export async function recheck(workbench: Workbench, argument: unknown): Promise<void> {
  const run = offering(workbench, 'recheck', argument);
  if (await settleTyping(run.project)) await workbench.runs.act(run, { type: 'resume' });
}

export async function resume(workbench: Workbench): Promise<void> {
  const { runs, history } = workbench;
  const resumable = (): boolean =>
    Boolean(runs.current?.view.next.some((action) => action === 'resume' || action === 'recheck'));
  if (!resumable()) {
    await history.list();
    const stopped = history.all.find(
      ({ summary }) => summary.status === 'stopped' && summary.host !== 'hook',
    );
    if (!stopped) {
      notify('info', 'There is no stopped run to resume.');
      return;
    }
    await history.open(stopped);
  }
  await runs.act(runs.require(), { type: 'resume' });
}

export async function stop({ runs }: Workbench): Promise<void> {
  if (!(await runs.stop())) notify('info', 'Panda is not running anything.');
}

export async function undo(workbench: Workbench): Promise<void> {
  const { runs } = workbench;
  const { project, view } = runs.require();
  if (view.applied.length === 0) {
    throw new InputError(
      'nothing_to_undo',
      'This run has written nothing to undo. To undo an earlier run, open it from History.',
    );
  }
  const detail = `Panda restores ${listed(view.applied)}. A file that you have changed since is left alone.`;
  if (!(await choose('Undo what Panda wrote?', detail, 'Undo'))) return;
  const undone = await project.panda.undo(refOf(view));
  await runs.reload({ fresh: true });
  notify(undone.left.length > 0 ? 'warning' : 'info', undoneText(undone));
}

export async function sendBack(workbench: Workbench, argument: unknown): Promise<void> {
  const run = offering(workbench, 'send_back', argument);
  const note = await askText({
    title: 'Panda: Send Back',
    prompt: 'What should be different? Your note holds for every later attempt, and the reviewers see it.',
  });
  if (note?.trim())
    await workbench.runs.act(run, { type: 'send_back', candidate: run.seen.candidate ?? '', note });
}
