import path from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { InputError } from '../core/errors';
import { count } from '../core/wording';
import { findExecutable, homeFolder } from '../system/executables';
import { agentPresets, agentSchema, type AgentName } from './acp/agents';
import type { ApiSources } from './api/api-seat';
import { catalogueOf } from './api/models';
import { launcherFor, signedOut } from './cli/cli-seat';
import { userSettings } from './cli/client';
import { readKey, type KeySources } from './environment';
import { anthropicPreset, presetSchema, presets, type PresetName } from './presets';
import { seatSettingsSchema, type SeatSettings } from './settings';

/** A seat that the user could choose. */
export interface Offer {
  label: string;
  /** What was found, or what to do to make it ready. */
  detail: string;
  ready: boolean;
  /** Panda cannot tell whether it is signed in, so it is never proposed unasked. */
  untried?: boolean;
  /** Set for a provider that needs only a key, which an editor can ask for and store under the seat's name. */
  keyVariable?: string;
  /** Lacks its `model` where only the user can choose one. */
  settings: SeatSettings;
  /** The models that are known without asking a provider. */
  models: string[];
}

/** Looks at programs, variables and this machine's own servers. Nothing is sent to a provider. */
export async function findOffers(sources: ApiSources, signal: AbortSignal): Promise<Offer[]> {
  const offers = await Promise.all([
    clientOffer('claude', 'Claude Code', ['ANTHROPIC_API_KEY'], sources, signal),
    clientOffer('codex', 'Codex', ['CODEX_API_KEY', 'OPENAI_API_KEY'], sources, signal),
    opencodeOffer(sources, signal),
    ...hostedPresets().map((offer) => keyOffer(offer, sources)),
    ...localServers(sources.env).map((address) => serverOffer(address, sources, signal)),
    // OpenCode has a backend of its own, which confines it better.
    ...agentSchema.exclude(['opencode']).options.map((agent) => agentOffer(agent, sources)),
  ]);
  const seen = new Map<string, number>();
  return offers.flatMap((offer) => {
    if (!offer) return [];
    const { name } = offer.settings;
    const nth = (seen.get(name) ?? 0) + 1;
    seen.set(name, nth);
    return nth === 1 ? offer : { ...offer, settings: { ...offer.settings, name: `${name}-${nth}` } };
  });
}

interface HostedPreset {
  label: string;
  keyVariable: string;
  settings: SeatSettings;
}

/** The providers that need only a key. */
function hostedPresets(): HostedPreset[] {
  const compatible = presetSchema.options.map((preset) => ({
    ...presets[preset],
    settings: { name: preset, backend: 'openai' as const, preset },
  }));
  const all = [
    { ...anthropicPreset, settings: { name: 'anthropic', backend: 'anthropic' as const } },
    ...compatible,
  ];
  return all.flatMap(({ label, keyVariable, model, settings }) =>
    keyVariable ? { label, keyVariable, settings: { ...settings, ...(model && { model }) } } : [],
  );
}

async function keyOffer({ label, keyVariable, settings }: HostedPreset, sources: KeySources): Promise<Offer> {
  const ready = (await readKey(settings, keyVariable, sources)) !== null;
  const detail = ready ? 'Has a key; billed per token.' : `Set ${keyVariable}.`;
  return { label: `${label} API`, detail, ready, keyVariable, settings, models: [] };
}

async function clientOffer(
  backend: 'claude' | 'codex',
  label: string,
  keyVariables: string[],
  sources: KeySources,
  signal: AbortSignal,
): Promise<Offer> {
  const settings = { name: backend, backend };
  const offer = { label, settings, models: [] };
  const launcher = await launcherFor(settings, backend, sources);
  if (typeof launcher === 'string') return { ...offer, ready: false, detail: 'Not installed.' };
  const login = await launcher.login(signal);
  const key = keyVariables.find((name) => sources.env[name]);
  if (login === 'signed_out' && key) {
    const detail = `Not signed in; would be billed per token with ${key}.`;
    return { ...offer, ready: true, detail, settings: { ...settings, billing: 'api_key' } };
  }
  const details = {
    subscription: 'Signed in with a subscription.',
    api_key: 'Set up with an API key or another provider.',
    signed_out: signedOut(launcher.client),
    unknown: `Installed, but it did not say whether it is signed in. Try "${backend} --version".`,
  };
  return { ...offer, ready: login === 'subscription' || login === 'api_key', detail: details[login] };
}

async function opencodeOffer(sources: KeySources, signal: AbortSignal): Promise<Offer> {
  const settings = { name: 'opencode', backend: 'opencode' as const };
  const offer = { label: 'OpenCode', settings, models: [], ready: false };
  const launcher = await launcherFor(settings, 'opencode', sources);
  if (typeof launcher === 'string') return { ...offer, detail: 'Not installed.' };
  const listed = (await launcher.status(signal))?.stdout.split(/\s+/) ?? [];
  const model = await opencodeModel(sources.env);
  // Its own free models are listed with no login, and nobody chose to send code to those.
  const models = listed.filter((id) => id === model || (id.includes('/') && !id.startsWith('opencode/')));
  if (models.length === 0) return { ...offer, detail: signedOut(launcher.client) };
  return {
    ...offer,
    ready: true,
    detail: `Signed in, with ${count(models.length, 'model')}.`,
    models,
    settings: model && models.includes(model) ? { ...settings, model } : settings,
  };
}

async function agentOffer(agent: AgentName, { env }: KeySources): Promise<Offer | null> {
  const { label, program } = agentPresets[agent];
  if (!(await findExecutable(program, env)).path) return null;
  const detail = 'Installed. "panda doctor" tells whether it is signed in.';
  const settings = { name: `${agent}-agent`, backend: 'acp' as const, agent };
  return { label, detail, ready: true, untried: true, models: [], settings };
}

async function opencodeModel(env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const folder = path.join(env.XDG_CONFIG_HOME ?? path.join(homeFolder(env), '.config'), 'opencode');
  const schema = z.object({ model: z.string().optional() });
  const configs = await Promise.all(
    ['opencode.jsonc', 'opencode.json'].map((name) => userSettings(path.join(folder, name), parse, schema)),
  );
  return configs.find(({ model }) => model)?.model;
}

/** PANDA_LOCAL_SERVERS lists addresses to look at in place of the usual ones, or says `none`. */
function localServers({ PANDA_LOCAL_SERVERS: given }: NodeJS.ProcessEnv): string[] {
  if (given !== undefined)
    return given.split(/[\s,]+/).filter((address) => address !== '' && address !== 'none');
  return Object.values(presets).flatMap(({ baseUrl, keyVariable }) => (keyVariable ? [] : baseUrl));
}

const presetByOwner: Partial<Record<string, PresetName>> = {
  llamacpp: 'llamacpp',
  library: 'ollama',
  organization_owner: 'lmstudio',
};

async function serverOffer(
  address: string,
  { env, fetch }: ApiSources,
  signal: AbortSignal,
): Promise<Offer | null> {
  const probe = seatSettingsSchema.safeParse({
    name: 'local',
    backend: 'openai',
    model: '-',
    base_url: address,
  }).data;
  if (!probe) {
    const message = 'A server must be given as a plain, full address, such as http://127.0.0.1:8080/v1.';
    throw new InputError('bad_usage', message);
  }
  const base_url = new URL(address).pathname === '/' ? new URL('/v1', address).href : address;
  const catalogue = await catalogueOf({ ...probe, base_url }, { env, fetch }, signal);
  if (!catalogue) return null;
  const { models, owner } = catalogue;
  const usual = presetSchema.options.find(
    (name) => name !== 'llamacpp' && presets[name].baseUrl === base_url,
  );
  const preset = usual ?? presetByOwner[owner ?? ''];
  const model = models.find((id) => /cod/i.test(id)) ?? models[0];
  return {
    label: preset ? presets[preset].label : 'Local server',
    detail: `Running at ${new URL(address).host}, with ${count(models.length, 'model')}.`,
    ready: model !== undefined,
    models,
    settings: {
      name: preset ?? 'local',
      backend: 'openai',
      ...(preset && { preset }),
      ...(model && { model }),
      base_url,
    },
  };
}
