import * as vscode from 'vscode';
import { statusLooks } from '../../views/status-bar';
import { notify } from '../notices';
import { pickOne } from '../quick-input';
import { logUri, reportUri, showDocument, snapshotUri } from '../runs/documents';
import type { Workbench } from '../workbench';

export async function openRun({ history, runs, panel }: Workbench, id: unknown): Promise<void> {
  if (runs.current?.view.id !== id) {
    await history.list();
    const items = history.all.map((past) => {
      const { about, result, status, started_at, host } = past.summary;
      return {
        label: `$(${statusLooks[status].icon}) ${about}`,
        description: `${result} · ${new Date(started_at).toLocaleString()} · ${host}`,
        past,
      };
    });
    if (items.length === 0) {
      notify('info', 'There is no run yet.', ['Check Changes', 'panda.checkChanges']);
      return;
    }
    const chosen = items.find(({ past }) => past.summary.id === id) ?? (await pickOne(items));
    if (!chosen) return;
    await history.open(chosen.past);
  }
  panel.show();
}

/** A row or the page names the attempt. The palette names none, so the user picks. */
export async function showAttempt({ runs, diffs }: Workbench, number: unknown): Promise<void> {
  const items = runs.require().view.attempts.map((attempt) => ({ ...attempt, description: attempt.outcome }));
  const chosen = items.find((item) => item.number === number) ?? (await pickOne(items));
  if (!chosen) return;
  await runs.reload({ fresh: false, attempt: chosen.number });
  const run = runs.require();
  await (run.view.candidate ? diffs.showAll(run) : diffs.showWanted(run));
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
