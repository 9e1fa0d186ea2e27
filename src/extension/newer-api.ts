// What editors newer than `engines.vscode` offer. Its forks lag behind, and some leave parts out.
import * as vscode from 'vscode';

export interface McpServer {
  cwd?: vscode.Uri;
  env: Record<string, string | number | null>;
}

export interface McpProvider {
  onDidChangeMcpServerDefinitions: vscode.Event<void>;
  provideMcpServerDefinitions(): McpServer[];
  resolveMcpServerDefinition(server: McpServer): Promise<McpServer>;
}

interface Newer {
  lm?: Partial<typeof vscode.lm> & {
    registerMcpServerDefinitionProvider?(id: string, provider: McpProvider): vscode.Disposable;
  };
  McpStdioServerDefinition?: new (
    label: string,
    command: string,
    args: string[],
    env: McpServer['env'],
    version: string,
  ) => McpServer;
  workspace: { encode?(text: string, options: { encoding?: string }): Thenable<Uint8Array> };
}

const newer = vscode as unknown as Newer;

/** Before its release, a part of the API is there already, and throws. */
const since = (minor: number): boolean =>
  vscode.version.localeCompare(`1.${minor}`, 'en', { numeric: true }) >= 0;

export function mcpApi(): {
  register: (provider: McpProvider) => vscode.Disposable;
  Server: NonNullable<Newer['McpStdioServerDefinition']>;
} | null {
  const { lm, McpStdioServerDefinition: Server } = newer;
  const register = lm?.registerMcpServerDefinitionProvider?.bind(lm, 'panda');
  return since(101) && register && Server ? { register, Server } : null;
}

export async function chatModels(): Promise<vscode.LanguageModelChat[]> {
  return (await newer.lm?.selectChatModels?.()) ?? [];
}

/** The bytes that the editor would save. Null where it cannot say, which only plain ASCII survives. */
export async function bytesAsSaved(
  text: string,
  document: vscode.TextDocument,
  before: Uint8Array,
): Promise<Uint8Array | null> {
  if (since(100) && newer.workspace.encode)
    return newer.workspace.encode(text, { encoding: (document as { encoding?: string }).encoding });
  const bytes = Buffer.from(text);
  return [bytes, before].every((some) => some.every((byte) => byte > 0 && byte < 0x80)) ? bytes : null;
}
