import { mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import skill from '../../../media/plugin/SKILL.md';
import { description, version } from '../../../package.json';
import { InputError } from '../../core/errors';
import { clipped } from '../../core/wording';
import { findExecutable, homeFolder } from '../../system/executables';
import { runProcess } from '../../system/process';
import { keyVariables, loadProfile } from '../profile';
import { agentHostNames, hookSeconds, type Extras } from './agent-hosts';
import type { Launcher } from './launcher';

/** Both take the same plugin from a local marketplace, and edit their own settings to install it. */
type PluginHost = 'claude' | 'codex';

const marketplace = 'panda-local';
const plugin = `panda@${marketplace}`;
const verbs = { claude: { add: 'install', remove: 'uninstall' }, codex: { add: 'add', remove: 'remove' } };

export interface Client {
  add(folder: string, launcher: Launcher, extras: Extras): Promise<void>;
  remove(): Promise<void>;
}

export async function findClient(host: PluginHost, env: NodeJS.ProcessEnv): Promise<Client> {
  const { path: program } = await findExecutable(host, env);
  if (!program) {
    throw new InputError(
      'no_client',
      `The "${host}" command was not found. Install ${agentHostNames[host]}'s command-line tool or put it on the PATH, then try again.`,
    );
  }
  const run = async (...args: string[]): Promise<string> => {
    // From the home folder, so that no project's settings are read or written.
    const { exitCode, stdout, output, spawnError } = await runProcess({
      command: [program, 'plugin', ...args],
      cwd: homeFolder(env),
      env,
      deadline: Date.now() + 120_000,
      signal: new AbortController().signal,
    });
    if (exitCode === 0) return stdout;
    throw new InputError(
      'client_failed',
      `"${host} plugin ${args.join(' ')}" failed: ${clipped((spawnError ?? output.trim()) || 'no answer', 600)}\nFix that, or update ${agentHostNames[host]}, then try again.`,
    );
  };
  const remove = async (): Promise<void> => {
    // Removing what is not there is an error to these clients, so the list afterwards decides.
    await run(verbs[host].remove, plugin).catch(() => undefined);
    await run('marketplace', 'remove', marketplace).catch(async (error: unknown) => {
      if ((await run('marketplace', 'list')).includes(marketplace)) throw error;
    });
  };
  return {
    remove,
    async add(folder, launcher, extras) {
      const files = await filesOf(host, launcher, extras, env);
      // They keep a copy of a plugin, which only a removal is sure to drop.
      await remove();
      await rm(folder, { recursive: true, force: true });
      for (const [name, content] of Object.entries(files)) {
        await mkdir(path.dirname(path.join(folder, name)), { recursive: true });
        await writeFile(
          path.join(folder, name),
          typeof content === 'string' ? content : JSON.stringify(content, null, 2),
        );
      }
      await run('marketplace', 'add', folder);
      await run(verbs[host].add, plugin);
    },
  };
}

async function filesOf(
  host: PluginHost,
  { command, args, line }: Launcher,
  { hook, review }: Extras,
  env: NodeJS.ProcessEnv,
): Promise<Record<string, string | object>> {
  const on = (event: keyof typeof hookSeconds, flags = ''): { hooks: object[] } => ({
    hooks: [
      { type: 'command', command: `${line} hook ${host} ${event}${flags}`, timeout: hookSeconds[event] },
    ],
  });
  const server = {
    command,
    args: [...args, 'mcp'],
    ...(host === 'codex' && { env_vars: await passedOn(env) }),
  };
  return {
    '.claude-plugin/marketplace.json': {
      name: marketplace,
      owner: { name: 'Panda' },
      plugins: [{ name: 'panda', source: './panda', description }],
    },
    'panda/.claude-plugin/plugin.json': { name: 'panda', version, description, author: { name: 'Panda' } },
    'panda/.mcp.json': { mcpServers: { panda: server } },
    'panda/skills/panda/SKILL.md': skill,
    ...(hook && {
      'panda/hooks/hooks.json': {
        hooks: {
          SessionStart: [on('session')],
          UserPromptSubmit: [on('prompt')],
          Stop: [on('stop', review ? ' --review' : '')],
          ...(review && host === 'claude' && { PreToolUse: [{ matcher: 'ExitPlanMode', ...on('plan') }] }),
        },
      },
    }),
  };
}

/** Codex starts a server with almost no environment, unless it is given the names. */
async function passedOn(env: NodeJS.ProcessEnv): Promise<string[]> {
  const profile = await loadProfile(env).catch(() => ({ agents: [] }));
  return [
    ...['PANDA_HOME', 'PANDA_PREFERENCES_FILE', 'PANDA_SEAT', 'XDG_CONFIG_HOME', 'XDG_STATE_HOME'],
    ...['CODEX_HOME', 'CLAUDE_CONFIG_DIR', 'HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY', 'NODE_EXTRA_CA_CERTS'],
    ...['VIRTUAL_ENV', 'CONDA_PREFIX', 'JAVA_HOME', 'GOPATH', 'CARGO_HOME', 'RUSTUP_HOME'],
    ...keyVariables(profile),
  ];
}
