import type * as vscode from 'vscode';
import type { Source } from '../runtime/plugin/launcher';

export const pluginSourceKey = 'pluginSource';

/** The editor's own Node runs the CLI that the extension carries. */
export function sourceOf(context: vscode.ExtensionContext): Source {
  return { cli: context.asAbsolutePath('dist/panda.js'), node: process.execPath };
}

/** Whether plugins were installed from a place that an update of the extension or the editor has left. */
export function hasMoved(context: vscode.ExtensionContext): boolean {
  const [before, now] = [context.globalState.get<Source>(pluginSourceKey), sourceOf(context)];
  return before !== undefined && (before.cli !== now.cli || before.node !== now.node);
}
