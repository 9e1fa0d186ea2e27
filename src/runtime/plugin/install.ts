import { existsSync } from 'node:fs';
import { mkdir, rm, rmdir } from 'node:fs/promises';
import path from 'node:path';
import { sha256 } from '../../core/digest';
import { InputError } from '../../core/errors';
import { stateDirectory } from '../../journal';
import { findExecutable, homeFolder } from '../../system/executables';
import { hookPlaces, type HookPlaces } from '../../workspace/git/hook-places';
import { locateWorkspace } from '../../workspace/location';
import { agentHostNames, agentHosts, type AgentHost, type Extras, type GitEvent } from './agent-hosts';
import { openCursor } from './cursor';
import { addGitHook, removeGitHook } from './git-hooks';
import { writeLauncher, type Source } from './launcher';
import { findClient, type Client } from './marketplace';

type Env = NodeJS.ProcessEnv;

/** Holds the CLI's copy, and a folder for each host that uses it. */
const pluginsFolder = (env: Env): string => path.join(stateDirectory(env), 'plugins');

const clientOf = (host: AgentHost, env: Env): Promise<Client> =>
  host === 'cursor' ? openCursor(env) : findClient(host, env);

const gitFolder = (env: Env): string => path.join(pluginsFolder(env), 'git');

export const installedAgents = (env: Env): AgentHost[] =>
  agentHosts.filter((host) => existsSync(path.join(pluginsFolder(env), host)));

const inUse = (env: Env): boolean => installedAgents(env).length > 0 || existsSync(gitFolder(env));

export async function presentAgents(env: Env): Promise<AgentHost[]> {
  const present = await Promise.all(
    agentHosts.map(async (host) =>
      host === 'cursor'
        ? existsSync(path.join(homeFolder(env), '.cursor'))
        : Boolean((await findExecutable(host, env)).path),
    ),
  );
  return agentHosts.filter((_, index) => present[index]);
}

/** Returns what to tell the user. */
export async function installPlugin(
  host: AgentHost,
  { source, hook, review }: Extras & { source: Source },
  env: Env,
): Promise<string[]> {
  const client = await clientOf(host, env);
  const folder = path.join(pluginsFolder(env), host);
  await client.add(folder, await writeLauncher(pluginsFolder(env), source), { hook, review });
  await mkdir(folder, { recursive: true });
  const name = agentHostNames[host];
  return [
    `${name} now has Panda's skill and tools${hook ? ', and the Stop hook' : ', without the Stop hook'}.`,
    `Start a new ${name} session, and ${host === 'codex' ? 'ask it to use Panda' : 'type /panda'}.`,
    ...(review ? ['Reviewers are asked in each project where you have allowed its code to go to them.'] : []),
    ...(hook && host === 'codex'
      ? ["Codex skips a hook until you trust it. Review Panda's hooks there first."]
      : []),
  ];
}

export async function removePlugin(host: AgentHost, env: Env): Promise<string[]> {
  await (await clientOf(host, env)).remove();
  await rm(path.join(pluginsFolder(env), host), { recursive: true, force: true });
  await dropUnused(env);
  return [`${agentHostNames[host]} has no Panda plugin now. Your runs and your profile are kept.`];
}

async function dropUnused(env: Env): Promise<void> {
  if (!inUse(env)) await rm(pluginsFolder(env), { recursive: true, force: true });
}

async function repositoryAt(directory: string, env: Env): Promise<HookPlaces & { marker: string }> {
  const { root, isRepository } = await locateWorkspace(directory, env);
  if (!isRepository)
    throw new InputError(
      'no_history',
      `${root} is not a git repository, so it has no hooks. Run this in your project.`,
    );
  const places = await hookPlaces(root, env);
  return { ...places, marker: path.join(gitFolder(env), sha256(places.common)) };
}

export async function installInGit(
  directory: string,
  event: GitEvent,
  source: Source,
  env: Env,
): Promise<string[]> {
  const repository = await repositoryAt(directory, env);
  const said = await addGitHook(repository, event, await writeLauncher(pluginsFolder(env), source));
  await mkdir(repository.marker, { recursive: true });
  const [what, verb] =
    event === 'pre-push' ? ['the commits that you push', 'push'] : ['what is staged', 'commit'];
  return [...said, `Panda now checks ${what} before each ${verb}. "git ${verb} --no-verify" skips that.`];
}

export async function removeFromGit(directory: string, env: Env): Promise<string[]> {
  const repository = await repositoryAt(directory, env);
  await removeGitHook(repository);
  await rm(repository.marker, { recursive: true, force: true });
  await rmdir(gitFolder(env)).catch(() => undefined);
  await dropUnused(env);
  return ['Git no longer calls Panda in this repository.'];
}

/** Brings the installed plugins' copy of the CLI up to date. */
export async function refreshPlugins(source: Source, env: Env): Promise<void> {
  if (inUse(env)) await writeLauncher(pluginsFolder(env), source);
}
