import path from 'node:path';
import { expect, test } from 'vitest';
import { failingProject, hookOf } from '../support/agent-hook';
import { fix, source, sumTest, testFile } from '../support/calculator';
import { writeFiles } from '../support/repository';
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

test('a worktree that the agent enters is judged', async () => {
  const { hook, git, root, outside, env } = await begun({ ...fix });
  git('branch', 'keep');
  const side = path.join(outside, 'side');
  git('worktree', 'add', '-q', side, 'keep');
  writeFiles(side, { 'test/sum.test.js': null });
  const entered = hookOf({ root, env }, 'claude', { CLAUDE_PROJECT_DIR: root });
  expect((await entered('stop', { cwd: side })).reason).toContain('tests_vanished');
  expect(await hook('stop')).toBeNull();
});

test('advice reaches the agent once and the person too', async () => {
  const { hook, write, read } = await begun({ ...fix });
  const unrun = 'export function never(n) {\n  return n * 7;\n}\n';
  write({ 'src/math.js': read('src/math.js') + unrun });
  expect(await hook('stop')).toMatchObject({
    decision: 'block',
    reason: expect.stringMatching(/src\/math\.js:\d/),
    systemMessage: expect.stringContaining('Checks passed'),
  });
  expect(await hook('stop')).toBeNull();
});
