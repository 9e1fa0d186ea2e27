import { expect, test } from 'vitest';
import { discoverSeats, proposeProfile, withReviewers } from '../../../src/runtime/setup';
import { homeWithClients } from '../../support/mock-clients';
import { mockServer } from '../../support/mock-server';

const names = (seats: { name: string }[]) => seats.map(({ name }) => name);
const offers = (...models: string[]): any[] =>
  models.map((model) => ({ ready: true, settings: { name: model, backend: 'openai', model } }));

test('finds clients, keys and local servers, and proposes one seat of each family', async () => {
  const llama = await mockServer([
    { body: { data: [{ id: 'nomic-embed', owned_by: 'llamacpp' }, { id: 'qwen3' }] } },
  ]);
  const website = await mockServer([{ body: '<html></html>' }]);
  const env = {
    ...homeWithClients({
      claude: `say({ loggedIn: !env.ANTHROPIC_API_KEY, authMethod: 'claude.ai' })`,
      codex: `console.error('Not logged in'); process.exitCode = 1`,
      opencode: `console.log('opencode/free-model')`,
    }),
    ANTHROPIC_API_KEY: 'a',
    GROQ_API_KEY: 'g',
    PANDA_LOCAL_SERVERS: `${llama.origin},${website.url}`,
  };
  const found = await discoverSeats({ env });

  expect(found.filter(({ ready }) => ready).map(({ label }) => label)).toEqual([
    'Claude Code',
    'Anthropic API',
    'Groq API',
    'llama.cpp',
  ]);
  expect(found[1]?.detail).toContain('codex login');
  expect(proposeProfile(found)).toEqual({
    agents: [
      { name: 'claude', backend: 'claude' },
      {
        name: 'llamacpp',
        backend: 'openai',
        preset: 'llamacpp',
        model: 'qwen3',
        base_url: llama.url,
      },
    ],
    implementer: { name: 'claude', backend: 'claude' },
  });
  expect(
    [...llama.requests, ...website.requests].filter(({ body, headers }) => body ?? headers.authorization),
  ).toEqual([]);
});

test('with four families, the writer is not on the panel', () => {
  const { agents, implementer } = proposeProfile(offers('claude', 'gpt', 'gpt-mini', 'gemini', 'qwen'));
  expect([implementer?.name, names(agents)]).toEqual(['claude', ['gpt', 'gemini', 'qwen']]);
});

test('a proposal takes nothing away from the current profile', () => {
  const mine = { name: 'mine', backend: 'codex' as const, effort: 'high' as const };
  const current = { agents: [mine], implementer: mine, max_wall_seconds: 7200 };
  const proposed = proposeProfile(offers('gpt', 'claude'), current);
  expect(proposed).toEqual({ ...current, agents: [mine, expect.objectContaining({ name: 'claude' })] });
  expect(proposeProfile(offers('gpt', 'claude'), proposed)).toEqual(proposed);
});

test('chosen reviewers get names that no other seat has', () => {
  const seat = (model: string) => ({ name: 'codex', backend: 'codex' as const, model });
  expect(names(withReviewers({ agents: [], implementer: seat('a') }, [seat('b'), seat('a')]).agents)).toEqual(
    ['codex-2', 'codex'],
  );
});

test('a reviewer that is dropped loses its other jobs too', () => {
  const [old, chosen] = offers('old', 'chosen').map(({ settings }) => settings);
  expect(withReviewers({ agents: [old], implementer: old, falsifier: old }, [chosen])).toEqual({
    agents: [chosen],
    implementer: chosen,
  });
});
