import type { Cache } from '../../engine/ports/journal';
import type { Seat } from '../../engine/ports/seat';
import { endpointOf, servesLocalModel } from '../endpoint';
import { readKey, type KeySources } from '../environment';
import type { SeatSettings } from '../settings';
import { seatBasics, unavailableSeat } from '../turn';
import { converse } from './conversation';
import { keyRemedy } from './failures';
import { recallRefused, rememberRefused } from './refused-features';
import { seatFetch } from './http';
import type { Connection, Wire } from './wire';

/** A model behind an HTTP API, which reads the workspace only through Panda's tools. */
export async function apiSeat(settings: SeatSettings, sources: KeySources & { cache: Cache }): Promise<Seat> {
  const connection = await connect(settings, sources);
  if (typeof connection === 'string') return unavailableSeat(settings, connection);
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
    converse: (request) => converse(server, request),
  };
}

/** A string says why there can be no connection. */
export async function connect(settings: SeatSettings, sources: KeySources): Promise<Connection | string> {
  const endpoint = endpointOf(settings);
  const key = await readKey(settings, endpoint.keyVariable, sources);
  if (key === null && endpoint.keyVariable && !endpoint.local) {
    return `Seat "${settings.name}" has no key. ${keyRemedy({ endpoint, key })}`;
  }
  if (key !== null && /[^ -~]/.test(key)) {
    return `The key of seat "${settings.name}" holds a line break or another stray character. ${keyRemedy({ endpoint, key })}`;
  }
  const anthropic = settings.backend === 'anthropic';
  const credentials = key
    ? { [anthropic ? 'x-api-key' : 'authorization']: anthropic ? key : `Bearer ${key}` }
    : {};
  const small = servesLocalModel(endpoint);
  const contextTokens = settings.context_tokens ?? (small ? 32_768 : anthropic ? 200_000 : 128_000);
  return {
    settings,
    endpoint,
    key,
    contextTokens,
    // A small model can repeat itself until the window is full.
    outputTokens: settings.max_output_tokens ?? (small ? Math.floor(contextTokens / 4) : undefined),
    fetch: seatFetch(endpoint, credentials, sources.env),
  };
}

async function wireFor(connection: Connection): Promise<Wire> {
  const { settings, endpoint } = connection;
  if (settings.backend === 'anthropic') return (await import('./anthropic')).anthropicWire(connection);
  if (endpoint.preset === 'ollama' && !settings.api) return (await import('./ollama')).ollamaWire(connection);
  return (await import('./openai')).openaiWire(connection);
}
