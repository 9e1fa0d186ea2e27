import { expect, test } from 'vitest';
import { replySchema, talkTo } from '../../support/mock-seat';
import { temporaryFolder, writeFiles } from '../../support/repository';

const program = (script: string) => ({ backend: 'command', command: ['node', '-e', script] });

test("gets the request on stdin, in its folder, with its own key and no other seat's", async () => {
  const folder = temporaryFolder();
  const script = `console.log(JSON.stringify({ request: JSON.parse(fs.readFileSync(0)), cwd: process.cwd(), env: process.env }))`;
  const env = {
    ...process.env,
    MINE: 'm',
    THEIRS: 't',
    OPENAI_API_KEY: 'o',
    GIT_INDEX_FILE: '/repo/.git/index',
  };
  const next = await talkTo(
    { ...program(script), api_key_env: 'MINE' },
    { folder },
    { env, keyVariables: ['MINE', 'THEIRS'] },
  );
  const seen = JSON.parse((await next()).text);

  expect(seen).toMatchObject({
    request: {
      role: 'review',
      prompt: expect.stringContaining('Review'),
      schema: replySchema,
      evidence: ['file:a.ts'],
    },
    cwd: folder,
    env: { MINE: 'm', PANDA_SEAT: '1' },
  });
  expect(['THEIRS', 'OPENAI_API_KEY', 'GIT_INDEX_FILE'].filter((name) => name in seen.env)).toEqual([]);
});

test('a script beside the profile wins over one that the change supplies', async () => {
  const [profileFolder, folder] = [temporaryFolder(), temporaryFolder()];
  writeFiles(profileFolder, { 'seat.mjs': 'process.stdout.write("mine")' });
  writeFiles(folder, { 'seat.mjs': 'process.stdout.write("planted")' });
  const next = await talkTo(
    { backend: 'command', command: ['node', 'seat.mjs'] },
    { folder },
    { profileFolder },
  );
  expect((await next()).text).toBe('mine');
});

test.each([
  ['console.log("{}"); console.error("No model"); process.exitCode = 2', 'fatal', /code 2: No model/],
  ['0', 'unusable', /empty/],
  ['console.log("x".repeat(9e6))', 'unusable', /too much/],
])('%s fails, even with a long prompt left unread', async (script, kind, message) => {
  const turn = await (await talkTo(program(script), { prompt: 'x'.repeat(1e6) }))();
  expect(turn.failure).toEqual({ kind, message: expect.stringMatching(message) });
});
