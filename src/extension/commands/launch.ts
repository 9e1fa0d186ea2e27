import * as vscode from 'vscode';
import { policySchema, seatLabel, type SeatIdentity } from '../../core/contract';
import { listed } from '../../core/wording';
import type { RunOptions, RunRequest } from '../../runtime/request';
import type { RunView } from '../../views/run-view';
import { choose } from '../notices';
import { unsavedDocuments, type Project } from '../runs/projects';
import type { Workbench } from '../workbench';

export function optionsFor({ folder }: Project): RunOptions {
  const settings = vscode.workspace.getConfiguration('panda', folder);
  const testCommands = settings.get<string[]>('testCommands', []);
  const policy = policySchema.safeParse(settings.get('reviewPolicy')).data;
  return { ...(testCommands.length > 0 && { testCommands }), ...(policy && { policy }) };
}

/** Starts a run and shows it, once the user has saved their typing and agreed to where code goes. */
export async function launch(
  { runs, panel }: Workbench,
  project: Project,
  request: RunRequest,
  { unseen = false } = {},
): Promise<RunView | null> {
  // A plan is taken as it is on screen, and a question is no judgement of the files.
  const judgesFiles = request.workflow !== 'consult' || request.subject.type === 'change';
  const planPath =
    request.workflow === 'run' && request.task?.type === 'plan' ? request.task.plan.path : null;
  if (judgesFiles && !(await settleTyping(project, planPath))) return null;

  const without = request.workflow === 'check' ? 'Check Without Reviewers' : undefined;
  const refusal = { given: false, without: false };
  const ask = async (seats: SeatIdentity[]): Promise<void> => {
    const answer = await askConsent(project, seats, without);
    Object.assign(refusal, { given: answer !== 'allow', without: answer === 'without' });
    if (refusal.given) throw new Error('No consent.');
  };
  const onCreated = (): void => (unseen ? undefined : panel.show({ preserveFocus: true }));
  const start = (wanted: RunRequest): Promise<RunView> =>
    runs.start(project, wanted, { askConsent: ask, unseen, onCreated });
  try {
    return await start(request);
  } catch (error) {
    if (!refusal.given) throw error;
    return refusal.without ? start({ ...request, options: { ...request.options, noReview: true } }) : null;
  }
}

/** Undefined is a refusal. */
export async function askConsent(
  { folder }: Project,
  seats: SeatIdentity[],
  without?: string,
): Promise<'allow' | 'without' | undefined> {
  const lines = seats.map((seat) => `${seatLabel(seat)}: ${seat.destination}`);
  const answer = await choose(
    `Send code from ${folder.name} to these seats?`,
    `${lines.join('\n')}\n\nIgnored files are never sent and secrets are redacted. For this folder, Panda asks again only about a new seat.`,
    'Allow',
    ...(without ? [without] : []),
  );
  return answer === undefined ? undefined : answer === 'Allow' ? 'allow' : 'without';
}

/** False if the user cancels. */
export async function settleTyping(project: Project, except: string | null = null): Promise<boolean> {
  const unsaved = unsavedDocuments(project).filter(({ path }) => path !== except);
  if (unsaved.length === 0) return true;
  const answer = await choose(
    `Save ${listed(unsaved.map(({ path }) => path))} first?`,
    'Panda sees only what is on disk.',
    'Save',
    'Use the Saved Files',
  );
  if (answer !== 'Save') return answer !== undefined;
  return (await Promise.all(unsaved.map(async ({ document }) => document.save()))).every(Boolean);
}
