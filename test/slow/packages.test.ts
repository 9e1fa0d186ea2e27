import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { readZip } from '@vscode/vsce/out/zip.js';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { name, version } from '../../package.json';
import { calculator, fix, quickly } from '../support/calculator';
import { chatReply, mockServer } from '../support/mock-server';
import { repository, temporaryFolder } from '../support/repository';

const checkout = path.join(import.meta.dirname, '../..');
const notices = 'dist/THIRD-PARTY-NOTICES.txt';
const quietly = { npm_config_audit: 'false', npm_config_fund: 'false', npm_config_update_notifier: 'false' };
const env = { ...JSON.parse(process.env.PANDA_TEST_NPM), ...quietly, npm_config_prefer_offline: 'true' };

async function expectToWork(panda: string) {
  const project = repository(calculator);
  project.write(fix);
  const { stdout } = await execa(panda, ['check', ...quickly, '--kind', 'fix', '--json'], {
    cwd: project.root,
  });
  expect(JSON.parse(stdout)).toMatchObject({ status: 'checks_passed', cross_check: { state: 'complete' } });
}

/** The example runs against a scripted server, and its source passes the package's declarations. */
async function expectTheApiToWork(installed: string) {
  const user = temporaryFolder('user');
  mkdirSync(path.join(user, 'node_modules'));
  symlinkSync(installed, path.join(user, 'node_modules', name), 'junction');
  const example = path.join(user, 'example.mjs');
  cpSync(path.join(checkout, 'examples/threshold-panel.mjs'), example);
  const server = await mockServer(({ body }) => {
    const covered = JSON.parse(/for "covered": (.*)/.exec(body.messages[0].content)![1]);
    const verdict = body.model === 'devstral' ? 'revise' : 'accept';
    return chatReply(JSON.stringify({ findings: [], covered, summary: 'Scripted.', verdict }));
  });
  const project = repository(calculator);
  project.write(fix);
  const { stdout, stderr } = await execa(process.execPath, [example, server.url], { cwd: project.root });
  expect(stdout).toMatch(/qwen3-coder: accept[^]*devstral: revise[^]*Ready/);
  expect(stderr).toContain('gpt-oss');

  const modules = path.join(checkout, 'node_modules');
  const strictly = [
    '--noEmit',
    '--strict',
    '--allowJs',
    '--checkJs',
    '--module',
    'nodenext',
    '--types',
    'node',
  ];
  await execa(
    process.execPath,
    [
      path.join(modules, 'typescript/bin/tsc'),
      ...strictly,
      '--typeRoots',
      path.join(modules, '@types'),
      example,
    ],
    { cwd: user },
  );
}

test('the tarball installs and checks a change, and both packages carry the CLI and the licences', async () => {
  const [made, prefix] = [temporaryFolder('packages'), temporaryFolder('prefix')];
  await execa(process.execPath, [path.join(checkout, 'scripts/package.mjs'), made], { env });
  const file = (extension: string) => path.join(made, `${name}-${version}.${extension}`);

  await execa('npm', ['install', '--global', '--offline', '--prefix', prefix, file('tgz')], {
    env,
    cwd: made,
  });
  const windows = process.platform === 'win32';
  await expectToWork(path.join(prefix, windows ? '' : 'bin', 'panda'));
  const installed = path.join(prefix, windows ? '' : 'lib', 'node_modules', name);
  expect(readdirSync(installed)).not.toContain('src');
  await expectTheApiToWork(installed);
  const text = readFileSync(path.join(installed, notices), 'utf8');
  for (const bundled of ['zod', 'cross-spawn', '@modelcontextprotocol/server', 'preact'])
    expect(text).toContain(`\n${bundled} `);
  expect(text).toContain('Permission is hereby granted');
  expect(text).not.toContain('\nvitest ');

  const vsix = await readZip(file('vsix'), () => true);
  expect(vsix.get(`extension/${notices.toLowerCase()}`).toString()).toBe(text);
  expect(vsix.get('extension/dist/panda.js')).toEqual(readFileSync(path.join(installed, 'dist/panda.js')));
});

test('installed from a git URL, Panda builds itself and checks a change', async () => {
  const [source, project] = [temporaryFolder('source'), temporaryFolder('project')];
  const { stdout } = await execa('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: checkout,
  });
  for (const file of stdout.split('\0').filter((each) => each && existsSync(path.join(checkout, each))))
    cpSync(path.join(checkout, file), path.join(source, file));
  repository({}, source);

  await execa('npm', ['install', '--prefix', project, `git+${pathToFileURL(source).href}`], {
    env,
    cwd: project,
  });
  await expectToWork(path.join(project, 'node_modules/.bin/panda'));
  expect(existsSync(path.join(project, 'node_modules', name, notices))).toBe(true);
});
