import { InputError } from '../core/errors';
import { listed } from '../core/wording';
import type { Offer } from '../seats/discovery';
import { identify, seatSettingsSchema, type SeatSettings } from '../seats/settings';
import type { Host } from './host';
import { loadProfile, seatsOf, type Profile } from './profile';

export { identify, type Offer, type SeatSettings };

type Sources = Pick<Host, 'env' | 'secret' | 'fetch'>;

const panelSize = 3;

/**
 * Every seat that Panda knows of, ready or with its remedy, in order of preference: coding CLIs, providers that need
 * only a key, then servers on this machine. Nothing is sent to a provider.
 */
export async function discoverSeats(
  sources: Sources,
  signal = new AbortController().signal,
): Promise<Offer[]> {
  return (await import('../seats/discovery')).findOffers(sources, signal);
}

/** The models to choose from. This asks the provider, so call it only for an offer that the user has chosen. */
export async function modelsOf(
  { models, settings }: Offer,
  sources: Sources,
  signal = new AbortController().signal,
): Promise<string[]> {
  if (models.length > 0 || !['openai', 'anthropic'].includes(settings.backend)) return models;
  const { catalogueOf } = await import('../seats/api/models');
  return (await catalogueOf(settings, sources, signal))?.models ?? [];
}

export function needsModel({ settings }: Offer): boolean {
  return !seatSettingsSchema.safeParse(settings).success;
}

/** The profile as it stands. Unlike a run, set-up may be pointed at a file that is still to be made. */
export async function currentProfile(env: NodeJS.ProcessEnv): Promise<Profile> {
  try {
    return await loadProfile(env);
  } catch (error) {
    if (error instanceof InputError && error.code === 'no_profile') return { agents: [] };
    throw error;
  }
}

/** Puts the profile's reviewers first, so that choosing one again keeps its settings. */
export function withOwnSeats(offers: Offer[], { agents }: Profile): Offer[] {
  const own = agents.map((settings): Offer => {
    const detail = `${settings.model ?? settings.backend}${settings.scripted ? ' (scripted)' : ''}.`;
    return { label: 'In your profile', detail, ready: true, settings, models: [] };
  });
  return [...own, ...offers.filter(({ settings }) => !agents.some(({ name }) => name === settings.name))];
}

/** Reads `NAME` or `NAME:MODEL`. A model's id may hold colons too. */
export function seatNamed(word: string, offers: Offer[]): SeatSettings {
  const offer = offers.find(({ settings: { name } }) => word === name || word.startsWith(`${name}:`));
  if (!offer) {
    const names = listed(
      offers.map(({ settings }) => settings.name),
      20,
    );
    throw new InputError(
      'no_seat',
      `No seat "${word}" was found. Choose from ${names}, or start its server first.`,
    );
  }
  if (!offer.ready) throw new InputError('seat_not_ready', `${offer.label} is not ready. ${offer.detail}`);
  const model = word.slice(offer.settings.name.length + 1).trim();
  if (model) return { ...offer.settings, model };
  if (!needsModel(offer)) return offer.settings;
  throw new InputError('no_seat', `${offer.label} needs a model. Name it as ${offer.settings.name}:MODEL.`);
}

/** Fills the panel up to three reviewers, each of another family. It takes nothing away from the current profile. */
export function proposeProfile(offers: Offer[], current: Profile = { agents: [] }): Profile {
  const ready = offers
    .filter((offer) => offer.ready && !offer.untried && !needsModel(offer))
    .map(({ settings }) => settings);
  const fresh: SeatSettings[] = [];
  for (const seat of ready) {
    const sameFamily = [...current.agents, ...fresh].some(
      (other) => identify(other).family === identify(seat).family,
    );
    if (!sameFamily && !seatsOf(current).some(({ name }) => name === seat.name)) fresh.push(seat);
  }
  // With a family to spare, the writer's work is judged only by others.
  const spare = !current.implementer && current.agents.length + fresh.length > panelSize;
  const writer = spare ? fresh.shift() : undefined;
  const agents = [...current.agents, ...fresh.slice(0, Math.max(0, panelSize - current.agents.length))];
  return withReviewers(writer ? { ...current, implementer: writer } : current, agents);
}

/** Makes these the reviewers. Without an implementer, the first of them writes too. Names are made unique. */
export function withReviewers(current: Profile, reviewers: SeatSettings[]): Profile {
  // A reviewer that the user has just dropped must not go on receiving code in another job.
  const named = (seats: SeatSettings[], seat: SeatSettings): boolean =>
    seats.some(({ name }) => name === seat.name);
  const kept = (seat: SeatSettings | undefined): SeatSettings | undefined =>
    seat && named(current.agents, seat) ? reviewers.find(({ name }) => name === seat.name) : seat;
  const jobs = {
    implementer: kept(current.implementer),
    researcher: kept(current.researcher),
    falsifier: kept(current.falsifier),
  };
  const taken = seatsOf({ ...jobs, agents: [] });
  const agents: SeatSettings[] = [];
  for (const seat of reviewers) {
    const clashes = (name: string): boolean =>
      agents.some((other) => other.name === name) ||
      taken.some(
        (other) => other.name === name && identify(other).settings !== identify({ ...seat, name }).settings,
      );
    let name = seat.name;
    for (let nth = 2; clashes(name); nth++) name = `${seat.name}-${nth}`;
    agents.push({ ...seat, name });
  }
  return { ...current, ...jobs, agents, implementer: jobs.implementer ?? agents[0] };
}

/** The profile's seat for the same model at the same address. Setting that up again mends it, and adds no second. */
export function seatLike(
  { backend, base_url, model }: SeatSettings,
  current: Profile,
): SeatSettings | undefined {
  const address = (url?: string): string | undefined => url?.replace(/\/+$/, '').toLowerCase();
  return seatsOf(current).find(
    (seat) =>
      seat.backend === backend && seat.model === model && address(seat.base_url) === address(base_url),
  );
}
