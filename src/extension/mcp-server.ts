import * as vscode from 'vscode';
import { sourceOf } from './carried-cli';
import { mcpApi, type McpProvider } from './newer-api';

/** Offers the editor's agents one server for each trusted folder. */
export function offerMcpServers(context: vscode.ExtensionContext): vscode.Disposable {
  const api = mcpApi();
  if (!api) return vscode.Disposable.from();
  const source = sourceOf(context);
  const { version } = context.extension.packageJSON as { version: string };
  const changed = new vscode.EventEmitter<void>();

  const provider: McpProvider = {
    onDidChangeMcpServerDefinitions: changed.event,
    provideMcpServerDefinitions() {
      const all = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
      const folders = all.filter(({ uri }) => uri.scheme === 'file');
      return folders.map(({ name, uri }) => {
        const label = folders.length > 1 ? `Panda (${name})` : 'Panda';
        const args = [source.cli, 'mcp', '--workspace', uri.fsPath];
        const server = new api.Server(label, source.node, args, { ELECTRON_RUN_AS_NODE: '1' }, version);
        server.cwd = uri;
        return server;
      });
    },
    async resolveMcpServerDefinition(server) {
      const { environmentOf } = await import('./session.js');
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
    api.register(provider),
  );
}
