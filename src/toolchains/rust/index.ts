import path, { posix } from 'node:path';
import { named } from '../file-kinds';
import type { Toolchain } from '../toolchain';
import { copy } from './copy';
import { coverage } from './coverage';
import { hints } from './hints';
import { inlineTests } from './inline-tests';
import { cargoReader } from './log';
import { nextestCommand, nextestReader } from './nextest';
import wrapper from './reporters/cargo.ts?text';
import { setUp } from './set-up';
import { staticChecks } from './static-checks';
import { syntax } from './syntax';

const isolates = (file: string): boolean => /(^|\/)tests\/[^/]+\.rs$/.test(file) && !/(^|\/)src\//.test(file);

export const rust: Toolchain = {
  files: {
    source: ['rs'],
    manifests: ['Cargo.toml'],
    locks: ['Cargo.lock'],
    madeLocks: ['Cargo.lock'],
    settings: named(String.raw`\.cargo/config(\.toml)?|nextest\.toml`),
    mixed: named(String.raw`Cargo\.toml`),
    holdsTests: (file) => !file.endsWith('/mod.rs'),
    newTests: () => ({ beside: [], folders: ['tests'] }),
    installedIfIgnored: ['.cargo', 'vendor/../Cargo.toml'],
    generated: (folder, has) =>
      posix.basename(folder) === 'target' && has(folder, '../Cargo.toml') ? 'cache' : null,
  },
  modules: { packageRoot: 'lib' },
  async detect(site) {
    if (!site.files.includes('Cargo.toml')) return {};
    // Where the root is a package too, Cargo tests only that one unless told otherwise.
    const scope = /^\[workspace]/m.test(await site.read('Cargo.toml')) ? ' --workspace' : '';
    return { commands: [nextestCommand(site, scope) ?? `cargo test${scope}`] };
  },
  // Cargo tests a crate below another only as a member of its workspace.
  async standsApart({ project, upwards }) {
    const manifests = await Promise.all(
      upwards.map((folder) => project.read(posix.join(folder, 'Cargo.toml'))),
    );
    return manifests.findIndex((text) => /^\[workspace]/m.test(text ?? '')) <= 0;
  },
  commands: {
    plain: [/^(rustfmt|cargo( \+\S+)? (check|clippy|fmt|build|doc))( |$)/],
    testWords: ['nextest'],
  },
  runners: [
    {
      name: 'cargo test',
      command: /^cargo( [-+]\S+)* (test|t)( |$)(?!.*--no-run)/,
      isolates,
      readLog: cargoReader,
    },
    {
      name: 'cargo nextest',
      command: /^cargo( [-+]\S+)* nextest (run|r)( |$)(?!.*--no-run)/,
      isolates,
      readLog: nextestReader,
    },
  ],
  attach: () => ({
    files: { 'cargo.cjs': wrapper },
    wrapped: { program: 'cargo', subcommands: ['test', 't', 'nextest'] },
  }),
  output: {
    cannotStart: [
      /^error: (?:could not find `Cargo\.toml`|failed to (?:download|get `)|no matching package named|rustup could not|no such command).*$/m,
    ],
    foundNothing: /error: no tests to run/,
    uncompiled: /^error\[E\d+]/m,
  },
  variables: {
    unattended: { CARGO_TERM_COLOR: 'never' },
    caches: (env, home) => ({ read: [env.CARGO_HOME ?? path.join(home, '.cargo')] }),
  },
  syntax,
  inlineTests,
  setUp,
  copy,
  hints,
  coverage,
  staticChecks,
};
