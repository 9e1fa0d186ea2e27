import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import { isListed } from '../../core/paths';
import { isPass } from '../../core/run/status-rules';
import type { RunView } from '../../views/run-view';
import { coalesce } from '../coalesce';
import { optionsFor } from '../commands/launch';
import { automaticSetting } from '../names';
import { notify } from '../notices';
import type { Workbench } from '../workbench';
import type { Project } from './projects';
import { refOf } from './runs';

const quietMs = 3000;
const offeredKey = 'offeredAutomaticCheck';
/** Tests that rewrite a tracked file would otherwise set off one check after another. */
const mostRestarts = 3;

interface Watched {
  /** The working files at the last look, and when they were first seen so. */
  tree: string;
  since: number;
  /** The last tree that needs no further check. */
  settled: string | null;
  running: AbortController | null;
  /** How often in a row these same files have changed under a check. */
  restarts: { paths: string; count: number };
}

const isOn = (folder: vscode.WorkspaceFolder): boolean =>
  vscode.workspace.isTrusted &&
  vscode.workspace.getConfiguration(undefined, folder).get(automaticSetting, false);

/** Checks a folder once its files have changed on disk and gone quiet. It asks no reviewer and takes no focus. */
export function checkAutomatically(workbench: Workbench): vscode.Disposable {
  const { projects, runs, freshness, panel, log, context } = workbench;
  const watched = new Map<vscode.WorkspaceFolder, Watched>();
  const due = new Set<vscode.WorkspaceFolder>();

  const looking = coalesce(
    700,
    async () => {
      for (const folder of [...due]) {
        due.delete(folder);
        if (isOn(folder)) await look(await projects.open(folder));
      }
    },
    log.failure,
  );
  const lookAgain = (folder: vscode.WorkspaceFolder | undefined): void => {
    if (!folder || !isOn(folder)) return;
    due.add(folder);
    looking.request();
  };

  /** What waits for the user keeps its place, and so does what is being read until it is out of date. */
  function isOccupied(): boolean {
    const view = runs.current?.view;
    if (runs.working || !view) return runs.working;
    const waits =
      ['running', 'awaiting_approval', 'revise_required'].includes(view.status) || view.attempts.length > 0;
    const isRead = panel.visible && view.contract.subject.type !== 'change' && view.status !== 'stale';
    return waits || isRead;
  }

  async function look(project: Project): Promise<void> {
    const { panda, folder } = project;
    const { now, committed } = await panda.workingTree();
    const state = watched.get(folder) ?? {
      tree: now,
      since: Date.now(),
      settled: null,
      running: null,
      restarts: { paths: '', count: 0 },
    };
    watched.set(folder, state);
    if (now !== state.tree) await noteChange(project, state, now);
    if (state.running || now === state.settled || now === committed || state.restarts.count >= mostRestarts)
      return;
    if (isJudged(runs.current?.view, now) || isOccupied()) return;
    if (Date.now() - state.since < quietMs) lookAgain(folder);
    else void check(project, state);
  }

  async function noteChange({ panda }: Project, state: Watched, now: string): Promise<void> {
    const [before, { running, restarts }] = [state.tree, state];
    Object.assign(state, { tree: now, since: Date.now() });
    if (!running) {
      restarts.count = 0;
      return;
    }
    // A new file may be the tests' own output, which the run itself can tell.
    const known = await panda.trees.list(before);
    const paths = (await panda.trees.changes(before, now))
      .map(({ path }) => path)
      .filter((path) => isListed(known, path));
    if (paths.length === 0) return;
    state.restarts = { paths: paths.join(), count: paths.join() === restarts.paths ? restarts.count + 1 : 1 };
    running.abort();
  }

  async function check(project: Project, state: Watched): Promise<void> {
    const { signal } = (state.running = new AbortController());
    const [tree, shown] = [state.tree, runs.current];
    const options = { ...optionsFor(project), noReview: true, givesWay: true };
    try {
      const view = await runs.start(
        project,
        { workflow: 'check', target: { type: 'uncommitted', base: null }, task: null, options },
        { askConsent: () => Promise.resolve(), unseen: false, onCreated: () => undefined, signal },
      );
      if (!signal.aborted) state.settled = view.snapshot;
      if (view.status !== 'stopped') return;
      if (runs.current?.view.id === view.id) runs.show(shown);
      await project.panda.discard(refOf(view));
      await runs.reload({ fresh: true });
    } catch (error) {
      log.failure(error);
      // Another host is checking these very files, or a later change brings another try.
      state.settled = tree;
      if (error instanceof InputError && error.code !== 'busy')
        vscode.window.setStatusBarMessage(`Panda: ${error.inEditor ?? error.message}`, 10_000);
    } finally {
      state.running = null;
      lookAgain(project.folder);
    }
  }

  return vscode.Disposable.from(
    looking,
    freshness.onDidChangeFile((uri) => lookAgain(vscode.workspace.getWorkspaceFolder(uri))),
    runs.onDidChange(() => {
      if (isOccupied()) return;
      for (const [folder, { tree, settled }] of watched) if (tree !== settled) lookAgain(folder);
    }),
    runs.onDidRest(({ project: { folder }, view }) => {
      const isGoodCheck = isPass(view.status) && !view.contract.needs_approval;
      if (!isGoodCheck || isOn(folder) || context.globalState.get(offeredKey)) return;
      void context.globalState.update(offeredKey, true);
      const message =
        'Panda can check like this by itself, a few seconds after your files change. It asks no model.';
      notify('info', message, ['Turn On', 'panda.toggleAutomaticCheck']);
    }),
  );
}

function isJudged(view: RunView | undefined, tree: string): boolean {
  return (
    view?.goal === 'verdict' &&
    view.snapshot === tree &&
    !['stale', 'stopped', 'aborted'].includes(view.status)
  );
}

export async function toggleAutomaticCheck(): Promise<void> {
  const settings = vscode.workspace.getConfiguration();
  const on = !settings.get<boolean>(automaticSetting, false);
  const { Global, Workspace } = vscode.ConfigurationTarget;
  await settings.update(
    automaticSetting,
    on,
    settings.inspect(automaticSetting)?.workspaceValue === undefined ? Global : Workspace,
  );
  notify(
    'info',
    on
      ? 'Panda now checks by itself in folders that you trust. The status bar shows the result.'
      : 'Panda now checks only when you ask.',
  );
}
