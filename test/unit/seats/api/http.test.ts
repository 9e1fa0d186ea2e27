import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { retryAfterMs } from '../../../../src/seats/api/http';
import { terminalFetch } from '../../../../src/seats/api/terminal-fetch';
import { endpointOf } from '../../../../src/seats/endpoint';
import { mockServer } from '../../../support/mock-server';

test("the user's proxy is used for a remote server, and not for a local one", async () => {
  const server = await mockServer([{ body: 'answer' }]);
  let tunnels = 0;
  const proxy = createServer().on('connect', (_request, socket) => {
    tunnels += 1;
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(Number(new URL(server.url).port), '127.0.0.1')).pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const env = { HTTP_PROXY: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}` };
  const endpoint = endpointOf({ backend: 'openai', base_url: server.url });
  const ask = async (local: boolean) => [
    await (await terminalFetch({ ...endpoint, local }, env)(server.url)).text(),
    tunnels,
  ];

  expect(await ask(true)).toEqual(['answer', 0]);
  expect(await ask(false)).toEqual(['answer', 1]);
});

test.each([
  [{ 'retry-after-ms': '250', 'retry-after': '1' }, 250],
  [{ 'retry-after': new Date(0).toUTCString() }, 0],
  [{ 'retry-after': 'soon' }, undefined],
])('%j means a wait of %s ms', (headers, wait) => {
  expect(retryAfterMs(new Headers(headers))).toBe(wait);
});
