// Runs once, while the real PATH is still known, and adds the further runners to those of test/runners.
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import which from 'which';

export function setup() {
  const tools = process.env.PANDA_TEST_TOOLS;
  const found = ['ruby', 'rake', 'bundle', 'rspec', 'php', 'phpunit', 'composer'].map((name) => [
    name,
    which.sync(name, { nothrow: true }),
  ]);
  const installed = ['deno', 'cargo-nextest', 'gradle', 'golangci-lint'].map((name) => [
    name,
    path.join(tools, name, 'bin', name),
  ]);
  const known = JSON.parse(process.env.PANDA_TEST_PROGRAMS);
  const clippy = ['cargo-clippy', 'clippy-driver'].map((name) => [
    name,
    path.resolve(known.cargo, '..', name),
  ]);
  const programs = [
    ...found,
    ...installed,
    ...clippy,
    ['bun', path.join(tools, 'bun/node_modules/.bin/bun')],
  ];
  // The tests of a runner that is missing fail, and the others still run.
  const present = programs.filter(([, file]) => file && existsSync(file));
  process.env.PANDA_TEST_PROGRAMS = JSON.stringify({
    ...known,
    ...Object.fromEntries(present.map(([name, file]) => [name, realpathSync(file)])),
  });
}
