import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { seatLabel } from '../../core/contract';
import { takesKey } from '../../core/contract';
import { InputError } from '../../core/errors';
import { listed } from '../../core/wording';
import { profilePath, saveProfile, seatsOf, storedNames, type Profile } from '../../runtime/profile';
import {
  currentProfile,
  discoverSeats,
  modelsOf,
  needsModel,
  proposeProfile,
  seatLike,
  withReviewers,
  type Offer,
  type SeatSettings,
} from '../../runtime/setup';
import { chatModels } from '../newer-api';
import { notify } from '../notices';
import { askText, pickMany, pickName, pickOne } from '../quick-input';
import { requireTrust } from '../runs/projects';
import type { Workbench } from '../workbench';
import { editorFetch } from './editor-fetch';
import { modelName } from './editor-models';
import { askForKey, keyName } from './keys';

type Sources = Parameters<typeof discoverSeats>[0];

/** Finishes a chosen seat by asking for what it lacks. Undefined if the user cancels. */
type Choice = vscode.QuickPickItem & { complete?: () => Promise<SeatSettings | undefined> };

const title = 'Panda: Set Up Seats';
const labelOf = ({ name, scripted = false }: SeatSettings): string => seatLabel({ name, scripted });
const heading = (label: string): Choice => ({ label, kind: vscode.QuickPickItemKind.Separator });

export async function setUpSeats({ projects, context }: Workbench): Promise<void> {
  requireTrust();
  const env = projects.environment();
  // Keys wait here until the profile is saved, so a cancelled set-up stores nothing.
  const keys = new Map<string, string>();
  const sources: Sources = {
    env,
    fetch: editorFetch,
    secret: async (seat) => keys.get(seat) ?? context.secrets.get(keyName(seat)),
  };
  const current = await currentProfile(env);
  const chosen = await pickMany(choicesFor(current, sources, keys), {
    title,
    placeHolder: 'Choose the reviewers. Models of different families catch more.',
  });
  if (!chosen) return;

  const reviewers: SeatSettings[] = [];
  for (const choice of chosen) {
    const seat = await choice.complete?.();
    if (!seat) return;
    const known = seatsOf(current).includes(seat) ? undefined : seatLike(seat, current);
    const key = keys.get(seat.name);
    if (known && key) keys.set(known.name, key);
    if (!reviewers.includes(known ?? seat)) reviewers.push(known ?? seat);
  }
  const named = withReviewers(current, reviewers);
  const writer = await chooseWriter(named, current);
  if (writer === undefined) return;
  await saveProfile(env, { ...named, implementer: writer ?? undefined });
  for (const [index, { name }] of named.agents.entries()) {
    const key = keys.get(reviewers[index]?.name ?? '');
    if (key) await context.secrets.store(keyName(name), key);
  }
  void vscode.commands.executeCommand('setContext', 'panda.hasSeats', reviewers.length > 0);
  const names = listed(named.agents.map(labelOf)) || 'none';
  notify(
    'info',
    `Seats saved. Reviewers: ${names}.`,
    ['Review Changes', 'panda.reviewChanges'],
    ['Test Seats', 'panda.testSeats'],
    ['Open Profile', 'panda.openProfile'],
  );
}

async function choicesFor(current: Profile, sources: Sources, keys: Map<string, string>): Promise<Choice[]> {
  const [found, models] = await Promise.all([discoverSeats(sources), chatModels()]);
  const offers = found.filter(({ settings }) => !current.agents.some(({ name }) => name === settings.name));
  const proposed = current.agents.length > 0 ? [] : proposeProfile(offers).agents;
  const offered = (offer: Offer): Choice => ({
    label: offer.label,
    description: offer.ready || !offer.keyVariable ? offer.detail : 'Asks for your key.',
    picked: proposed.some(({ name }) => name === offer.settings.name),
    complete: () => completeOffer(offer, sources, keys),
  });
  const given = (seat: SeatSettings, item: vscode.QuickPickItem): Choice => ({
    ...item,
    complete: () => Promise.resolve(seat),
  });
  const groups: Record<string, Choice[]> = {
    'In your profile': current.agents.map((seat) =>
      given(seat, { label: labelOf(seat), description: seat.model ?? seat.backend, picked: true }),
    ),
    'Ready to use': offers.filter(({ ready }) => ready).map(offered),
    'The editor’s models': models
      .filter((model) => !current.agents.some((seat) => seat.model === modelName(model)))
      .map((model) =>
        given(
          { name: model.id.slice(0, 60), backend: 'vscode-lm', model: modelName(model) },
          { label: model.name, description: model.vendor },
        ),
      ),
    'With a key': [
      ...offers.filter(({ ready, keyVariable }) => !ready && keyVariable).map(offered),
      {
        label: 'Another server',
        description: 'Anything that speaks the OpenAI API.',
        complete: () => otherServer(sources, keys),
      },
    ],
    'Not ready': offers.filter(({ ready, keyVariable }) => !ready && !keyVariable).map(offered),
  };
  return Object.entries(groups).flatMap(([label, choices]) =>
    choices.length > 0 ? [heading(label), ...choices] : [],
  );
}

async function completeOffer(
  offer: Offer,
  sources: Sources,
  keys: Map<string, string>,
): Promise<SeatSettings | undefined> {
  if (!offer.ready && !offer.keyVariable)
    throw new InputError('seat_not_ready', `${offer.label}: ${offer.detail}`);
  if (!offer.ready) {
    const key = await askForKey(
      offer.label,
      `In a terminal, Panda reads ${offer.keyVariable ?? ''} instead.`,
    );
    if (!key) return undefined;
    keys.set(offer.settings.name, key);
  }
  return needsModel(offer) || offer.models.length > 1 ? withModel(offer, sources) : offer.settings;
}

async function withModel(offer: Offer, sources: Sources): Promise<SeatSettings | undefined> {
  const models = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'Listing models' },
    () => modelsOf(offer, sources),
  );
  const model =
    models.length > 0
      ? await pickName(models, {
          title,
          placeHolder: `Which model of ${offer.label}?`,
        })
      : await askText({
          title,
          prompt: `${offer.label} listed no models, so its address or key may be wrong. Type the model’s id.`,
        });
  return model ? { ...offer.settings, model } : undefined;
}

async function otherServer(sources: Sources, keys: Map<string, string>): Promise<SeatSettings | undefined> {
  const base_url = await askText({
    title,
    prompt: 'The server’s address',
    placeHolder: 'http://127.0.0.1:8080/v1',
    validateInput: (value) =>
      /^https?:\/\/[^\s@?]+$/.test(value) && URL.canParse(value)
        ? null
        : 'Give a full address, with no key in it.',
  });
  if (!base_url) return undefined;
  const name = new URL(base_url).host.slice(0, 60);
  const key = await askForKey(name, 'Leave it empty if the server needs none.');
  if (key === undefined) return undefined;
  if (key) keys.set(name, key);
  return withModel(
    { label: name, detail: '', ready: true, models: [], settings: { name, backend: 'openai', base_url } },
    sources,
  );
}

/** Null when there is no seat at all; undefined if the user cancels. */
async function chooseWriter(
  { agents }: Profile,
  { implementer, agents: before }: Profile,
): Promise<SeatSettings | null | undefined> {
  // A reviewer that was just unticked must not go on receiving code as the writer.
  const own = implementer && !before.some(({ name }) => name === implementer.name) ? [implementer] : [];
  const seats = [...own, ...agents].sort(
    (a, b) => Number(b.name === implementer?.name) - Number(a.name === implementer?.name),
  );
  if (seats.length <= 1) return seats[0] ?? null;
  const items = seats.map((seat) => ({
    label: labelOf(seat),
    description: seat.model ?? seat.backend,
    seat,
  }));
  return (
    await pickOne(items, {
      title,
      placeHolder: 'Which seat writes and repairs changes?',
    })
  )?.seat;
}

export async function setKey({ projects, context, runs }: Workbench): Promise<void> {
  const run = runs.current?.view.next.includes('set_key') ? runs.current : null;
  const seats = seatsOf(await currentProfile(projects.environment())).filter(takesKey);
  if (seats.length === 0)
    throw new InputError('no_seat', 'No seat in your profile takes an API key. Set up seats first.');
  const refused = seats.filter((seat) => seat.name === run?.view.trouble?.seat);
  const names = (refused.length > 0 ? refused : seats).flatMap(storedNames);
  const name = names.length === 1 ? names[0] : await pickName(names, { placeHolder: 'Whose key?' });
  const key = name && (await askForKey(name, 'Leave it empty to forget the stored key.'));
  if (!name || key === undefined) return;
  await (key ? context.secrets.store(keyName(name), key) : context.secrets.delete(keyName(name)));
  const message = key ? `The key for ${name} is saved.` : `The key for ${name} is forgotten.`;
  if (key && run && refused.length > 0) await runs.act(run, { type: 'resume' });
  else if (runs.current?.view.next.includes('resume')) notify('info', message, ['Try Again', 'panda.resume']);
  else notify('info', message);
}

export async function openProfile({ projects }: Workbench): Promise<void> {
  const env = projects.environment();
  if (!existsSync(profilePath(env))) await saveProfile(env, { agents: [] });
  await vscode.window.showTextDocument(vscode.Uri.file(profilePath(env)));
}
