import path from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import type { Panda } from '../../runtime/api';
import type { Host } from '../../runtime/host';
import { widenPath } from '../../system/executables';
import { sampleEnvironment } from '../commands/sample';

/** A folder of the window, and Panda on the repository that holds it. */
export interface Project {
  panda: Panda;
  folder: vscode.WorkspaceFolder;
  /** From a path in a snapshot. */
  uriOf: (file: string) => vscode.Uri;
  /** Null outside the repository. */
  pathOf: (uri: vscode.Uri) => string | null;
}

export interface Projects {
  /** Rejects in an untrusted workspace, so nothing that runs a command can be reached there. */
  open(folder: vscode.WorkspaceFolder): Promise<Project>;
  /** The folder that a command is about; null if the user cancels the choice. */
  choose(hint?: vscode.Uri): Promise<Project | null>;
  environment(folder?: vscode.WorkspaceFolder): NodeJS.ProcessEnv;
}

type Lent = (uriOf: Project['uriOf']) => Omit<Host, 'name' | 'env'>;

export const hostName = 'editor';

export function environmentOf(
  context: vscode.ExtensionContext,
  folder: vscode.WorkspaceFolder | undefined,
): NodeJS.ProcessEnv {
  const env = widenPath(process.env, { systemWide: process.env.PANDA_SYSTEM_PATHS !== 'none' });
  const name = Object.keys(env).find((key) => key.toUpperCase() === 'PATH') ?? 'PATH';
  const first = vscode.workspace.getConfiguration('panda').get<string[]>('toolPaths', []);
  return {
    ...env,
    [name]: [...first, env[name]].join(path.delimiter),
    ...(folder && sampleEnvironment(context, folder.uri)),
  };
}

export function openProjects(context: vscode.ExtensionContext, lent: Lent): Projects {
  const opened = new Map<string, Promise<Project>>();
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('panda.toolPaths')) opened.clear();
    }),
  );

  const environment = (folder = vscode.workspace.workspaceFolders?.[0]): NodeJS.ProcessEnv =>
    environmentOf(context, folder);

  const open = async (folder: vscode.WorkspaceFolder): Promise<Project> => {
    requireTrust();
    const key = folder.uri.toString();
    const project = opened.get(key) ?? openProject(folder, environment(folder), lent);
    opened.set(key, project);
    project.catch(() => opened.delete(key));
    return project;
  };

  return {
    open,
    environment,
    async choose(hint) {
      const folders = vscode.workspace.workspaceFolders ?? [];
      if (folders.length === 0) {
        throw new InputError(
          'no_folder',
          'Panda works on a folder, and none is open. Open your project first.',
        );
      }
      requireTrust();
      const folder =
        (hint && vscode.workspace.getWorkspaceFolder(hint)) ??
        (folders.length === 1
          ? folders[0]
          : await vscode.window.showWorkspaceFolderPick({
              ignoreFocusOut: true,
              placeHolder: 'Which folder should Panda work on?',
            }));
      return folder ? open(folder) : null;
    },
  };
}

export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  const message =
    'Panda runs git and your tests, so it does nothing in Restricted Mode. Trust this folder first.';
  throw new InputError('untrusted', message);
}

async function openProject(
  folder: vscode.WorkspaceFolder,
  env: NodeJS.ProcessEnv,
  lent: Lent,
): Promise<Project> {
  const { openPanda } = await import('../../runtime/panda');
  // The root is canonical, while the editor knows the folder by the path that it was opened with.
  const uriOf = (file: string): vscode.Uri => {
    const inside = path.posix.relative(`/${panda.folder}`, `/${file}`);
    return inside.startsWith('../')
      ? vscode.Uri.file(path.join(panda.root, file))
      : vscode.Uri.joinPath(folder.uri, inside);
  };
  const pathOf = (uri: vscode.Uri): string | null => {
    if (uri.scheme !== 'file') return null;
    const inFolder = pathUnder(folder.uri.fsPath, uri.fsPath);
    return inFolder === null ? pathUnder(panda.root, uri.fsPath) : path.posix.join(panda.folder, inFolder);
  };
  const panda = await openPanda(folder.uri.fsPath, { name: hostName, env, ...lent(uriOf) });
  return { panda, folder, uriOf, pathOf };
}

function pathUnder(parent: string, file: string): string | null {
  const relative = path.relative(parent, file);
  const parts = relative.split(path.sep);
  return parts[0] === '..' || path.isAbsolute(relative) ? null : parts.join('/');
}

export function unsavedDocuments(project: Project): { path: string; document: vscode.TextDocument }[] {
  return vscode.workspace.textDocuments.flatMap((document) => {
    const file = document.isDirty ? project.pathOf(document.uri) : null;
    return file === null ? [] : [{ path: file, document }];
  });
}
