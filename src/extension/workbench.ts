import * as vscode from 'vscode';
import { runPage } from '../views/messages';
import type { EditorState } from '../views/status-bar';
import { Diffs } from './candidate/diffs';
import { Proposal } from './candidate/proposal';
import { editorWriter } from './candidate/writer';
import { coalesce } from './coalesce';
import { Log } from './log';
import { Findings } from './marks/findings';
import { navigation, type Navigation } from './marks/navigation';
import { Placement } from './marks/placement';
import { Threads } from './marks/threads';
import { Freshness } from './runs/freshness';
import { History } from './runs/history';
import { openProjects, type Projects } from './runs/projects';
import { Runs } from './runs/runs';
import { lentToSeats } from './seats/lent';
import { Panel } from './surfaces/panel';

/** The parts that commands and surfaces share. */
export interface Workbench {
  context: vscode.ExtensionContext;
  log: Log;
  projects: Projects;
  runs: Runs;
  history: History;
  freshness: Freshness;
  proposal: Proposal;
  diffs: Diffs;
  findings: Findings;
  placement: Placement;
  threads: Threads;
  navigation: Navigation;
  panel: Panel;
  editorState: () => EditorState;
  /** Anything that is shown may have changed. A burst of changes fires once. */
  onDidChange: vscode.Event<void>;
}

export function openWorkbench(context: vscode.ExtensionContext): Workbench {
  const { workspaceState: state, extensionUri } = context;
  const log = new Log();
  const runs = new Runs(log);
  const projects = openProjects(context, (uriOf) => ({
    writer: editorWriter(uriOf),
    ...lentToSeats(context),
    onProgress: (message) => runs.report(message),
  }));
  const history = new History(projects, runs, state, log);
  const freshness = new Freshness(runs, log);
  const proposal = new Proposal(runs, freshness, state, log);
  const findings = new Findings(projects, runs, state, log);
  const placement = new Placement(runs, findings, freshness, state, log);
  const threads = new Threads(
    placement,
    state,
    vscode.Uri.joinPath(extensionUri, 'media', 'icons', 'panda.png'),
  );

  const editorState = (): EditorState => ({ unsaved: freshness.unsaved, conflicts: proposal.conflicts });
  const panel = new Panel(extensionUri, () => {
    const editor = {
      ...editorState(),
      voided: freshness.voided,
      edits: freshness.edits,
      rejected: proposal.rejectedCount,
    };
    return runs.current && runPage(runs.current.view, editor, findings.kept);
  });
  const diffs = new Diffs(runs, proposal, panel);

  const changed = new vscode.EventEmitter<void>();
  const drawing = coalesce(30, () => changed.fire(), log.failure);
  const sources = [runs, history, freshness, proposal, findings, placement];
  context.subscriptions.push(
    ...sources.map((source) => source.onDidChange(() => drawing.request())),
    changed.event(() => panel.draw()),
    ...[drawing, changed, ...sources, diffs, threads, panel, log],
  );
  return {
    ...{
      context,
      log,
      projects,
      runs,
      history,
      freshness,
      proposal,
      diffs,
      findings,
      placement,
      threads,
      panel,
      editorState,
    },
    navigation: navigation(placement, threads),
    onDidChange: changed.event,
  };
}
