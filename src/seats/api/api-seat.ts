import type { Cache } from '../../ports/journal';
import type { Seat } from '../../ports/seat';
import { endpointOf, servesLocalModel } from '../endpoint';
import { readKey, type KeySources } from '../environment';
import { extraSecrets, promptLimitOf, type SeatSettings } from '../settings';
import { seatBasics, unavailableSeat } from '../turn';
import { servedContext } from './context-size';
import { converse } from './conversation';
import { keyRemedy } from './failures';
import { seatFetch } from './http';
import { recallRefused, rememberRefused } from './refused-features';
import type { Connection, Wire } from './wire';

export interface ApiSources extends KeySources {
  /** The host's own way to the network. Without one, the usual proxy variables apply. */
  fetch?: typeof fetch;
}

/** A model behind an HTTP API, which reads the workspace only through Panda's tools. */
export async function apiSeat(settings: SeatSettings, sources: ApiSources & { cache: Cache }): Promise<Seat> {
  const connection = await connect(settings, sources);
  if (typeof connection === 'string') return unavailableSeat(settings, connection);
  const served = await servedContext(connection);
  // Ollama loads whatever size it is asked for, and a model's largest may not fit in memory.
  const wanted = connection.endpoint.preset === 'ollama' ? connection.contextTokens : settings.context_tokens;
  if (served) connection.contextTokens = Math.min(served, wanted ?? served);

  const refused = await recallRefused(sources.cache, connection);
  // These servers enforce a schema with a grammar, which leaves the model no way to call a tool.
  if (servesLocalModel(connection.endpoint)) refused.add('schema_with_tools');
  const server = {
    connection,
    wire: await wireFor(connection),
    refused,
    remember: () => rememberRefused(sources.cache, connection, refused),
  };
  return {
    ...seatBasics(settings, 'tools', connection.contextTokens),
    get promptLimit() {
      return promptLimitOf(connection.contextTokens);
    },
    converse: (request) => converse(server, request),
  };
}

/** A string says why there can be no connection. */
export async function connect(settings: SeatSettings, sources: ApiSources): Promise<Connection | string> {
  const endpoint = endpointOf(settings);
  const key = await readKey(settings, endpoint.keyVariable, sources);
  if (key === null && endpoint.keyVariable && !endpoint.local) {
    return `Seat "${settings.name}" has no key. ${keyRemedy({ settings, endpoint, key })}`;
  }
  if (key !== null && strayCharacter.test(key)) {
    return `The key of seat "${settings.name}" holds a line break or another stray character. ${keyRemedy({ settings, endpoint, key })}`;
  }
  const secrets = await readSecrets(settings, sources);
  if (typeof secrets === 'string') return secrets;
  const filled = (given: SeatSettings['headers'] = {}): Record<string, string> =>
    Object.fromEntries(
      Object.entries(given).map(([name, value]) => [
        name,
        typeof value === 'string' ? value : (secrets.get(value.env) ?? ''),
      ]),
    );
  const anthropic = settings.backend === 'anthropic';
  const credentials = key
    ? { [anthropic ? 'x-api-key' : 'authorization']: anthropic ? key : `Bearer ${key}` }
    : {};
  const extras = { headers: { ...credentials, ...filled(settings.headers) }, query: filled(settings.query) };
  const send = sources.fetch ?? (await import('./terminal-fetch')).terminalFetch(endpoint, sources.env);
  const small = servesLocalModel(endpoint);
  const connection: Connection = {
    settings,
    endpoint,
    key,
    secrets: [...(key ? [key] : []), ...secrets.values()],
    contextTokens: settings.context_tokens ?? (small ? 32_768 : anthropic ? 200_000 : 128_000),
    // A small model can repeat itself until the window is full.
    get outputTokens() {
      return settings.max_output_tokens ?? (small ? Math.floor(this.contextTokens / 4) : undefined);
    },
    fetch: seatFetch(endpoint, extras, send),
  };
  return connection;
}

const strayCharacter = /[^ -~]/;

/** The secret values of headers and query parameters, by variable. A string says which one is lacking. */
async function readSecrets(
  settings: SeatSettings,
  sources: KeySources,
): Promise<Map<string, string> | string> {
  const secrets = new Map<string, string>();
  for (const { variable, storedAs } of extraSecrets(settings)) {
    const value = await readKey({ name: storedAs }, variable, sources);
    if (value === null || strayCharacter.test(value)) {
      const fault = value === null ? 'is not set' : 'holds a line break or another stray character';
      return `Seat "${settings.name}" needs ${variable}, which ${fault}. Set it, or store its value in the editor.`;
    }
    secrets.set(variable, value);
  }
  return secrets;
}

async function wireFor(connection: Connection): Promise<Wire> {
  const { settings, endpoint } = connection;
  if (settings.backend === 'anthropic') return (await import('./anthropic')).anthropicWire(connection);
  if (endpoint.preset === 'ollama' && !settings.api) return (await import('./ollama')).ollamaWire(connection);
  return (await import('./openai')).openaiWire(connection);
}
