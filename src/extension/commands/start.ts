import * as vscode from 'vscode';
import { askRoleSchema, type Plan, type Subject } from '../../core/contract';
import { InputError } from '../../core/errors';
import type { Target } from '../../ports/workspace';
import type { RunOptions, RunRequest, TaskSource } from '../../runtime/request';
import { followUp as carriedOver } from '../../views/follow-up';
import { askText, pickOne } from '../quick-input';
import { planOf } from '../runs/documents';
import type { Project } from '../runs/projects';
import type { Workbench } from '../workbench';
import { chooseTarget } from './choose-target';
import { launch, optionsFor } from './launch';

const workingFiles = { type: 'uncommitted', base: null } as const;

export function consultation(
  project: Project,
  subject: Subject,
  more: { target?: Target; task?: string; options?: RunOptions } = {},
): RunRequest {
  return {
    workflow: 'consult',
    subject,
    target: more.target ?? workingFiles,
    task: more.task,
    options: { ...optionsFor(project), ...more.options },
  };
}

export function taskRun(project: Project, task: TaskSource): RunRequest {
  return { workflow: 'run', task, base: null, preflightFile: null, options: optionsFor(project) };
}

/** Menus pass the file or the source control that they are on. */
function hintIn(argument: unknown): vscode.Uri | undefined {
  const root = (argument as Partial<vscode.SourceControl> | undefined)?.rootUri;
  return argument instanceof vscode.Uri ? argument : (root ?? sourceEditor()?.document.uri);
}

/** The editor that the user means, also while the run's page or the sidebar has the focus. */
function sourceEditor(uri?: vscode.Uri): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return [activeTextEditor ?? [], visibleTextEditors]
    .flat()
    .find(({ document }) =>
      uri ? document.uri.toString() === uri.toString() : ['file', 'untitled'].includes(document.uri.scheme),
    );
}

function selectedText(editor: vscode.TextEditor | undefined): string {
  return editor?.document.getText(editor.selection).trim() ?? '';
}

export async function reviewPlan(workbench: Workbench, argument: unknown): Promise<void> {
  const project = await workbench.projects.choose(hintIn(argument));
  if (!project) return;
  const editor =
    argument === 'typed' ? undefined : sourceEditor(argument instanceof vscode.Uri ? argument : undefined);
  const plan = planIn(editor, project) ?? (await typedPlan());
  if (!plan) return;
  if (plan.text.trim() === '') {
    throw new InputError(
      'empty_plan',
      'The plan is empty. Write what you mean to change, then review it again.',
    );
  }
  await launch(workbench, project, consultation(project, { type: 'plan', plan }));
}

function planIn(editor: vscode.TextEditor | undefined, project: Project): Plan | null {
  if (!editor) return null;
  const { document, selection } = editor;
  const path = project.pathOf(document.uri);
  // A word or two is a stray selection, such as a search leaves behind.
  if (selectedText(editor).split(/\s+/).length > 3) {
    return { text: document.getText(selection), path, first_line: path ? selection.start.line + 1 : 1 };
  }
  const prose = ['markdown', 'plaintext', 'restructuredtext', 'asciidoc'].includes(document.languageId);
  return prose ? { text: document.getText(), path, first_line: 1 } : null;
}

async function typedPlan(): Promise<Plan | null> {
  const text = await askText({
    title: 'Panda: Review Plan',
    prompt: 'Type or paste the plan. For a longer one, open it as a file or select it first.',
  });
  return text === undefined ? null : { text, path: null, first_line: 1 };
}

export async function draftContract(workbench: Workbench): Promise<void> {
  const { project, view } = workbench.runs.require();
  const reviewed = planOf(view);
  if (!reviewed)
    throw new InputError('empty_plan', 'This run has no plan to draft a contract from. Review a plan first.');
  // People mend a plan after reading its review, and the contract must be of the mended one.
  const whole =
    reviewed.path !== null &&
    reviewed.first_line === 1 &&
    (await isWholeFile(project, view.approval.snapshot, reviewed));
  const text =
    whole && reviewed.path
      ? (await vscode.workspace.openTextDocument(project.uriOf(reviewed.path))).getText()
      : reviewed.text;
  await launch(
    workbench,
    project,
    taskRun(project, { type: 'plan', plan: { ...reviewed, text }, consultation: view.id }),
  );
}

async function isWholeFile({ panda }: Project, tree: string, { path, text }: Plan): Promise<boolean> {
  const saved = (await panda.trees.read(tree, path ?? '')) ?? '';
  return saved.replaceAll('\r\n', '\n').trim() === text.replaceAll('\r\n', '\n').trim();
}

export async function reviewChanges(workbench: Workbench, argument: unknown): Promise<void> {
  const project = await workbench.projects.choose(hintIn(argument));
  const { target } = (argument ?? {}) as { target?: Target };
  const chosen = project && (target ? { target } : await chooseTarget(project));
  if (chosen) await launch(workbench, project, consultation(project, { type: 'change', plan: null }, chosen));
}

export async function checkChanges(workbench: Workbench, argument: unknown): Promise<void> {
  const project = await workbench.projects.choose(hintIn(argument));
  if (project) await check(workbench, project, workingFiles);
}

/** In the folder of the run that found nothing to check, if that is where the user comes from. */
export async function checkCommits(workbench: Workbench, which: 'last' | 'branch'): Promise<void> {
  const { current } = workbench.runs;
  const project = current?.view.next.includes('check_branch')
    ? current.project
    : await workbench.projects.choose(hintIn(null));
  if (project)
    await check(
      workbench,
      project,
      which === 'last' ? { type: 'uncommitted', base: 'HEAD~1' } : { type: 'branch' },
    );
}

async function check(
  workbench: Workbench,
  project: Project,
  target: Extract<RunRequest, { workflow: 'check' }>['target'],
): Promise<void> {
  await launch(workbench, project, { workflow: 'check', target, task: null, options: optionsFor(project) });
}

/** The selection with its place, to go under a question or a task. */
function quotedSelection(project: Project): { place: string; quote: string } | null {
  const editor = sourceEditor();
  const text = selectedText(editor);
  if (!editor || text === '') return null;
  const { start, end } = editor.selection;
  const place = `${project.pathOf(editor.document.uri) ?? 'the selection'}:${start.line + 1}-${end.line + 1}`;
  return { place, quote: `\n\nAbout ${place}:\n\n${text.replace(/^/gm, '    ')}` };
}

async function askForText(title: string, prompt: string, project: Project): Promise<string | null> {
  const selection = quotedSelection(project);
  const text = await askText({
    title,
    prompt: selection ? `${prompt} The selection at ${selection.place} goes with it.` : prompt,
    validateInput: (value) => (value.trim() === '' ? 'Type a few words.' : null),
  });
  return text ? text + (selection?.quote ?? '') : null;
}

const roleDetails = {
  research: 'How the code works today',
  planning: 'How to go about a change',
  debugging: 'Why something goes wrong',
  brainstorm: 'Many different options',
  'test-plan': 'What to test, and how',
};

export async function ask(workbench: Workbench, argument: unknown): Promise<void> {
  const project = await workbench.projects.choose(hintIn(argument));
  const question = project && (await askForText('Panda: Ask', 'Each reviewer answers alone.', project));
  if (!question) return;
  const roles = askRoleSchema.options.map((role) => ({ label: role, description: roleDetails[role] }));
  const role = await pickOne(roles, {
    title: 'Panda: Ask',
    placeHolder: 'What kind of answer?',
  });
  if (role)
    await launch(
      workbench,
      project,
      consultation(project, { type: 'question', question, role: role.label, history: [] }),
    );
}

export async function followUp(workbench: Workbench, question: string): Promise<void> {
  const { project, view } = workbench.runs.require();
  const { subject } = view.contract;
  if (subject.type !== 'question') return;
  await launch(workbench, project, consultation(project, { ...subject, ...carriedOver(view), question }));
}

export async function runTask(workbench: Workbench, argument: unknown): Promise<void> {
  const project = await workbench.projects.choose(hintIn(argument));
  const prompt = 'What should change? You approve a contract before anything is written.';
  const text = project && (await askForText('Panda: Run Task', prompt, project));
  if (text) await launch(workbench, project, taskRun(project, { type: 'text', text }));
}

export async function runTaskFile(workbench: Workbench, argument: unknown): Promise<void> {
  const file = hintIn(argument);
  const project = await workbench.projects.choose(file);
  if (project && file)
    await launch(workbench, project, taskRun(project, { type: 'file', path: file.fsPath }));
}
