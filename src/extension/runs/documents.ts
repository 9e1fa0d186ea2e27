// Read-only documents of a run: a file in a snapshot, a command's output, the report, a plan that was typed.
import * as vscode from 'vscode';
import type { Plan } from '../../core/contract';
import { decodeText } from '../../system/text';
import type { RunView } from '../../views/run-view';
import { snapshotScheme } from '../names';
import type { Project, Projects } from './projects';
import type { Run } from './runs';

type Source =
  | { kind: 'file'; tree: string }
  | { kind: 'log'; run: string; hash: string }
  | { kind: 'report'; run: string; at: string }
  | { kind: 'plan'; run: string };

function uriFor(project: Project, name: string, source: Source): vscode.Uri {
  const query = JSON.stringify({ folder: project.folder.uri.toString(), ...source });
  return vscode.Uri.from({ scheme: snapshotScheme, path: `/${name}`, query });
}

/** Both sides of a diff keep the file's path, or the editor labels it as a rename. */
export function snapshotUri(project: Project, tree: string, file: string): vscode.Uri {
  return uriFor(project, file, { kind: 'file', tree });
}

export function logUri({ project, view }: Run, hash: string): vscode.Uri {
  return uriFor(project, `Output ${hash.slice(0, 7)}.log`, { kind: 'log', run: view.directory, hash });
}

export function reportUri({ project, view }: Run): vscode.Uri {
  const at = `${view.updated_at} ${view.status}`;
  return uriFor(project, `Panda report ${view.id}.md`, { kind: 'report', run: view.directory, at });
}

export function typedPlanUri({ project, view }: Run): vscode.Uri {
  return uriFor(project, 'Plan.md', { kind: 'plan', run: view.directory });
}

export function planOf({ contract: { subject } }: RunView): Plan | null {
  return subject.type === 'question' ? null : subject.plan;
}

/** Padded, so that a selection's lines have the numbers that they have in its file. */
export function planText(plan: Plan | null): string {
  return plan ? '\n'.repeat(plan.first_line - 1) + plan.text : '';
}

export async function readDocument(projects: Projects, uri: vscode.Uri): Promise<string> {
  const source = (uri.query ? JSON.parse(uri.query) : {}) as Source & { folder?: string };
  const folder = vscode.workspace.workspaceFolders?.find((open) => open.uri.toString() === source.folder);
  if (!folder) throw vscode.FileSystemError.FileNotFound(uri);
  const { panda } = await projects.open(folder);
  switch (source.kind) {
    case 'file':
      return (
        (await panda.trees.read(source.tree, uri.path.slice(1))) ??
        'This file is binary or too large to show.'
      );
    case 'log':
      return panda.blob({ directory: source.run }, source.hash);
    case 'plan':
      return planText(planOf(await panda.inspect({ directory: source.run })));
    case 'report': {
      const { markdownReport } = await import('../../views/markdown-report');
      return markdownReport(
        await panda.redacted(await panda.inspect({ directory: source.run }, { fresh: true })),
      );
    }
  }
}

export function openDocumentAt(uri: vscode.Uri): vscode.TextDocument | undefined {
  const wanted = uri.toString();
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === wanted);
}

/** Null when the file is absent or binary. */
export async function savedText(uri: vscode.Uri): Promise<string | null> {
  try {
    return decodeText(await vscode.workspace.fs.readFile(uri))?.text ?? null;
  } catch {
    return null;
  }
}

/** Files open in the first column, so that they never cover the run's page beside it. */
export async function showDocument(uri: vscode.Uri, at?: vscode.Range): Promise<void> {
  const selection = at && new vscode.Range(at.start, at.start);
  const editor = await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.One, selection });
  if (at) editor.revealRange(at, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}
