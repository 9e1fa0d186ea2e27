import { existsSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { broken, loop, repairing, rightAttempt } from '../support/loop';

describe('a preflight, with scripted seats', () => {
  it('runs no command, refuses a moved workspace, and approves the run that it checked', async () => {
    const run = loop(rightAttempt);
    run.write(broken);
    const marker = path.join(run.outside, 'ran').replaceAll('\\', '/');
    const touch = `node -e "require('fs').writeFileSync('${marker}', '')"`;
    const task = run.taskFile({
      ...repairing,
      build_commands: [touch],
      setup_commands: [touch],
      proof: { sandbox: 'off' },
    });
    const approved = [
      '--require-preflight',
      path.join(run.out, 'panda_preflight.v2.json'),
      '--output-dir',
      run.out,
    ];

    expect(await run.panda('preflight', ...task, '--output-dir', run.out)).toMatchObject({
      status: 'approvable',
      exit: 0,
    });
    expect(await run.panda('run', ...task)).toMatchObject({ status: 'awaiting_approval', exit: 3 });
    run.write({ 'extra.js': '1\n' });
    const refused = await run.panda('run', ...task, ...approved);
    expect(refused).toMatchObject({ exit: 2, codes: ['drift'] });
    expect(refused.error.message).toContain('extra.js');
    expect(existsSync(marker)).toBe(false);

    run.write({ 'extra.js': null });
    expect(await run.panda('run', ...task, ...approved)).toMatchObject({ status: 'ready', exit: 0 });
    expect(existsSync(marker)).toBe(true);
    expect(run.requests('a', 'preflight')).toHaveLength(1);
  });
});
