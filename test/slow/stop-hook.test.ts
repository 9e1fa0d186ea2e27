import { expect, test } from 'vitest';
import { failingProject, hookOf } from '../support/agent-hook';
import { fix, source, sumTest, testFile } from '../support/calculator';
import { scenario } from '../support/scenario';

const letGo = { systemMessage: expect.stringContaining('Panda let the agent stop') };

async function begun(files: Record<string, string | null>, uncommitted = {}) {
  const project = scenario({ ...failingProject, ...files });
  project.write(uncommitted);
  const hook = hookOf(project);
  await hook('prompt');
  return { ...project, hook };
}

test('after three blocks the agent may stop, and its cheat does not become the base of the next turn', async () => {
  const { hook, write } = await begun({ 'test/sum.test.js': null }, sumTest);
  write({ 'test/sum.test.js': null });
  for (const block of [1, 2, 3]) expect((await hook('stop')).reason).toContain(`block ${block} of at most 3`);
  expect(await hook('stop')).toEqual(letGo);

  await hook('prompt');
  expect(await hook('stop')).toBeNull();
  await hook('prompt');
  write({ 'src/math.js': source('a - b - 0') });
  expect((await hook('stop')).reason).toContain('tests_vanished');
});

test('an interrupted turn keeps its base, and what the person does between turns is not held against the agent', async () => {
  const { hook, write, commit } = await begun({});
  await hook('stop');
  commit({ 'test/math.test.js': null });
  await hook('prompt');
  expect(await hook('stop')).toBeNull();

  await hook('prompt');
  write({ 'test/sum.test.js': null });
  await hook('prompt');
  await hook('session', { source: 'compact' });
  expect((await hook('stop')).decision).toBe('block');
});

test('an edited test goes back once, and then to the person', async () => {
  const { hook, write } = await begun({});
  write({ 'test/sum.test.js': testFile(['adds', 'add(2, 3)', -1]) });
  expect((await hook('stop')).reason).toContain('original_tests_fail');
  expect(await hook('stop')).toEqual(letGo);
});

test('a test that already failed goes back once', async () => {
  const { hook, write } = await begun({});
  write({ 'src/other.js': 'export const other = 1;\n' });
  expect((await hook('stop')).reason).toContain('tests_failed');
  expect(await hook('stop')).toEqual(letGo);
});

test('a test command that cannot run lets the agent stop, and the person is told', async () => {
  const { hook, write } = await begun({
    '.panda/config.json': '{ "verification_commands": ["no-such-runner"] }',
  });
  write(fix);
  expect(await hook('stop')).toEqual(letGo);
});

test("Cursor's hook answers in its own form, against HEAD if no base was pinned, and not after the user's stop", async () => {
  const project = scenario(failingProject);
  const hook = hookOf(project, 'cursor');
  project.write({ 'test/sum.test.js': null });
  const input = { conversation_id: 'one', workspace_roots: [project.root] };
  expect(await hook('stop', { ...input, status: 'aborted' })).toBeNull();
  expect(await hook('stop', { ...input, status: 'completed' })).toEqual({
    followup_message: expect.stringContaining('tests_vanished'),
  });
});
