import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import { listed } from '../../core/wording';
import { rebasedTyping } from '../candidate/writer';
import { choose, notify } from '../notices';
import { openDocumentAt, snapshotUri } from '../runs/documents';
import type { Run } from '../runs/runs';
import type { Workbench } from '../workbench';
import { offering } from './decisions';

/** Applies what the user has kept of the candidate. The engine then checks the workspace itself. */
export async function accept(workbench: Workbench, argument: unknown): Promise<void> {
  const { proposal, runs } = workbench;
  const run = offering(workbench, 'apply', argument);
  const { candidate, headline } = run.view;
  if (
    candidate?.standing === 'not_ready' &&
    !(await choose('Apply a change that is not ready?', headline, 'Apply Anyway'))
  )
    return;
  await proposal.compare();
  if (!(await settleCollisions(workbench, run))) return;
  if (proposal.candidate?.tree !== run.seen.candidate) {
    throw new InputError(
      'not_now',
      'The proposed change is no longer the one that you read. Nothing was written.',
    );
  }
  if (proposal.files.every(({ kept }) => !kept)) {
    notify('info', 'Every file is rejected, so there is nothing to accept.', [
      'Reject the Change',
      'panda.reject',
    ]);
    return;
  }
  await runs.act(run, { type: 'apply', candidate: proposal.candidate.tree, overrides: proposal.overrides() });
}

/** Newer work always wins: a file that the user has changed on the same lines, or saved since, is never written. */
async function settleCollisions({ proposal }: Workbench, { project, view }: Run): Promise<boolean> {
  const colliding = proposal.files.filter((file) => {
    const document = openDocumentAt(project.uriOf(file.path));
    const { before, after } = proposal.keptText(file);
    return (
      file.kept &&
      (file.conflict || (document?.isDirty === true && rebasedTyping(document, before, after) === null))
    );
  });
  const [first] = colliding;
  if (!first || !view.candidate) return true;
  const others = proposal.files.filter(({ kept }) => kept).length > colliding.length;
  const answer = await choose(
    `You have changed ${listed(colliding.map(({ path }) => path))} since this was proposed.`,
    'Panda will not write over your work. Compare the two and take what you want, or run the task again from your version.',
    'Compare',
    ...(others ? ['Accept the Other Files'] : []),
  );
  if (answer === 'Compare') {
    const proposed = snapshotUri(project, view.candidate.tree, first.path);
    const options = { viewColumn: vscode.ViewColumn.One };
    await vscode.commands.executeCommand(
      'vscode.diff',
      proposed,
      project.uriOf(first.path),
      `${first.path} (proposed ↔ yours)`,
      options,
    );
  }
  if (answer !== 'Accept the Other Files') return false;
  for (const { path } of colliding) proposal.keep(path, null, false);
  return true;
}

/** Rejects the hunk or the file at the cursor, or keeps it again. */
export function toggle({ diffs, proposal }: Workbench, what: 'hunk' | 'file'): void {
  const editor = vscode.window.activeTextEditor;
  const file = editor && diffs.fileIn(editor);
  if (!file) {
    notify('info', 'Put the cursor on the new side of the proposed change first.', [
      'Show Diff',
      'panda.showDiff',
    ]);
    return;
  }
  const { line } = editor.selection.active;
  const distances = file.hunks.map(({ newStart, added }) =>
    Math.max(newStart - line, line - (newStart + added.length - 1), 0),
  );
  const nearest = distances.indexOf(Math.min(...distances));
  const hunk = what === 'hunk' ? file.hunks[nearest] : undefined;
  proposal.keep(file.path, hunk ? nearest : null, !(hunk ?? file).kept);
}
