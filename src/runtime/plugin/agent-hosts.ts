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
