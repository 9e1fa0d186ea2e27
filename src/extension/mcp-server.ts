// Loaded at activation, so everything heavy is imported on first use.
import * as vscode from 'vscode';
import { agentHostNames, agentHosts } from '../runtime/plugin/agent-hosts';
import type { Source } from '../runtime/plugin/launcher';
import type { Workbench } from './workbench';

const pluginSourceKey = 'pluginSource';

/** The editor's own Node runs the CLI that the extension carries. */
function sourceOf(context: vscode.ExtensionContext): Source {
  return { cli: context.asAbsolutePath('dist/panda.js'), node: process.execPath };
}

/** Offers the editor's agents one server for each trusted folder. */
export function offerMcpServers(context: vscode.ExtensionContext): vscode.Disposable {
  const source = sourceOf(context);
  const { version } = context.extension.packageJSON as { version: string };
  const changed = new vscode.EventEmitter<void>();
  refreshAfterUpdate(context, source).catch(console.error);

  const provider: vscode.McpServerDefinitionProvider<vscode.McpStdioServerDefinition> = {
    onDidChangeMcpServerDefinitions: changed.event,
    provideMcpServerDefinitions() {
      const all = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
      const folders = all.filter(({ uri }) => uri.scheme === 'file');
      return folders.map(({ name, uri }) => {
        const label = folders.length > 1 ? `Panda (${name})` : 'Panda';
        const args = [source.cli, 'mcp', '--workspace', uri.fsPath];
        const server = new vscode.McpStdioServerDefinition(
          label,
          source.node,
          args,
          { ELECTRON_RUN_AS_NODE: '1' },
          version,
        );
        server.cwd = uri;
        return server;
      });
    },
    async resolveMcpServerDefinition(server) {
      const { environmentOf } = await import('./runs/projects');
      const folder = server.cwd && vscode.workspace.getWorkspaceFolder(server.cwd);
      // The server inherits the rest, and keys must not pass through the editor's settings.
      for (const [name, value] of Object.entries(environmentOf(context, folder))) {
        if (value !== undefined && value !== process.env[name]) server.env[name] = value;
      }
      return server;
    },
  };
  return vscode.Disposable.from(
    changed,
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    vscode.lm.registerMcpServerDefinitionProvider('panda', provider),
  );
}

async function refreshAfterUpdate({ globalState }: vscode.ExtensionContext, source: Source): Promise<void> {
  const installedFrom = globalState.get<Source>(pluginSourceKey);
  if (!installedFrom || (installedFrom.cli === source.cli && installedFrom.node === source.node)) return;
  const { refreshPlugins } = await import('../runtime/plugin/install');
  await refreshPlugins(source, process.env);
  await globalState.update(pluginSourceKey, source);
}

export async function installAgentPlugin({ context, projects }: Workbench): Promise<void> {
  const agent = await vscode.window.showQuickPick(
    agentHosts.map((host) => ({ label: agentHostNames[host], host })),
    { title: 'Add Panda to a Coding Agent' },
  );
  if (!agent) return;
  const choice = await vscode.window.showQuickPick(
    [
      { label: 'Install', detail: 'The /panda skill and the MCP server.', hook: false },
      {
        label: 'Install with the Stop Hook',
        detail: 'Also runs your tests whenever the agent finishes a change, and sends it back if they fail.',
        hook: true,
      },
      { label: 'Remove', detail: 'Takes all of it out again.', hook: null },
    ],
    { title: `Panda in ${agent.label}` },
  );
  if (!choice) return;

  const { installPlugin, removePlugin } = await import('../runtime/plugin/install');
  const source = sourceOf(context);
  // The plugin serves every project, so it must not land in the state folder of an open sample.
  const env = { ...projects.environment(), PANDA_HOME: process.env.PANDA_HOME };
  const { hook } = choice;
  const lines = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: `Setting up ${agent.label}` },
    () => (hook === null ? removePlugin(agent.host, env) : installPlugin(agent.host, { source, hook }, env)),
  );
  if (hook !== null) await context.globalState.update(pluginSourceKey, source);
  void vscode.window.showInformationMessage(lines.join(' '));
}
