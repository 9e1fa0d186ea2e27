import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { saveProfile } from '../../src/runtime/profile';
import { atTerminal } from '../support/mock-terminal';
import { repository } from '../support/repository';
import { clientHome, moves, scriptedModel } from './clients';

const fixed = 'exports.add = (a, b) => a + b;\n';

/** Each client tells its model where the copy is, in its own words. */
function copyIn(request: object) {
  const words = /(?:The project is in |<cwd>|[Ww]orking directory: )(\/[^,<\\"]+)/g;
  return [...JSON.stringify(request).matchAll(words)].at(-1)?.[1] ?? '';
}

test.each(['claude', 'codex', 'opencode'] as const)(
  '%s repairs a change in a scratch copy, reviews it, and the run is ready',
  async (backend) => {
    const repo = repository({
      'package.json': '{"scripts":{"test":"node --test"}}',
      'add.js': 'exports.add = (a, b) => a + b;\n',
      'add.test.js':
        "require('node:test').test('adds', () => require('node:assert').equal(require('./add').add(1, 2), 3));\n",
    });
    repo.write({ 'add.js': '// Adds.\nexports.add = (a, b) => a - b;\n' });
    const { read, write, answer } = moves[backend];
    const copies: string[] = [];
    const inCopy = (request: object) => path.join(copies[copies.push(copyIn(request)) - 1] ?? '', 'add.js');
    const evidence = (request: object) => [
      ...new Set(JSON.stringify(request).match(/\b(file|check):[\w./-]*\w/g)),
    ];
    const model = await scriptedModel([
      (request: object) => read(inCopy(request)),
      (request: object) => write(inCopy(request), `// Adds.\n${fixed}`),
      answer({ summary: 'Adds again.' }),
      (request: object) =>
        answer({ findings: [], covered: evidence(request), summary: 'Fine.', verdict: 'accept' }),
    ]);
    const { env, HOME, settings } = clientHome(backend, model.url);
    await saveProfile(env, { agents: [settings], implementer: settings });
    const task = path.join(HOME, 'task.json');
    writeFileSync(
      task,
      JSON.stringify({ schema_version: 2, objective: 'Describe add.', auto_repair: { enabled: true } }),
    );

    const flags = [
      '--workspace',
      repo.root,
      '--task-file',
      task,
      '--privacy-mode',
      'full-context',
      '--yes',
      '--json',
    ];
    const { json } = await atTerminal(['run', ...flags], env);

    expect(json.reasons).toEqual([]);
    expect(json).toMatchObject({
      status: 'ready',
      reviews: [{ seat: backend, outcome: 'accept' }],
      usage: { calls: 2 },
    });
    expect(repo.read('add.js')).toBe(`// Adds.\n${fixed}`);
    expect(copies).not.toContain(repo.root);
  },
);
