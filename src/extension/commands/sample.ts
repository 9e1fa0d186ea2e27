import { mkdir, mkdtemp } from 'node:fs/promises';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import * as vscode from 'vscode';
import { InputError, messageOf } from '../../core/errors';

interface SampleModule {
  createSample: (destination: string, env: NodeJS.ProcessEnv) => Promise<{ project: string }>;
}

const samplesFolder = ({ globalStorageUri }: vscode.ExtensionContext): string =>
  path.join(globalStorageUri.fsPath, 'samples');

/** A copy of the sample has its own seats and state. Only where Panda itself put it: no repository can name a seat. */
export function sampleEnvironment(context: vscode.ExtensionContext, folder: vscode.Uri): NodeJS.ProcessEnv {
  const copy = path.dirname(folder.fsPath);
  if (path.relative(samplesFolder(context), path.dirname(copy)) !== '') return {};
  return {
    PANDA_PREFERENCES_FILE: path.join(copy, 'preferences.json'),
    PANDA_HOME: path.join(copy, 'state'),
  };
}

export async function openSample(context: vscode.ExtensionContext, env: NodeJS.ProcessEnv): Promise<void> {
  const script = pathToFileURL(context.asAbsolutePath('media/sample/create.mjs')).href;
  const { createSample } = (await import(script)) as SampleModule;
  await mkdir(samplesFolder(context), { recursive: true });
  const { project } = await createSample(
    await mkdtemp(path.join(samplesFolder(context), 'copy-')),
    env,
  ).catch((error: unknown) => {
    throw new InputError(
      'no_git',
      `The sample could not be made (${messageOf(error)}). Check that git is installed.`,
    );
  });
  const forceNewWindow = vscode.workspace.workspaceFolders !== undefined;
  await vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(project), { forceNewWindow });
}
