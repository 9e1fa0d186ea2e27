export const agentHosts = ['claude', 'codex', 'cursor'] as const;
export type AgentHost = (typeof agentHosts)[number];

export const agentHostNames: Record<AgentHost, string> = {
  claude: 'Claude Code',
  codex: 'Codex',
  cursor: 'Cursor',
};

/** How long a host lets each hook run. */
export const hookSeconds = { session: 60, prompt: 60, stop: 1200, plan: 600, wake: 3600 };

/** A suite of fewer seconds is simply run whole. */
export const defaultQuickFrom = 10;

export const gitEvents = ['pre-push', 'pre-commit'] as const;
export type GitEvent = (typeof gitEvents)[number];

/** What a plugin adds beyond the skill and the MCP server. */
export interface Extras {
  hook: boolean;
  /** The hooks also ask the profile's reviewers. */
  review?: boolean;
}
