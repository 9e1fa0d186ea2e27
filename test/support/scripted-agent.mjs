// A scripted ACP agent, not a model. Its argument says what it does; its reply's summary holds the answers that it got.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { Readable, Writable } from 'node:stream';
import { agent, ndJsonStream, RequestError } from '@agentclientprotocol/sdk';

const {
  asks = [],
  writes,
  ran,
  signedOut,
  crashes,
  hangs,
  stopReason = 'end_turn',
} = JSON.parse(process.argv[2]);
const options = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({
  kind,
  optionId: kind,
  name: kind,
}));
console.log('A warning among the messages');

agent()
  .onRequest('initialize', () => ({ protocolVersion: 1 }))
  .onRequest('session/new', () => {
    if (signedOut) throw RequestError.authRequired();
    return { sessionId: 's' };
  })
  .onRequest('session/prompt', async ({ params: { sessionId, prompt }, client }) => {
    if (crashes) process.stderr.write('Out of memory', () => process.exit(3));
    if (crashes || hangs) await new Promise(() => undefined);
    const copy = /The project is in (.+?)\. Give/.exec(prompt[0].text)?.[1] ?? '';
    const tell = (update) => client.notify('session/update', { sessionId, update });
    const answers = [];
    for (const [index, [kind, ...files]] of asks.entries()) {
      const locations = files.map((file) => ({ path: path.resolve(copy, file) }));
      const toolCall = { toolCallId: String(index), kind, locations };
      const { outcome } = await client.request('session/request_permission', {
        sessionId,
        toolCall,
        options,
      });
      answers.push(outcome.optionId);
    }
    if (writes) writeFileSync(path.resolve(copy, writes), 'written\n');
    if (ran)
      await tell({
        sessionUpdate: 'tool_call',
        toolCallId: 'r',
        kind: 'execute',
        title: ran,
        status: 'completed',
      });
    const reply = { findings: [], covered: ['file:a.js'], summary: answers.join(' '), verdict: 'accept' };
    await tell({
      sessionUpdate: 'agent_message_chunk',
      content: { type: 'text', text: JSON.stringify(reply) },
    });
    return { stopReason };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
