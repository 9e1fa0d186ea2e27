import { expect, it } from 'vitest';
import { scenario } from '../support/scenario';

const project = (name: string) => ({
  [`${name}/package.json`]: JSON.stringify({ name, scripts: { test: 'node --test' } }),
  [`${name}/abs.js`]: 'module.exports = (n) => n;\n',
  [`${name}/abs.test.js`]:
    "require('node:test')('two', () => require('assert').equal(require('./abs')(2), 2));\n",
});

it('says which projects it tested, and passes no later edit to another', async () => {
  const repo = scenario({ ...project('back'), ...project('front') });
  repo.write({ 'back/abs.js': 'module.exports = Math.abs;\n' });
  const first = await repo.panda('check', '--no-review');
  expect(first.status).toBe('checks_passed');
  expect(first.notes).toContain(
    'Projects tested: back. Left out, since the change does not concern them: front.',
  );

  repo.write({ 'front/abs.js': 'module.exports = () => 0;\n' });
  const resumed = await repo.panda('resume', '--allow-weak-evidence');
  expect(resumed.codes).toEqual(['weak_evidence']);
  expect(resumed.reasons[0].message).toContain('front, whose tests this run leaves out');
});
