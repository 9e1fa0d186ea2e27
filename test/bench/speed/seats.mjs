// Scripted seats behind a loopback server that speaks Chat Completions. A model's name is its delay in milliseconds.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { source, testOf } from './repository.mjs';

function replyTo(prompt, schema, value) {
  if (schema.includes('"edits"')) {
    const edits = [
      { path: 'src/answer.js', content: source(value) },
      { path: 'test/more.test.js', content: testOf(value) },
    ];
    return { summary: 'Raised it.', edits };
  }
  if (schema.includes('"anchors"')) {
    const anchor = {
      path: 'src/answer.js',
      line_start: 1,
      line_end: 1,
      quote: 'export const answer',
      why: 'The answer.',
    };
    return { kind: 'fix', acceptance_criteria: ['The answer is larger.'], anchors: [anchor] };
  }
  const covered = JSON.parse(/Evidence ids for "covered": (.*)/.exec(prompt)[1]);
  return { verdict: 'accept', summary: 'Read it.', covered, findings: [] };
}

export async function startSeats() {
  const seats = { value: 2, largestPrompt: 0 };
  const server = createServer(async (request, response) => {
    const { model, messages, response_format } = JSON.parse(await text(request));
    const prompt = messages.map(({ content }) => content).join('\n');
    seats.largestPrompt = Math.max(seats.largestPrompt, prompt.length);
    await sleep(Number(model));
    const content = JSON.stringify(replyTo(prompt, JSON.stringify(response_format), seats.value));
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ model, choices: [{ message: { content }, finish_reason: 'stop' }] }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const base_url = `http://127.0.0.1:${server.address().port}/v1`;
  return Object.assign(seats, {
    api: (name, delay = 0) => ({ name, backend: 'openai', model: String(delay), base_url, scripted: true }),
    close: () => server.close(),
  });
}

const accepts = `const { evidence } = JSON.parse(require('fs').readFileSync(0, 'utf8'));
console.log(JSON.stringify({ verdict: 'accept', summary: 'Read it.', covered: evidence, findings: [] }));`;

/** A reviewer that is a program, and so needs a scratch copy of its own. */
export const program = (name) => ({
  name,
  backend: 'command',
  command: ['node', '-e', accepts],
  scripted: true,
});
