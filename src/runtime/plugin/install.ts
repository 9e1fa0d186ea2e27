import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { stateDirectory } from '../../journal';
import { agentHostNames, agentHosts, type AgentHost } from './agent-hosts';
import { openCursor } from './cursor';
import { writeLauncher, type Source } from './launcher';
import { findClient, type Client } from './marketplace';

type Env = NodeJS.ProcessEnv;

/** Holds the CLI's copy, and a folder for each host that uses it. */
const pluginsFolder = (env: Env): string => path.join(stateDirectory(env), 'plugins');

const clientOf = (host: AgentHost, env: Env): Promise<Client> =>
  host === 'cursor' ? openCursor(env) : findClient(host, env);

const inUse = (env: Env): boolean =>
  agentHosts.some((host) => existsSync(path.join(pluginsFolder(env), host)));

/** Returns what to tell the user. */
export async function installPlugin(
  host: AgentHost,
  { source, hook }: { source: Source; hook: boolean },
  env: Env,
): Promise<string[]> {
  const client = await clientOf(host, env);
  const folder = path.join(pluginsFolder(env), host);
  await client.add(folder, await writeLauncher(pluginsFolder(env), source), hook);
  await mkdir(folder, { recursive: true });
  const name = agentHostNames[host];
  return [
    `${name} now has Panda's skill and tools${hook ? ', and the Stop hook' : ', without the Stop hook'}.`,
    `Start a new ${name} session, and ${host === 'codex' ? 'ask it to use Panda' : 'type /panda'}.`,
    ...(hook && host === 'codex'
      ? ["Codex skips a hook until you trust it. Review Panda's hooks there first."]
      : []),
  ];
}

export async function removePlugin(host: AgentHost, env: Env): Promise<string[]> {
  await (await clientOf(host, env)).remove();
  await rm(path.join(pluginsFolder(env), host), { recursive: true, force: true });
  if (!inUse(env)) await rm(pluginsFolder(env), { recursive: true, force: true });
  return [`${agentHostNames[host]} has no Panda plugin now. Your runs and your profile are kept.`];
}

/** Brings the installed plugins' copy of the CLI up to date. */
export async function refreshPlugins(source: Source, env: Env): Promise<void> {
  if (inUse(env)) await writeLauncher(pluginsFolder(env), source);
}
