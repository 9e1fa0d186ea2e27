import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { chatReply } from '../support/mock-server';
import { repository } from '../support/repository';
import type { Editor } from './pages/editor';
import { price, shop } from './support/shop';
import { useWindow } from './support/suite';
import { useProfile } from './support/window';

// The proxy answers for a host that does not exist, so a request that goes round it fails.
const requests: { url?: string; key: unknown; prompt: string }[] = [];
let limited = false;
const proxy = createServer(async (request, response) => {
  if (!request.url?.includes('models.invalid')) return void response.writeHead(403).end();
  const { messages } = (await json(request)) as any;
  requests.push({ url: request.url, key: request.headers['api-key'], prompt: messages[0].content });
  const review = { findings: [], covered: ['file:src/price.js'], summary: 'Scripted.', verdict: 'accept' };
  const body = limited ? { error: { message: 'Slow down' } } : chatReply(JSON.stringify(review)).body;
  response.writeHead(limited ? 429 : 200, { 'content-type': 'application/json', 'retry-after': '3' });
  response.end(JSON.stringify(body));
});
const repo = shop();
let editor: Editor;

beforeAll(async () => {
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const gateway = {
    name: 'gateway',
    backend: 'openai',
    model: 'm',
    scripted: true,
    base_url: 'http://models.invalid/v1',
    headers: { 'api-key': { env: 'GATEWAY_KEY' } },
  };
  useProfile({ agents: [gateway] });
  editor = await useWindow(repo.root, {
    'http.proxy': `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
  });
});
afterAll(() => void proxy.close().closeAllConnections());

test("a seat is tested through the editor's proxy, with a header from secret storage", async () => {
  await editor.command('Panda: Test Seats');
  await editor.notification('needs GATEWAY_KEY').waitFor();
  await editor.command('Panda: Set API Key');
  await editor.pick('GATEWAY_KEY');
  await editor.answer('secret storage', 'made-up-value');
  await editor.notification('is saved').waitFor();

  await editor.command('Panda: Test Seats');
  await editor.notification('answering-model answered').waitFor();
  await editor.screenshot('seat test');
  expect(requests).toMatchObject([
    { url: 'http://models.invalid/v1/chat/completions', key: 'made-up-value' },
  ]);
});

test('a review says that it waits for a rate limit, and goes on', async () => {
  repo.write({ 'src/price.js': price.replace('cents}', 'cents.toFixed()}') });
  limited = true;
  await editor.command('Panda: Review Changes');
  await editor.pick('What it is meant to do');
  await editor.answer('meant to do?', 'Show whole cents');
  await editor.choice('What it is meant to do').getByText('Show whole cents').waitFor();
  await editor.screenshot('review picker');
  await editor.pick('Uncommitted changes');
  await editor.decide('Allow');
  await editor.run.body.getByText('Waiting 3 s for gateway: HTTP 429: Slow down').first().waitFor();
  await editor.screenshot('waiting for a rate limit');
  limited = false;
  await editor.reaches('Reviewed');
  expect(requests.at(-1)?.prompt).toContain('Objective: Show whole cents');
});

test('a pull request is reviewed without being checked out', async () => {
  const host = repository({ 'src/price.js': price });
  const base = host.git('rev-parse', 'HEAD');
  const head = host.commit({ 'src/price.js': `${price}export const proposed = 1;\n` });
  host.git('update-ref', 'refs/pull/7/head', head);
  host.git(
    'update-ref',
    'refs/pull/7/merge',
    host.git('commit-tree', '-p', base, '-p', head, '-m', 'Merge', 'HEAD^{tree}'),
  );
  repo.git('remote', 'add', 'origin', host.root);

  await editor.command('Panda: Review Changes');
  await editor.pick('A pull request');
  await editor.answer('number', '7');
  await editor.run.body.getByText('pull request 7').first().waitFor();
  await editor.reaches('Reviewed');
  await editor.screenshot('pull request');
  expect(requests.at(-1)?.prompt).toContain('+export const proposed = 1;');
  expect(repo.read('src/price.js')).not.toContain('proposed');
});
