import * as vscode from 'vscode';
import { statusLooks } from '../../views/status-bar';
import { notify } from '../notices';
import { logUri, reportUri, showDocument, snapshotUri } from '../runs/documents';
import type { Workbench } from '../workbench';

export async function openRun({ history, runs, panel }: Workbench, id: unknown): Promise<void> {
  if (runs.current?.view.id !== id) {
    await history.list();
    const items = history.all.map((past) => {
      const { title, status, started_at } = past.summary;
      const { icon, label } = statusLooks[status];
      return {
        label: `$(${icon}) ${title}`,
        description: `${label} · ${new Date(started_at).toLocaleString()}`,
        past,
      };
    });
    if (items.length === 0) {
      notify('info', 'There is no run yet.', ['Check Changes', 'panda.checkChanges']);
      return;
    }
    const chosen =
      items.find(({ past }) => past.summary.id === id) ?? (await vscode.window.showQuickPick(items));
    if (!chosen) return;
    await history.open(chosen.past);
  }
  panel.show();
}

export async function showReport({ runs }: Workbench): Promise<void> {
  await showDocument(reportUri(runs.require()));
}

export async function openOutput({ runs }: Workbench, hash: string): Promise<void> {
  await showDocument(logUri(runs.require(), hash));
}

/** The file as the run judged it: in the scratch copy's snapshot while a change is only proposed. */
export async function openFile({ runs }: Workbench, file: string, line: number): Promise<void> {
  const { project, view } = runs.require();
  const status = view.changes.find(({ path }) => path === file)?.status;
  const proposed = status !== undefined && view.rounds.at(-1)?.place === 'scratch';
  const uri =
    status === 'deleted'
      ? snapshotUri(project, view.base.tree, file)
      : proposed
        ? snapshotUri(project, view.snapshot, file)
        : project.uriOf(file);
  await showDocument(uri, new vscode.Range(Math.max(line, 1) - 1, 0, Math.max(line, 1) - 1, 0));
}

/** A finding with no place in a file is read on the run's page. */
export async function openMark({ navigation, panel }: Workbench, key: string): Promise<void> {
  if (!(await navigation.open(key))) panel.show();
}
