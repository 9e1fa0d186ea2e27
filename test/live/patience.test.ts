import { setTimeout as pause } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { accepted, talkTo } from '../support/mock-seat';
import { chatReply, mockServer } from '../support/mock-server';

// The silence is real, because the limit under test is inside the HTTP client's own clock.
test("a server that is silent for longer than fetch's 300 s is still heard, before the headers or mid-body", async () => {
  const body = JSON.stringify(chatReply(accepted).body);
  const turns = [0, 20].map(async (sentAtOnce) => {
    const server = await mockServer((_request, response) => {
      response.setHeader('content-type', 'application/json');
      if (sentAtOnce > 0) response.write(body.slice(0, sentAtOnce));
      void pause(310_000).then(() => response.end(body.slice(sentAtOnce)));
    });
    const seat = { backend: 'openai', model: 'm', base_url: server.url };
    return (await talkTo(seat, { deadline: Date.now() + 600_000 }))();
  });
  expect(await Promise.all(turns)).toMatchObject([{ text: accepted }, { text: accepted }]);
});
