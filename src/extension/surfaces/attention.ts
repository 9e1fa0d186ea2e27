import * as vscode from 'vscode';
import type { RunView } from '../../views/run-view';
import { statusLooks } from '../../views/status-bar';
import { notify, type Button } from '../notices';
import type { Workbench } from '../workbench';

const quietMs = 4000;

/** Brings a run forward when it needs the user, but never takes the keyboard from someone who is typing. */
export function callForAttention({ runs, panel, diffs, log }: Workbench): vscode.Disposable {
  let typedAt = 0;
  let told = '';
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      // A file that is read again from disk changes too, but stays clean.
      if (document.isDirty && document === vscode.window.activeTextEditor?.document) typedAt = Date.now();
    }),
    runs.onDidRest((run) => {
      const { view } = run;
      if (view.status === 'stopped' || view.unasked) return;
      const watched = runs.current?.view.id === view.id && panel.visible;
      // A dismissal or a refreshed contract leaves the run where it was, which is no news.
      const news = [view.id, view.status, view.waiting_on === 'approval' || view.snapshot].join();
      if (news === told) return;
      told = news;
      const proposes = view.waiting_on === 'apply';
      const open: Button = ['Show Run', 'panda.openRun', view.id];
      const free = Date.now() - typedAt > quietMs;
      if (watched && proposes && free) return void diffs.showAll(run).catch(log.failure);

      const level = statusLooks[view.status].tone === 'bad' ? 'warning' : 'info';
      const current = runs.current?.view.id === view.id;
      if (!watched || proposes)
        notify(level, `Panda: ${view.headline}`, ...(current ? buttonsFor(view) : []), open);
    }),
  );
}

function buttonsFor({ waiting_on }: RunView): Button[] {
  if (waiting_on === 'apply') return [['Show Diff', 'panda.showDiff']];
  return waiting_on === 'approval' ? [['Approve…', 'panda.approve']] : [];
}
