import { z } from 'zod';
import { InputError, messageOf } from '../core/errors';
import type { Base, Snapshot } from '../core/snapshot';
import type { Target } from '../ports/workspace';
import { findExecutable } from '../system/executables';
import { runProcess } from '../system/process';
import { GitError } from './git/command';
import type { Store } from './git/store';
import { baseAt, commitMessages, readCommit, requireCommit } from './history';

interface Located {
  remote: string;
  head: string;
  /** A commit of the branch that it merges into, and that branch's name for people. */
  target: { commit: string; name: string } | null;
  description: string[];
}

const objectId = z.string().regex(/^[0-9a-f]{40,64}$/);
const viewSchema = z.object({
  url: z.url(),
  title: z.string(),
  body: z.string(),
  baseRefName: z.string(),
  baseRefOid: objectId,
  headRefOid: objectId,
});

const ghMs = 60_000;
/** How the user's git reaches a remote. Panda's other git commands go without these. */
const transportVariable = /^GIT_(SSH|SSL_|ASKPASS|PROXY_|HTTP_|ALLOW_PROTOCOL)/;

/** The objects go to Panda's store and no ref is written, so the user's repository stays as it is. */
export async function resolvePullRequest(
  store: Store,
  { number, base: given }: Extract<Target, { type: 'pull_request' }>,
  env: NodeJS.ProcessEnv,
): Promise<{ base: Base; snapshot: Snapshot; messages: string[] }> {
  const transport = Object.entries(env).filter(([name]) => transportVariable.test(name));
  const git = store.git.at({ env: Object.fromEntries(transport) as Record<string, string> });
  const online = (remote: string, command: string[], names: string[]): Promise<string> =>
    git.text([...command, '--', remote, ...names]).catch((error: unknown) => {
      if (!(error instanceof GitError)) throw error;
      throw unreachable(`Pull request ${number} could not be fetched from ${remote}: ${messageOf(error)}`);
    });
  const fetch = async (remote: string, ...names: string[]): Promise<void> => {
    const quietly = [
      '--no-tags',
      '--no-prune',
      '--no-write-fetch-head',
      '--no-recurse-submodules',
      '--refmap=',
    ];
    await online(remote, ['fetch', '--quiet', '--no-write-commit-graph', ...quietly], names);
    store.reader.restart();
  };

  const remotes = await remotesOf(store);
  if (remotes.size === 0) throw unreachable(`There is no remote to fetch pull request ${number} from.`);

  async function byRefs(): Promise<Located> {
    // In a fork, requests are made to the upstream.
    const remote = ['upstream', 'origin', ...remotes.keys()].find((name) => remotes.has(name)) ?? '';
    const patterns = ['pull', 'merge-requests'].map((kind) => `refs/${kind}/${number}/*`);
    const listing = await online(remote, ['ls-remote'], patterns);
    const [head, merge] = ['head', 'merge'].map((end) =>
      new RegExp(`^(\\w+)\\t(\\S+/${end})$`, 'm').exec(listing),
    );
    if (!head?.[1]) throw unreachable(`${remote} has no pull request ${number}. Check the number.`);
    await fetch(remote, ...[head[2], merge?.[2]].flatMap((name) => name ?? []));
    // The host's trial merge starts from the branch that the request is really for.
    const commit = merge?.[1] && (await readCommit(store, merge[1])).parent;
    return { remote, head: head[1], target: commit ? { commit, name: 'its base' } : null, description: [] };
  }

  const viewed = await byGh(store, number, remotes, env);
  if (viewed?.target) await fetch(viewed.remote, `refs/pull/${number}/head`, viewed.target.commit);
  const { head, description, ...located } = viewed ?? (await byRefs());
  const target = given === null ? located.target : { commit: await requireCommit(store, given), name: given };
  if (!target) {
    throw unreachable(
      `${located.remote} does not say which branch pull request ${number} is for. Name it with --base, or sign in to gh.`,
    );
  }
  const fork = await store.git.text(['merge-base', head, target.commit], { allow: [1] });
  if (fork === '') {
    throw unreachable(
      `Pull request ${number} and ${target.name} have no commit in common here. If this clone is shallow, run "git fetch --unshallow".`,
    );
  }
  return {
    base: await baseAt(store, fork, `fork point of pull request ${number} with ${target.name}`),
    snapshot: { tree: (await readCommit(store, head)).tree, uncovered: [] },
    messages: [...description, ...(await commitMessages(store, fork, head))],
  };
}

/** Null when gh is absent, signed out, or does not know this host. */
async function byGh(
  { root, user }: Store,
  number: number,
  remotes: Map<string, string>,
  env: NodeJS.ProcessEnv,
): Promise<Located | null> {
  const gh = (await findExecutable('gh', env)).path;
  if (!gh) return null;
  const { exitCode, stdout } = await runProcess({
    command: [gh, 'pr', 'view', String(number), '--json', viewSchema.keyof().options.join(',')],
    cwd: root,
    env: { ...env, GH_FORCE_TTY: undefined, CLICOLOR_FORCE: undefined },
    deadline: Date.now() + ghMs,
    signal: user.place.signal,
  });
  const view = exitCode === 0 ? viewSchema.safeParse(JSON.parse(stdout)).data : undefined;
  if (!view) return null;
  const address = view.url.replace(/\/pull\/\d+$/, '');
  const project = new URL(address).pathname.toLowerCase();
  const holds = (url: string): boolean =>
    url
      .toLowerCase()
      .replaceAll(':', '/')
      .replace(/(\.git)?\/?$/, '')
      .endsWith(project);
  return {
    remote: [...remotes].find(([, url]) => holds(url))?.[0] ?? address,
    head: view.headRefOid,
    target: { commit: view.baseRefOid, name: view.baseRefName },
    description: [`${view.title}\n\n${view.body}`.trim()],
  };
}

/** Addresses by name. */
async function remotesOf({ isRepository, git }: Store): Promise<Map<string, string>> {
  const listing = isRepository ? await git.text(['remote', '--verbose']) : '';
  return new Map(
    [...listing.matchAll(/^(\S+)\t(.+) \(fetch\)/gm)].map(([, name = '', url = '']) => [name, url]),
  );
}

function unreachable(message: string): InputError {
  return new InputError('bad_ref', message);
}
