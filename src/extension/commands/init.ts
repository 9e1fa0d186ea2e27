import * as vscode from 'vscode';
import type { ProjectProof } from '../../runtime/api';
import { settingsText } from '../../views/settings-text';
import { choose, notify, withoutLinks } from '../notices';
import type { Project } from '../runs/projects';
import type { Workbench } from '../workbench';
import { optionsFor } from './launch';

/** Finds and tries the project's commands, shows them, and offers to save them. */
export async function initProject({ projects, log }: Workbench): Promise<void> {
  const project = await projects.choose();
  const proof = project && (await prove(project));
  if (!project || !proof) return;
  const { proved, diagnoses, file, settings } = proof;
  const lines = diagnoses.map(({ subject, detail }) => `${subject}: ${detail}`);
  for (const line of lines) log.info(line);
  if (!proved) {
    const cause = lines[diagnoses.findIndex(({ state }) => state === 'failed')] ?? lines.join(' ');
    notify(
      'error',
      cause,
      ['Set Test Commands', 'workbench.action.openSettings', 'panda.testCommands'],
      ['Show Log', 'panda.showLog'],
    );
    return;
  }
  if (Object.keys(settings).length === 0) {
    notify('info', `There is nothing new to save. ${lines.join(' ')}`);
    return;
  }

  const detail = [...lines, settingsText(settings)].join('\n\n');
  if (!(await choose(`Panda can check this project. Save its commands in ${file}?`, detail, 'Save'))) return;
  await project.panda.saveSettings(settings);
  await vscode.window.showTextDocument(project.uriOf(file));
  notify('info', `Saved. Commit ${file} to put it in force.`);
}

/** Null if the user cancels. */
async function prove(project: Project): Promise<ProjectProof | null> {
  const stopping = new AbortController();
  return vscode.window.withProgress(
    {
      location: vscode.ProgressLocation.Notification,
      title: "Trying the project's commands",
      cancellable: true,
    },
    async (progress, token) => {
      token.onCancellationRequested(() => stopping.abort());
      const onSteps = (labels: string[]): void =>
        progress.report({ message: withoutLinks(labels.join(', ')) });
      try {
        return await project.panda.proveProject(optionsFor(project), { signal: stopping.signal, onSteps });
      } catch (error) {
        if (stopping.signal.aborted) return null;
        throw error;
      }
    },
  );
}
