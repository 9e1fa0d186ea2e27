// Runs once, while the real HOME and PATH are still known, and notes where the toolchains are.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import which from 'which';

const ask = (program: string, ...args: string[]) => execFileSync(program, args, { encoding: 'utf8' }).trim();
const real = (program: string) => realpathSync(which.sync(program));

export function setup() {
  const cache = process.env.XDG_CACHE_HOME ?? path.join(homedir(), '.cache');
  const tools = process.env.PANDA_TEST_TOOLS ?? path.join(cache, 'panda-test-tools');
  if (!existsSync(path.join(tools, 'maven/.installed')))
    throw new Error('Run test/runners/install.sh first.');
  mkdirSync(path.join(tools, 'go-build'), { recursive: true });
  const rust = path.join(ask('rustc', '--print', 'sysroot'), 'bin');

  process.env.PANDA_TEST_TOOLS = tools;
  process.env.PANDA_TEST_PROGRAMS = JSON.stringify({
    ...Object.fromEntries(
      ['java', 'javac', 'mvn', 'cc', 'ld', 'as', 'npx', 'cmake', 'ctest'].map((name) => [name, real(name)]),
    ),
    ...Object.fromEntries(['cargo', 'rustc', 'rustdoc'].map((name) => [name, path.join(rust, name)])),
    go: path.join(ask('go', 'env', 'GOROOT'), 'bin/go'),
    pnpm: path.join(tools, 'js/node_modules/pnpm/bin/pnpm.cjs'),
    yarn: path.join(tools, 'js/node_modules/yarn/bin/yarn.js'),
  });
}
