import * as vscode from 'vscode';
import type { FindingAbility } from '../../views/finding-text';
import { gapsOf } from '../../views/line-text';
import { canProbe } from '../../views/messages';
import { allActions } from '../../views/next-actions';
import {
  anchorRows,
  changeRows,
  findingRows,
  historyRow,
  runRows,
  type PlaceOf,
} from '../../views/sidebar-rows';
import { standing } from '../../views/status-bar';
import { isLive } from '../marks/placement';
import type { TreeName } from '../names';
import { withoutLinks } from '../notices';
import type { Workbench } from '../workbench';
import type { RowTree } from './row-tree';

export type Trees = Record<TreeName, RowTree>;

export function showSidebar(workbench: Workbench, trees: Trees): vscode.Disposable {
  const { runs, history, placement, proposal, findings, editorState } = workbench;
  const placeOf: PlaceOf = (key) => {
    const mark = placement.find(key);
    return mark && (mark.outdated ? null : { path: mark.uri.path, line: mark.range.start.line + 1 });
  };
  const draw = (): void => {
    const view = runs.current?.view;
    const look = view && standing(view, editorState());
    const several = (vscode.workspace.workspaceFolders?.length ?? 0) > 1;
    trees.current.show(view ? runRows(view, editorState()) : []);
    trees.current.view.message = look && withoutLinks(runs.progress ?? look.headline).replaceAll('`', '');
    trees.current.view.description = several ? runs.current?.project.folder.name : undefined;
    trees.current.view.badge =
      view?.status === 'awaiting_approval' ? { value: 1, tooltip: 'Waiting for you' } : undefined;
    trees.change.show(changeRows(proposal.files));
    trees.findings.show(findingRows(findings.all, view, placeOf));
    trees.anchors.show(view ? anchorRows(view, placeOf) : []);
    trees.history.show(
      history.all.map(({ summary, project }) =>
        historyRow(
          summary.id === view?.id ? view : summary,
          several ? project.folder.name : null,
          new Date(),
        ),
      ),
    );
  };
  return vscode.Disposable.from(
    workbench.onDidChange(draw),
    workbench.onDidChange(contextTeller(workbench)),
    trees.change.view.onDidChangeCheckboxState(({ items }) => {
      for (const [{ part }, state] of items) {
        if (part) proposal.keep(part.path, part.hunk, state === vscode.TreeItemCheckboxState.Checked);
      }
    }),
  );
}

/** The keys that menus, views and key bindings ask about. */
function contextTeller({ runs, placement, proposal, findings }: Workbench): () => void {
  const told = new Map<string, boolean>();
  return () => {
    const view = runs.current?.view;
    const { all } = findings;
    const has = (ability: FindingAbility): boolean =>
      all.some(({ abilities }) => abilities.includes(ability));
    const keys = {
      ...Object.fromEntries(
        allActions.map((action) => [`can.${action}`, Boolean(view?.next.includes(action))]),
      ),
      'can.stop': runs.working || view?.status === 'running',
      canProbe: view !== undefined && canProbe(view),
      hasRun: view !== undefined,
      hasCandidate: proposal.candidate !== null,
      hasFindings: all.length + (view ? view.hints.length + gapsOf(view).length : 0) > 0,
      hasAttempts: (view?.attempts.length ?? 0) > 1,
      hasWanted: Boolean(view?.wanted),
      hasAnchors: Boolean(view?.anchors.length),
      hasMarks: placement.all.some(isLive),
      hasOpenFindings: has('open'),
      hasDismissedFindings: has('dismissed'),
    };
    for (const [key, value] of Object.entries(keys)) {
      if (told.get(key) !== value) void vscode.commands.executeCommand('setContext', `panda.${key}`, value);
      told.set(key, value);
    }
  };
}
