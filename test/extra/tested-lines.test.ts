import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { python, ship, shipTest } from '../runners/support/shipping';
import { tools, withNodeModules } from '../runners/support/toolchains';
import { manifest } from '../support/checks';
import { unrunLines } from '../support/lines';

const project = (command, ending, style = 'globals') => ({
  'package.json': manifest({ test: command }),
  ...ship(ending),
  ...shipTest(ending, style),
});

describe('tested lines', () => {
  it.each([
    ['node --test test/ship.test.mjs', 'mjs', 'node'],
    ['tsx --test test/ship.test.ts', 'ts', 'node'],
    ['NODE_OPTIONS=--no-warnings mocha', 'js'],
    ['c8 --check-coverage --lines 55 mocha', 'js'],
    ['nyc mocha', 'js'],
    ['jest --coverage', 'js'],
    ['jest --coverage --coverageProvider v8', 'js'],
    ['vitest run --globals --pool threads', 'ts'],
    ['vitest run --globals --pool vmThreads', 'mjs'],
    [
      'esbuild src/ship.ts test/ship.test.ts --bundle --platform=node --sourcemap --outdir=dist && node --test dist/test/ship.test.js',
      'ts',
      'node',
    ],
  ])('are taken from %s', async (command, ending, style?) => {
    const { unrun } = await unrunLines(project(command, ending, style), 'npm test', withNodeModules);
    expect(unrun[`src/ship.${ending}`]).toBe('3-4,7-7');
  });

  it('are taken from tape, which exits from its own listener', async () => {
    const test = `require('tape')('ships', (t) => { require('./src/ship.js').shipping(100); t.end(); process.on('exit', () => process.exit(0)); });`;
    const { unrun } = await unrunLines(
      { ...project('tape a.test.js', 'js'), 'a.test.js': test },
      'npm test',
      withNodeModules,
    );
    expect(unrun['src/ship.js']).toBe('3-4,7-7');
  });

  it("leave c8's figures as they are", async () => {
    const { root } = await unrunLines(project('c8 -r json-summary mocha', 'js'), 'npm test', withNodeModules);
    const { total } = JSON.parse(readFileSync(path.join(root, 'coverage/coverage-summary.json'), 'utf8'));
    expect(total.lines).toMatchObject({ total: 10, covered: 7 });
  });

  it.each([
    [
      'killed',
      `const child = spawn(process.execPath, ['src/server.js']); child.stdout.on('data', () => child.kill());`,
      /was killed/,
    ],
    [
      'cut off',
      `spawnSync(process.execPath, ['src/server.js', 'once'], { env: {} });`,
      /environment of their own/,
    ],
    ['left to end', `spawnSync(process.execPath, ['src/server.js', 'once']);`, /^3-3$/],
  ])('call no line unrun that a process ran which was %s', async (_, start, expected) => {
    const files = {
      'src/server.js': `console.log('up');\nif (!process.argv[2])\n  setInterval(() => {}, 1000);\n`,
      'a.test.js': `const { spawn, spawnSync } = require('child_process');\nrequire('node:test')('a', () => { ${start} });\n`,
    };
    expect((await unrunLines(files, 'node --test a.test.js')).unrun['src/server.js']).toMatch(expected);
  });

  it.each([
    'python -m pytest -n 2',
    `COV=1 ${tools}/coverage/bin/python -m pytest --cov ship --cov-fail-under 66`,
  ])('are taken from %s', async (command) => {
    expect((await unrunLines(python('os.environ'), command)).unrun['ship.py']).toBe('4-4,6-6');
  });
});
