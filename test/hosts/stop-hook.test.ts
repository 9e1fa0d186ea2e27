import { expect, test } from 'vitest';
import { failingProject, hookOf } from '../support/agent-hook';
import { source, sumTest } from '../support/calculator';
import { scenario } from '../support/scenario';

test('the hook is silent on no change and in a seat, blocks a committed test deletion, and allows the fix', async () => {
  const project = scenario(failingProject);
  const hook = hookOf(project);
  expect(await hook('prompt')).toBeNull();
  expect(await hook('stop')).toBeNull();

  project.commit({ 'test/sum.test.js': null });
  expect(await hookOf(project, 'claude', { PANDA_SEAT: '1' })('stop')).toBeNull();
  expect(await hook('stop')).toEqual({
    decision: 'block',
    reason: expect.stringMatching(/tests_vanished: .*adds/),
  });

  project.write({ ...sumTest, 'src/math.js': source('a + b') });
  expect(await hook('stop')).toEqual({ systemMessage: expect.stringContaining('Checks passed') });
});
