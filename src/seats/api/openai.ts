import OpenAI from 'openai';
import { chatWire } from './chat';
import { clientOptions } from './http';
import { responsesWire } from './responses';
import type { Connection, Wire } from './wire';

export function openaiWire(connection: Connection): Wire {
  const { settings, endpoint, fetch } = connection;
  const client = new OpenAI({ ...clientOptions, baseURL: endpoint.baseUrl, adminAPIKey: null, fetch });
  const api = settings.api ?? (endpoint.official && endpoint.preset === 'openai' ? 'responses' : 'chat');
  const [chat, responses] = [chatWire(client, connection), responsesWire(client, connection)];
  if (settings.api ?? api === 'responses') return api === 'responses' ? responses : chat;
  // Newer OpenAI models think and call tools together only on Responses, which Azure and many gateways also serve.
  return (turn) => {
    const moves = turn.request.tools.length > 0 && !turn.uses('tools_with_effort') && turn.uses('responses');
    return (moves ? responses : chat)(turn);
  };
}
