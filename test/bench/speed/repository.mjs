import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

export const source = (value) => `export const answer = () => ${value};\n`;
export const testOf = (value) =>
  `import assert from 'node:assert';\nimport test from 'node:test';\nimport { answer } from '../src/answer.js';\ntest('answers ${value}', () => assert.ok(answer() >= ${value}));\n`;

/** A committed repository with this many small source files, a hundred to a folder, and one trivial test. */
export function makeRepository(root, size, env) {
  const write = (name, text) => {
    mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    writeFileSync(path.join(root, name), text);
  };
  const git = (...args) =>
    execFileSync('git', ['-c', 'gc.auto=0', ...args], { cwd: root, env, maxBuffer: 2 ** 28 });
  const files = {
    'package.json': '{ "type": "module" }\n',
    'src/answer.js': source(1),
    'test/answer.test.js': testOf(1),
  };
  for (let index = 0; index < size - 3; index++) {
    const name = `packages/p${Math.floor(index / 1000)}/m${Math.floor(index / 100) % 10}/part${index}.js`;
    files[name] = `export function part${index}(input) {\n  return input + ${index};\n}\n`;
  }

  // One pack, as in a clone, and far quicker to make than loose objects.
  const entries = Object.entries(files).map(
    ([name, text]) => `M 100644 inline ${name}\ndata ${text.length}\n${text}\n`,
  );
  const input = `commit refs/heads/main\ncommitter Bench <bench@example.com> 1700000000 +0000\ndata 5\nStart\n${entries.join('')}`;
  mkdirSync(root, { recursive: true });
  git('init', '-q', '-b', 'main');
  execFileSync('git', ['fast-import', '--quiet'], { cwd: root, env, input });
  git('reset', '-q', '--hard');
  return { root, git, write };
}
