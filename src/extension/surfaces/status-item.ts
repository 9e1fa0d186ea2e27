import * as vscode from 'vscode';
import { standing } from '../../views/status-bar';
import type { Workbench } from '../workbench';

export function showStatusItem({ runs, editorState, onDidChange }: Workbench): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left, 1);
  const stop = vscode.window.createStatusBarItem('stop', vscode.StatusBarAlignment.Left, 0.9);
  Object.assign(item, { name: 'Panda', command: 'panda.showRun' });
  Object.assign(stop, {
    name: 'Stop Panda',
    command: 'panda.stop',
    text: '$(debug-stop)',
    tooltip: 'Stop Panda',
  });
  stop.accessibilityInformation = { label: 'Stop Panda', role: 'button' };

  const draw = (): void => {
    const view = runs.current?.view;
    const starting = {
      label: 'Starting',
      icon: 'loading~spin',
      tone: 'busy',
      headline: 'Reading your files',
    };
    const look = runs.starting ? starting : view && standing(view, editorState());
    if (runs.working || view?.status === 'running') stop.show();
    else stop.hide();
    if (!look) {
      item.hide();
      return;
    }
    const background = { attention: 'warningBackground', bad: 'errorBackground' }[look.tone];
    item.text = `$(${look.icon}) Panda: ${look.label}`;
    item.tooltip = runs.progress ?? look.headline;
    item.backgroundColor = background ? new vscode.ThemeColor(`statusBarItem.${background}`) : undefined;
    item.accessibilityInformation = { label: `Panda: ${look.label}. ${look.headline}`, role: 'button' };
    item.show();
  };
  return vscode.Disposable.from(item, stop, onDidChange(draw));
}
