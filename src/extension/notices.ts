import path from 'node:path';
import * as vscode from 'vscode';
import { InputError, messageOf } from '../core/errors';
import { clipped } from '../core/wording';

/** A button's label, its command and the command's arguments. */
export type Button = [label: string, command: string, ...args: unknown[]];

const setUpSeats: Button = ['Set Up Seats', 'panda.setUpSeats'];
const openProfile: Button = ['Open Profile', 'panda.openProfile'];
const showRun: Button = ['Show Run', 'panda.showRun'];
const showLog: Button = ['Show Log', 'panda.showLog'];
const setting = (label: string, name: string): Button => [
  label,
  'workbench.action.openSettings',
  `panda.${name}`,
];

/** The first pattern that matches an InputError's code gives its next step. */
const remedies: [code: RegExp, ...buttons: Button[]][] = [
  [
    /^no_folder$/,
    ['Open Folder', 'workbench.action.files.openFolder'],
    ['Open Sample Project', 'panda.openSample'],
  ],
  [/^untrusted$/, ['Manage Workspace Trust', 'workbench.trust.manage']],
  [/^no_git$/, setting('Set Tool Paths', 'toolPaths')],
  [/^empty_task$/, ['Run Task', 'panda.runTask']],
  [/^empty_plan$/, ['Type a Plan', 'panda.reviewPlan', 'typed']],
  [/^(no_run|other_branch)$/, ['Check Changes', 'panda.checkChanges']],
  [/^busy$/, showRun, ['Stop', 'panda.stop']],
  [
    /^nothing_to_review$/,
    ['Review the Last Commit', 'panda.reviewChanges', { target: { type: 'commit', ref: 'HEAD' } }],
    ['Review This Branch', 'panda.reviewChanges', { target: { type: 'branch' } }],
  ],
  [/^(bad_ref|no_base|no_history|shallow_clone)$/, ['Choose a Base', 'panda.reviewChanges']],
  [/^unmerged$/, ['Open Source Control', 'workbench.view.scm']],
  [/^(nothing_to_undo|ambiguous_run)$/, ['Open Earlier Run', 'panda.openRun']],
  [/^(no_seat|no_profile|seat_not_ready)$/, setUpSeats, openProfile],
  [/^no_test_command$/, setting('Set Test Commands', 'testCommands')],
  [/^bad_panel$/, setUpSeats, setting('Change Policy', 'reviewPolicy')],
  [
    /^(disk_full|not_writable|snapshot_failed|damaged_journal)$/,
    ['Open Terminal', 'workbench.action.terminal.new'],
    showLog,
  ],
];

function remediesFor({ code, file }: InputError): Button[] {
  if (file && path.isAbsolute(file)) return [['Open File', 'vscode.open', vscode.Uri.file(file)]];
  const [, ...buttons] = remedies.find(([pattern]) => pattern.test(code)) ?? [null, showRun];
  return buttons;
}

/** Notifications and prompts turn `[text](command:…)` into a link, and the text may be a model's. */
export function withoutLinks(text: string): string {
  return clipped(text, 900).replaceAll('](', '] (');
}

/** Does not wait: a notification may stay unanswered for ever. */
export function notify(level: 'info' | 'warning' | 'error', message: string, ...buttons: Button[]): void {
  const { showInformationMessage, showWarningMessage, showErrorMessage } = vscode.window;
  const show = { info: showInformationMessage, warning: showWarningMessage, error: showErrorMessage }[level];
  const items = buttons.map(([title, command, ...args]) => ({ title, command, args }));
  void show(withoutLinks(message), ...items).then(
    (item) => item && vscode.commands.executeCommand(item.command, ...item.args),
  );
}

export function notifyFailure(error: unknown): void {
  if (error instanceof InputError) notify('error', error.inEditor ?? error.message, ...remediesFor(error));
  else notify('error', `Panda failed unexpectedly: ${messageOf(error)}`, showLog);
}

/** A modal question. Undefined is Cancel. */
export async function choose<Choice extends string>(
  question: string,
  detail: string,
  ...choices: Choice[]
): Promise<Choice | undefined> {
  return vscode.window.showInformationMessage(question, { modal: true, detail }, ...choices);
}
