import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { keyVariables, loadProfile, profilePath, saveProfile } from '../../../src/runtime/profile';
import { temporaryFolder, writeFiles } from '../../support/repository';

const codex = { name: 'codex', backend: 'codex' as const };
const api = { name: 'api', backend: 'openai' as const, model: 'm' };

function homeWith(content: string | object) {
  const env = { HOME: temporaryFolder('home') };
  const text =
    typeof content === 'string' ? content : JSON.stringify({ schema_version: 1, profile: content });
  writeFiles(env.HOME, { '.config/panda/preferences.json': text });
  return env;
}

test('no file at the usual place is an empty profile, but a named file must exist', async () => {
  const HOME = temporaryFolder('home');
  expect(await loadProfile({ HOME })).toEqual({ agents: [] });
  expect(profilePath({ HOME, XDG_CONFIG_HOME: HOME })).toBe(path.join(HOME, 'panda', 'preferences.json'));
  await expect(loadProfile({ PANDA_PREFERENCES_FILE: path.join(HOME, 'gone.json') })).rejects.toThrow(
    /gone.json.*panda setup/,
  );
});

const key = ['gsk', 'Ab1'.repeat(12)].join('_');

test.each([
  [{ api_key: key }, /api_key" is refused.*api_key_env/],
  [{ api_key_env: key }, /must be the name of a variable/],
  [{ base_url: `https://user:${key}@example.com/v1` }, /cannot hold a password/],
  [{ base_url: 'localhost:8080' }, /must be a full address/],
  [{ backend: 'codex', base_url: 'http://127.0.0.1:1/v1' }, /base_url" means nothing to the codex backend/],
  [{ backend: 'opencode', model: undefined }, /model" is missing/],
  [{ backend: 'command' }, /command" is missing/],
  [{ efort: 'low' }, /effort/],
  [{ name: 'codex' }, /its own name/],
])('bad seat %#: the message gives the remedy and never a key', async (settings, remedy) => {
  const error = await loadProfile(homeWith({ agents: [codex, { ...api, ...settings }] })).catch(
    (thrown) => thrown,
  );
  expect(error).toMatchObject({ name: 'InputError', message: expect.stringMatching(remedy) });
  expect(error.message).not.toContain(key);
});

test('one seat may review and write, but two different seats cannot share a name', async () => {
  expect((await loadProfile(homeWith({ agents: [codex], implementer: codex }))).implementer).toEqual(codex);
  await expect(
    loadProfile(homeWith({ agents: [codex], implementer: { ...codex, model: 'm' } })),
  ).rejects.toThrow('its own name');
});

test('saving keeps comments and what did not change', async () => {
  const env = homeWith(`// Mine
{ "$schema": "x", "schema_version": 1, "profile": {
  "agents": [ { "name": "codex", /* cheap */ "backend": "codex" } ],
  "researcher": { "name": "r", "backend": "claude" },
  "max_wall_seconds": 7200, // slow suite
} }`);
  const profile = { agents: [{ ...codex, model: 'm' }, api], implementer: api, max_wall_seconds: 7200 };
  await saveProfile(env, profile);
  expect(await loadProfile(env)).toEqual(profile);
  expect(readFileSync(profilePath(env), 'utf8')).toMatch(/Mine.*\$schema.*cheap.*slow suite/s);

  await saveProfile(env, { agents: [api] });
  expect(await loadProfile(env)).toEqual({ agents: [api] });
});

test('saving creates the file, and never overwrites one that does not parse', async () => {
  const fresh = { HOME: temporaryFolder('home') };
  await saveProfile(fresh, { agents: [codex] });
  expect(await loadProfile(fresh)).toEqual({ agents: [codex] });

  const broken = homeWith('{ "profile": ');
  await expect(saveProfile(broken, { agents: [codex] })).rejects.toThrow(/line 1/);
  expect(readFileSync(profilePath(broken), 'utf8')).toBe('{ "profile": ');
});

test("key variables cover every job's seat and the well-known ones", () => {
  const names = keyVariables({ agents: [], falsifier: { ...api, api_key_env: 'MY_KEY' } });
  expect(names).toEqual(expect.arrayContaining(['MY_KEY', 'OPENAI_API_KEY', 'ANTHROPIC_AUTH_TOKEN']));
});
