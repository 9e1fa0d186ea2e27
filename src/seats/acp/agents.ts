import { z } from 'zod';

export const agentSchema = z.enum(['gemini', 'qwen', 'opencode', 'copilot', 'cursor', 'goose']);
export type AgentName = z.infer<typeof agentSchema>;

interface AgentPreset {
  label: string;
  program: string;
  args: string[];
  /** Of its default model, where it has only one maker's. */
  family?: string;
  /** Without one, the model is chosen through the protocol. */
  modelFlag?: string;
  env?: NodeJS.ProcessEnv;
  /** Rules that make it ask before a tool that its user has allowed for good. */
  policy?: { flag: string; file: string; text: string };
}

const geminiPolicy = `[[rule]]
toolName = "*"
decision = "ask_user"
priority = 900

[[rule]]
toolName = ["read_file", "read_many_files", "list_directory", "glob", "grep_search"]
decision = "allow"
priority = 950
`;

const opencodeSwitches = ['PROJECT_CONFIG', 'CLAUDE_CODE', 'EXTERNAL_SKILLS', 'LSP_DOWNLOAD', 'AUTOUPDATE'];

/** How each well-known agent starts, so that it asks before it writes or runs anything. */
export const agentPresets: Record<AgentName, AgentPreset> = {
  gemini: {
    label: 'Gemini CLI',
    program: 'gemini',
    args: [
      '--acp',
      '--approval-mode',
      'default',
      '--skip-trust',
      '-e',
      'none',
      '--allowed-mcp-server-names',
      'none',
    ],
    family: 'google',
    modelFlag: '--model',
    policy: { flag: '--policy', file: 'ask.toml', text: geminiPolicy },
  },
  qwen: {
    label: 'Qwen Code',
    program: 'qwen',
    args: [
      ...['--acp', '--approval-mode', 'default', '-e', 'none', '--allowed-mcp-server-names', 'none'],
      // It runs without asking whatever command it takes for read-only.
      ...['--exclude-tools', 'run_shell_command,web_fetch,agent'],
    ],
    family: 'qwen',
    modelFlag: '--model',
  },
  opencode: {
    label: 'OpenCode',
    program: 'opencode',
    args: ['acp', '--pure'],
    env: {
      ...Object.fromEntries(opencodeSwitches.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        share: 'disabled',
        snapshot: false,
        lsp: false,
        formatter: false,
        agent: { title: { disable: true } },
      }),
      OPENCODE_PERMISSION: JSON.stringify({
        '*': 'deny',
        read: 'allow',
        grep: 'allow',
        glob: 'allow',
        edit: 'ask',
        bash: 'deny',
        external_directory: 'deny',
      }),
    },
  },
  copilot: {
    label: 'GitHub Copilot CLI',
    program: 'copilot',
    args: ['--acp', '--stdio'],
    modelFlag: '--model',
  },
  cursor: { label: 'Cursor CLI', program: 'cursor-agent', args: ['acp'] },
  goose: { label: 'Goose', program: 'goose', args: ['acp'], env: { GOOSE_MODE: 'approve' } },
};
