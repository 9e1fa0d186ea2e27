import { existsSync } from 'node:fs';
import path from 'node:path';
import { createChecks } from '../checks';
import type { Contract } from '../core/contract';
import { InputError } from '../core/errors';
import type { RunState } from '../core/run/state';
import type { Redact } from '../core/secrets';
import { createCache, mindingSpace, workspaceHome } from '../journal';
import type { Ports } from '../ports';
import type { Seat } from '../ports/seat';
import type { Workspace } from '../ports/workspace';
import { createSeat, standInSeat } from '../seats';
import { withoutKeys } from '../seats/environment';
import { identify } from '../seats/settings';
import { widenPath } from '../system/executables';
import type { WorkspaceLocation } from '../workspace';
import { locateWorkspace, openWorkspace } from '../workspace';
import { diskWriter } from '../workspace/disk-writer';
import { GitError } from '../workspace/git/command';
import { createRedactor } from '../workspace/redaction';
import type { Host } from './host';
import type { Profile } from './profile';
import { keyVariables, profileOf, seatSources, seatsOf, secretValues } from './profile';
import type { RunRequest } from './request';

/** One workspace as one host sees it. */
export interface Site {
  host: Host;
  location: WorkspaceLocation;
  /** The workspace's private folder in the state directory. */
  home: string;
}

export async function openSite(directory: string, host: Host): Promise<Site> {
  const location = await locateWorkspace(directory, host.env);
  return { host, location, home: workspaceHome(host.env, location.root) };
}

/** A run in an output folder can be named from anywhere, and belongs to the workspace that it began in. */
export async function siteOf(site: Site, { root, folder }: RunState): Promise<Site> {
  if (root === site.location.root && folder === site.location.folder) return site;
  if (root === site.location.root) return { ...site, location: { ...site.location, folder } };
  return openSite(path.join(root, folder), site.host);
}

export function workspaceAt(
  { host, location, home }: Site,
  ignore: string[] = [],
  signal = new AbortController().signal,
): Promise<Workspace> {
  return openWorkspace(location, { home, env: host.env, signal, ignore, onProgress: host.onProgress });
}

export function requestOf({ request }: RunState): RunRequest | undefined {
  return request as RunRequest | undefined;
}

/** Wires the adapters for one drive of a run. */
export async function portsFor(
  site: Site,
  state: RunState,
  { journal, redact, signal }: Pick<Ports, 'journal' | 'redact' | 'signal'>,
): Promise<Ports> {
  const { host, home } = site;
  const { contract } = state;
  // A run with no seat needs the profile only to know which variables hold keys.
  const profile = await (contract.seats.length > 0 && !contract.review.stand_in
    ? profileOf(host)
    : anyProfile(host));
  const keys = keyVariables(profile);
  const cache = createCache(home);

  const seats = new Map<string, Promise<Seat>>();
  const makeSeat = async (name: string): Promise<Seat> => {
    if (contract.review.stand_in) return standInSeat(name);
    return createSeat(approvedSettings(profile, contract, name), {
      ...seatSources(host, profile),
      tier: requestOf(state)?.options.tier,
      cache,
    });
  };
  return {
    workspace: await workspaceAt(site, contract.by_products, signal),
    writer: host.writer ?? diskWriter,
    checks: createChecks({ env: withoutKeys(widenPath(host.env), keys), signal }),
    journal,
    cache,
    seat(name) {
      const seat = seats.get(name) ?? makeSeat(name);
      seats.set(name, seat);
      return seat;
    },
    redact,
    now: Date.now,
    signal,
  };
}

const redactors = new WeakMap<WorkspaceLocation, { redact: Redact; until: number }>();
/** Long enough for a run to be created and begun with one search for `.env` files. */
const redactorMs = 2000;

/** No key is looked up until there is text to filter. */
export function redactorFor(site: Site): Redact {
  const known = redactors.get(site.location);
  if (known && performance.now() < known.until) return known.redact;
  let opening: Promise<Redact> | undefined;
  const redact: Redact = async (text) => (await (opening ??= openRedactor(site)))(text);
  redactors.set(site.location, { redact, until: performance.now() + redactorMs });
  return redact;
}

async function openRedactor({ host, location }: Site): Promise<Redact> {
  const secrets = await secretValues(host, await anyProfile(host));
  return createRedactor({ root: location.root, secrets, env: host.env });
}

/** Names the cause where the work fails because the folder has gone, git has dropped objects or the disk is full. */
export async function mindingDisk<Result>(
  { home, location }: Site,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await mindingSpace(home, work);
  } catch (error) {
    if (!existsSync(location.root)) {
      throw new InputError(
        'no_folder',
        `${location.root} was moved or deleted. Move it back to go on with this run, or start a new one where it is now.`,
      );
    }
    if (!(error instanceof GitError) || !lostObject.test(error.message)) throw error;
    throw new InputError(
      'snapshot_missing',
      'Git has removed commits that this run rests on, as "git gc" does after a rebase. Your files are as they were. Start a new run.',
    );
  }
}

const lostObject =
  /bad (tree )?object|unable to read|not a (tree|valid) object|invalid object|missing (blob|tree)|could not (read|fetch)/i;

function anyProfile(host: Host): Promise<Profile> {
  return profileOf(host).catch(() => ({ agents: [] }));
}

/** A seat may be mended between two drives of a run, but not turned into another model or destination. */
function approvedSettings(profile: Profile, contract: Contract, name: string): Profile['agents'][number] {
  const settings = seatsOf(profile).find((seat) => seat.name === name);
  const [now, approved] = [settings && identify(settings), contract.seats.find((seat) => seat.name === name)];
  const same = (['backend', 'model', 'destination'] as const).every(
    (field) => now?.[field] === approved?.[field],
  );
  if (settings && same) return settings;
  throw new InputError(
    'seat_changed',
    `The seat "${name}" is no longer in the profile as it was when this run began. Restore it, or start a new run.`,
  );
}
