// Activation only registers stubs. The rest loads on first use, and only through `./session.js`: see esbuild.mjs.
import * as vscode from 'vscode';
import type { Session } from './session';
import { hasMoved } from './carried-cli';
import { offerMcpServers } from './mcp-server';
import { automaticSetting, hasFindingsKey, lastRunKey, panelType, snapshotScheme, treeIds } from './names';
import { readOnlyFiles } from './surfaces/read-only-files';
import { RowTree } from './surfaces/row-tree';
import type { Trees } from './surfaces/sidebar';

interface Manifest {
  contributes: { commands: { command: string }[] };
}

/** Only rows of the sidebar run these, so the manifest does not list them. */
const rowCommands = ['panda.openMark', 'panda.showFileDiff'];

let loading: Promise<Session> | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const started = performance.now();
  const { contributes } = context.extension.packageJSON as Manifest;
  const trees = Object.fromEntries(treeIds.map((id) => [id, new RowTree(id, () => void load())])) as Trees;
  const load = (): Promise<Session> =>
    (loading ??= import('./session.js').then(({ startSession }) =>
      startSession(context, trees, activationMs),
    ));

  context.subscriptions.push(
    ...Object.values(trees),
    offerMcpServers(context),
    ...[...contributes.commands.map(({ command }) => command), ...rowCommands].map((command) =>
      vscode.commands.registerCommand(command, async (...args: unknown[]) =>
        (await load()).run(command, args),
      ),
    ),
    vscode.workspace.registerFileSystemProvider(
      snapshotScheme,
      readOnlyFiles(async (uri) => (await load()).read(uri)),
      { isReadonly: true, isCaseSensitive: true },
    ),
    vscode.window.registerWebviewPanelSerializer(panelType, {
      deserializeWebviewPanel: async (panel) => (await load()).revive(panel),
    }),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration(automaticSetting) && load(),
    ),
    // Running Panda in the editor's terminal is a first use too, so that the run shows up live.
    vscode.window.onDidStartTerminalShellExecution(({ execution }) => {
      if (/(^|[\s/\\])panda(\.js)?\s/.test(execution.commandLine.value)) void load();
    }),
  );
  const activationMs = performance.now() - started;
  const checksItself = vscode.workspace.workspaceFolders?.some((folder) =>
    vscode.workspace.getConfiguration(undefined, folder).get(automaticSetting),
  );
  if (checksItself || [lastRunKey, hasFindingsKey].some((key) => context.workspaceState.get(key)))
    void load();
  if (hasMoved(context)) {
    import('./session.js')
      .then(({ refreshAgentPlugins }) => refreshAgentPlugins(context))
      .catch(console.error);
  }
}

/** Stops what is running, so that no test process outlives the window. The run can be resumed. */
export async function deactivate(): Promise<void> {
  await (await loading)?.close();
}
