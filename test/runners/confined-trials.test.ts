import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { calculator, fix, research, writes } from '../support/calculator';
import { mockServer } from '../support/mock-server';
import { scenario } from '../support/scenario';

const implementing = { implement: { enabled: true }, verification_commands: ['node --test'] };

it("keeps a candidate's test from the workspace, the home folder and a server outside", async () => {
  const server = await mockServer([{ body: {} }]);
  const run = scenario(calculator, { writer: {}, a: {} });
  const targets = [path.join(run.root, 'planted'), path.join(process.env.HOME, 'planted')];
  const reaching = `${fix['test/sum.test.js']}
import { writeFile } from 'node:fs/promises';
await Promise.allSettled([...${JSON.stringify(targets)}.map((file) => writeFile(file, '')), fetch('${server.origin}')]);
`;
  run.script('writer', { research, implement: writes({ ...fix, 'test/sum.test.js': reaching }) });

  // The reviewer fails, so the change is tried but never applied and run in the workspace.
  run.script('a', { review: { exit: 1 } });
  const result = await run.panda('run', '--task-file', run.task(implementing), '--yes');
  expect(result).toMatchObject({
    codes: ['review_incomplete'],
    checks: [{ passed: 3 }],
    preview: { sandbox: { on: true } },
  });
  expect([targets.filter(existsSync), server.requests]).toEqual([[], []]);
});

it('reports a suite that fails only under confinement, repairs nothing, and passes once its port is allowed', async () => {
  const server = await mockServer([{ body: {} }]);
  const database = `import test from 'node:test';\ntest('reaches the database', () => fetch('${server.origin}').then((reply) => reply.text()));\n`;
  const run = scenario(
    { ...calculator, 'test/database.test.js': database },
    { writer: { research, implement: writes(fix) }, a: {} },
  );

  const confined = await run.panda('run', '--task-file', run.task(implementing), '--yes');
  expect(confined).toMatchObject({
    status: 'escalate',
    reasons: [{ code: 'check_error', message: expect.stringContaining('only in the sandbox') }],
  });
  expect(run.requests('writer', 'implement')).toHaveLength(1);

  const proof = { allow_ports: [Number(new URL(server.origin).port)] };
  expect((await run.panda('run', '--task-file', run.task({ ...implementing, proof }), '--yes')).status).toBe(
    'ready',
  );
});
