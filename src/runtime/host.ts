import type { EditorModels } from '../ports/editor-models';
import type { Writer } from '../ports/workspace';

/** What the terminal, the editor or the MCP server lends to the runtime. */
export interface Host {
  /** Shown with a run: "terminal", "editor", "mcp". */
  name: string;
  /** Locates the profile, the state directory, tools and keys. */
  env: NodeJS.ProcessEnv;
  /** In place of the profile's file, and checked as that is. */
  profile?: unknown;
  /** The disk by default. */
  writer?: Writer;
  /** A key from the editor's secret storage, by seat name. */
  secret?: (seat: string) => Promise<string | undefined>;
  /** How API seats reach the network. By default they follow the usual proxy variables. */
  fetch?: typeof fetch;
  /** Serves `vscode-lm` seats. */
  editorModels?: EditorModels;
  /** Slow work outside a step's label, such as the first scratch copy. */
  onProgress?: (message: string) => void;
}
