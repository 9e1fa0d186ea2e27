import path from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { tools } from './support/toolchains';

const ruff = (...args: string[]) =>
  execa(path.join(tools, 'ruff/bin/ruff'), [...args, '--no-cache', 'src'], {
    cwd: path.join(import.meta.dirname, '../..'),
    reject: false,
    all: true,
  });

it.each(['check', 'format --check'])('the Python reporters pass ruff %s', async (command) => {
  const { exitCode, all } = await ruff(...command.split(' '));
  expect(exitCode, all).toBe(0);
  expect(all).not.toContain('No Python files');
});
