import path from 'node:path';
import { workspaceHome } from '../../journal/home';
import type { Workspace } from '../../ports/workspace';
import { locateWorkspace, openWorkspace } from '../../workspace';
import { glanceAt } from '../../workspace/glance';
import { shareRepository } from '../../workspace/location';
import type { Site } from '../site';
import { firstPin, pinAfterRest } from './agent-base';
import { joinRulings, type HookCall, type Ruling } from './hook-call';
import { afterRest } from './turns';
import { readWatch, takeUnheard, writeWatch } from './watch-record';

/** The project's checkout, after the worktree of it that the agent has entered. */
export async function sitesOf({ project, cwd, host }: HookCall): Promise<Site[]> {
  // The runtime's own way to open a site would load the seats and the checks too.
  const open = async (directory: string): Promise<Site> => {
    const location = await locateWorkspace(directory, host.env);
    return { host, location, home: workspaceHome(host.env, location.root) };
  };
  const site = await open(project);
  if (!site.location.isRepository) return [];
  const entered = cwd === project ? null : await open(cwd).catch(() => null);
  const { root, folder } = site.location;
  if (!entered?.location.isRepository || entered.location.root === root) return [site];
  if (!(await shareRepository(root, entered.location.root, host.env))) return [site];
  return [await open(path.join(entered.location.root, folder)).catch(() => entered), site];
}

/** The mark is taken before any snapshot, so that an edit in between shows at the next glance. */
export async function openMarked(
  { location, home, host }: Site,
  signal = new AbortController().signal,
): Promise<{ workspace: Workspace; mark: string | undefined }> {
  const [workspace, glance] = await Promise.all([
    openWorkspace(location, { home, env: host.env, signal }),
    glanceAt(location.root, host.env),
  ]);
  return { workspace, mark: glance?.mark ?? undefined };
}

/** When a session or a turn begins. What the person did in between is not the agent's change. */
export async function beginTurn(call: HookCall, turn: boolean): Promise<Ruling> {
  const said: Ruling[] = [];
  for (const site of await sitesOf(call)) {
    const watch = readWatch(site.home, call.session);
    said.push(watch?.news ?? null);
    if (watch?.state === 'working') {
      writeWatch(site.home, call.session, { ...watch, news: undefined });
      continue;
    }
    const { workspace, mark } = await openMarked(site);
    const { tree } = await workspace.snapshot();
    const then = watch?.rested ?? watch?.settled ?? tree;
    const pin = watch?.pin
      ? await pinAfterRest(workspace, watch.pin, then, tree)
      : await firstPin(workspace, watch?.state === 'left' ? watch.base.tree : tree);
    const pending = watch?.pending && {
      ...watch.pending,
      pin: await pinAfterRest(workspace, watch.pending.pin, then, tree),
    };
    writeWatch(site.home, call.session, { ...afterRest(watch, pin, tree, turn), pending, mark });
    if (!turn) said.push(...(await takeUnheard(site.home)).map((notice) => ({ notice })));
  }
  return joinRulings(said);
}
