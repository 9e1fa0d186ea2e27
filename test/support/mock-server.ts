import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  body: any;
}

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  /** An object is sent as JSON. */
  body: object | string;
}

/** Returning nothing leaves the response to the handler. */
type Handler = (request: Received, response: ServerResponse) => Answer | void;

/** A real HTTP server on a free loopback port, for one test. A list is answered in order, and its last repeats. */
export async function mockServer(script: Handler | Answer[]) {
  const requests: Received[] = [];
  const server = createServer({ requestTimeout: 0 }, async (request, response) => {
    const received = {
      path: request.url ?? '',
      headers: request.headers,
      body: JSON.parse((await text(request)) || 'null'),
    };
    // A list scripts the model's replies, which a question about the server's context must not use up.
    if (Array.isArray(script) && /^\/(props|api\/show|api\/v1\/models)$/.test(received.path)) {
      return void response.writeHead(404).end();
    }
    requests.push(received);
    const answer = Array.isArray(script)
      ? script[Math.min(requests.length, script.length) - 1]
      : script(received, response);
    if (!answer) return;
    const { status = 200, headers, body } = answer;
    response.writeHead(status, {
      'content-type': typeof body === 'string' ? 'text/html' : 'application/json',
      ...headers,
    });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () =>
    new Promise<void>((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  onTestFinished(close);
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, url: `${origin}/v1`, requests, close };
}

/** A Chat Completions reply. */
export function chatReply(message: string | object, finish_reason = 'stop', usage: object = {}): Answer {
  return {
    body: {
      model: 'answering-model',
      choices: [{ message: typeof message === 'string' ? { content: message } : message, finish_reason }],
      usage: { prompt_tokens: 100, completion_tokens: 10, ...usage },
    },
  };
}

export const httpError = (status: number, message: string, headers?: Answer['headers']): Answer => ({
  status,
  headers,
  body: { error: { message } },
});
