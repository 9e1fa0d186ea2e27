// Check copies under the real package managers and compilers: in each, the copy's own source must be what runs.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkRules } from '../support/checks';
import { repository, temporaryFolder, writeFiles, type Files } from '../support/repository';
import { checkCopyOf, withTexts, workspaceAt } from '../support/workspace';
import { pom, tools } from './support/toolchains';

const sh = (command: string, cwd: string, env = {}) =>
  execSync(command, { cwd, env: { ...process.env, ...env }, encoding: 'utf8', stdio: 'pipe' }).trim();

/** Runs the command in copies where `source` says "second" and "thirds", while the workspace says "origin". */
async function expectOwnSource(repo, source: string, command: string, env = {}) {
  const inWorkspace = () => sh(command, repo.root, env);
  expect(inWorkspace()).toContain('origin');
  const home = path.join(temporaryFolder(), 'Application Support');
  const workspace = await workspaceAt(repo.root, { home, env: { ...process.env, ...env } });
  const { tree } = await workspace.snapshot();
  const environment = await workspace.environment(tree, checkRules());
  let copy;
  for (const word of ['second', 'thirds']) {
    copy = await checkCopyOf(
      workspace,
      await withTexts(workspace, tree, { [source]: repo.read(source).replace('origin', word) }),
    );
    // The same size and the same time: no cache may go by those.
    utimesSync(path.join(copy.root, source), 1e9, 1e9);
    expect(sh(command, copy.root, { ...env, ...copy.env })).toContain(word);
    expect(await copy.leaks()).toEqual([]);
  }
  expect(inWorkspace()).toContain('origin');
  expect((await workspace.drift(tree)).changed).toEqual([]);
  expect(await workspace.environment(tree, checkRules())).toBe(environment);
  return { workspace, tree, copy };
}

function within(parent: string, name: string, files: Files) {
  mkdirSync(path.join(parent, name));
  return repository(files, path.join(parent, name));
}

describe('JavaScript workspaces', () => {
  it.each([
    ['npm', 'npm install', '*'],
    ['pnpm', 'pnpm install --offline', 'workspace:*'],
    ['yarn', 'yarn install --offline', '*'],
  ])('%s', async (_, install, range) => {
    const repo = repository({
      '.gitignore': 'node_modules\n',
      'package.json': JSON.stringify({
        private: true,
        workspaces: ['packages/*'],
        dependencies: { lib: range },
      }),
      'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
      'packages/lib/package.json': JSON.stringify({ name: 'lib', version: '1.0.0', bin: { say: 'say.js' } }),
      'packages/lib/index.js': "module.exports = 'origin';",
      'packages/lib/say.js': "#!/usr/bin/env node\nconsole.log(require('.'));",
    });
    sh(install, repo.root);
    await expectOwnSource(repo, 'packages/lib/index.js', `node -p "require('lib')"`);
    await expectOwnSource(repo, 'packages/lib/index.js', 'node_modules/.bin/say');
  });
});

describe('editable Python installs', () => {
  const lib = path.join(tools, 'python/lib');
  const setuptools = { PYTHONPATH: path.join(lib, readdirSync(lib)[0], 'site-packages') };

  /** `src` gives a .pth file; a renamed package folder gives a finder module. */
  function installed(folder: string, venv: string | null) {
    const layout =
      folder === 'src/demo'
        ? ''
        : `[tool.setuptools]\npackages = ["demo"]\npackage-dir = { demo = "${folder}" }\n`;
    const repo = repository({
      'pyproject.toml': `[project]\nname = "demo"\nversion = "1"\nscripts = { say = "demo:say" }\n${layout}`,
      [`${folder}/__init__.py`]: 'def say():\n    print("origin")\n',
    });
    const prefix = venv ?? path.join(repo.root, '.venv');
    sh(`python3 -m venv --without-pip ${prefix}`, repo.root);
    sh(`${prefix}/bin/python -m pip install --no-build-isolation -e .`, repo.root, setuptools);
    return { repo, env: { PATH: `${prefix}/bin:${process.env.PATH}`, VIRTUAL_ENV: prefix } };
  }

  it.each(['src/demo', 'code'])('in a venv inside the workspace, from %s', async (folder) => {
    const { repo, env } = installed(folder, null);
    await expectOwnSource(repo, `${folder}/__init__.py`, '.venv/bin/say');
    await expectOwnSource(repo, `${folder}/__init__.py`, 'python -I -c "import demo; demo.say()"', env);
  });

  it.each(['src/demo', 'code'])('in a venv outside the workspace, from %s', async (folder) => {
    const { repo, env } = installed(folder, temporaryFolder('venv'));
    await expectOwnSource(repo, `${folder}/__init__.py`, 'say', env);
  });

  it('through PYTHONPATH, with bytecode kept elsewhere and a sitecustomize of its own', async () => {
    const repo = repository({ 'lib/demo.py': 'print("origin")\n', 'lib/sitecustomize.py': 'import demo\n' });
    const env = { PYTHONPATH: path.join(repo.root, 'lib'), PYTHONPYCACHEPREFIX: temporaryFolder() };
    await expectOwnSource(repo, 'lib/demo.py', 'python3 -c ""', env);
  });
});

describe('Go', () => {
  const main = 'package main\nimport "example.com/x"\nfunc main() { x.Say("origin") }\n';
  const library = {
    'x/go.mod': 'module example.com/x\ngo 1.21\n',
    'x/x.go': 'package x\nimport "fmt"\nfunc Say(s string) { fmt.Println(s) }\n',
  };
  const replacing =
    'module example.com/app\ngo 1.21\nrequire example.com/x v0.0.0\nreplace example.com/x => ../x\n';

  it('with a replacement beside the workspace, and then an ignored vendor folder', async () => {
    const parent = temporaryFolder();
    writeFiles(parent, library);
    const repo = within(parent, 'app', { 'go.mod': replacing, 'main.go': main, '.gitignore': 'vendor/\n' });
    await expectOwnSource(repo, 'main.go', 'go run .');
    sh('go mod vendor', repo.root);
    await expectOwnSource(repo, 'main.go', 'go run -mod=vendor .');
  });

  it.each([
    ['go.work', 'go 1.21\nuse (\n\t./app\n\t./x\n)\n'],
    ['app/go.work', 'go 1.21\nuse .\nuse ../x\n'],
  ])('with a %s that git does not track', async (name, work) => {
    const parent = temporaryFolder();
    const repo = within(parent, 'app', {
      'go.mod': 'module example.com/app\ngo 1.21\n',
      'main.go': main,
      '.gitignore': 'go.work\n',
    });
    writeFiles(parent, { ...library, [name]: work });
    await expectOwnSource(repo, 'main.go', 'go run .');
  });
});

it("Cargo rebuilds the project's crates whatever their times, and keeps the builds of others", async () => {
  const parent = temporaryFolder();
  const crate = (name: string) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;
  writeFiles(parent, { 'near/Cargo.toml': crate('near'), 'near/src/lib.rs': '' });
  const repo = within(parent, 'app', {
    'Cargo.toml': `${crate('app')}[dependencies]\nnear = { path = "../near" }\nfar = "0.1"\n`,
    '.cargo/config.toml': '[source.crates-io]\nreplace-with = "here"\n[source.here]\ndirectory = "crates"\n',
    'crates/far/Cargo.toml': crate('far'),
    'crates/far/.cargo-checksum.json': '{"files":{}}',
    'crates/far/src/lib.rs': '',
    'src/main.rs': 'fn main() { println!("origin"); }\n',
  });
  const shared = { CARGO_TARGET_DIR: temporaryFolder() };
  const { workspace, tree } = await expectOwnSource(repo, 'src/main.rs', 'cargo run -q', shared);
  const copy = await checkCopyOf(workspace, tree);
  expect(existsSync(path.join(copy.root, 'target/debug/app'))).toBe(false);
  expect(sh('cargo build 2>&1', copy.root, copy.env).match(/(?<=Compiling )\w+/g)).toEqual(['near', 'app']);
});

it("Cargo starts a copy with the workspace's builds of other packages", async () => {
  const crate = (name: string) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;
  const far = repository({ 'Cargo.toml': crate('far'), 'src/lib.rs': '' });
  const repo = repository({
    '.gitignore': 'target\n',
    'Cargo.toml': `${crate('app')}[dependencies]\nfar = { git = "file://${far.root}" }\n`,
    'src/main.rs': 'fn main() {}\n',
  });
  const env = { CARGO_HOME: temporaryFolder(), CARGO_NET_OFFLINE: 'false' };
  sh('cargo build -q', repo.root, env);
  const workspace = await workspaceAt(repo.root);
  const copy = await checkCopyOf(workspace, (await workspace.snapshot()).tree);
  expect(sh('cargo build 2>&1', copy.root, { ...env, ...copy.env }).match(/(?<=Compiling )\w+/g)).toEqual([
    'app',
  ]);
});

it("Maven compiles the copy's source, not classes left by another tree", async () => {
  const source = 'src/test/java/SayTest.java';
  const repo = repository({
    'pom.xml': pom,
    [source]: 'class SayTest { @org.junit.jupiter.api.Test void says() { System.out.println("origin"); } }',
  });
  await expectOwnSource(repo, source, 'mvn -B -q test');
});
