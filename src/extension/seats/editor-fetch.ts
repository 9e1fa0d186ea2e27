import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { Readable } from 'node:stream';

/**
 * VS Code applies its proxy and certificate settings to Node's `http` and `https`. It does so for the global fetch
 * too, but that one gives up after 300 s of silence, and a model can think for longer. No redirect is followed.
 */
export const editorFetch: typeof fetch = async (address, { method, headers, body, signal } = {}) => {
  const url = new URL(address);
  const request = (url.protocol === 'https:' ? https : http).request(url, {
    method,
    headers: Object.fromEntries(new Headers(headers)),
    ...(signal && { signal }),
  });
  // Once the answer has begun, its body reports a lost connection.
  request.on('error', () => undefined).end(body ?? undefined);
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  return new Response(Readable.toWeb(response) as ReadableStream, {
    status: response.statusCode,
    headers: Object.entries(response.headers).map(([name, value]) => [name, String(value)]),
  });
};
