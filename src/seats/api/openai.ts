import OpenAI from 'openai';
import { chatWire } from './chat';
import { clientOptions } from './http';
import { responsesWire } from './responses';
import type { Connection, Wire } from './wire';

export function openaiWire(connection: Connection): Wire {
  const { settings, endpoint, fetch } = connection;
  const client = new OpenAI({ ...clientOptions, baseURL: endpoint.baseUrl, adminAPIKey: null, fetch });
  const api = settings.api ?? (endpoint.official && endpoint.preset === 'openai' ? 'responses' : 'chat');
  return api === 'responses' ? responsesWire(client, connection) : chatWire(client, connection);
}
