// What Panda says when it cannot run a project's tests, and `panda init`.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { calculator, fix, quickly } from '../support/calculator';
import { atTerminal } from '../support/mock-terminal';
import { scenario } from '../support/scenario';
import { shellScenario } from '../support/shell-tests';

const file = '.panda/config.json';
const command = ['--test-command', 'sh test/run.sh'];
const init = (repo, flags: string[], answers?: string[]) =>
  atTerminal(['init', '--workspace', repo.root, ...flags], { ...process.env, ...repo.env }, answers);
const lacksYaml = {
  ...calculator,
  'package.json': JSON.stringify({ ...JSON.parse(calculator['package.json']), dependencies: { yaml: '2' } }),
  'src/math.js': `import 'yaml';\n${calculator['src/math.js']}`,
};

describe('panda init', () => {
  it('shows what it proved, and saves only when told to, beside what the file holds', async () => {
    const own = '{\n  // Ours.\n  "no_check_paths": ["docs"]\n}\n';
    const repo = shellScenario({ '.gitignore': '.env\n', 'test/env.t': '[ -e .env ]\n', [file]: own });
    repo.write({ '.env': '' });
    const declined = await init(repo, command, ['n']);
    expect(declined.code).toBe(0);
    expect(declined.text).toMatch(/2 tests passed[^]*is given \.env[^]*"carry_files": \["\.env"]/);
    expect(repo.read(file)).toBe(own);

    expect((await init(repo, [...command, '--yes', '--json'])).json).toMatchObject({
      status: 'ok',
      saved: true,
    });
    expect(repo.read(file)).toMatch(/\/\/ Ours\.\n {2}"no_check_paths"/);
    repo.commit();
    repo.write({ 'src/a.txt': 'good, and better\n' });
    expect((await repo.panda('check', '--no-review')).status).toBe('checks_passed');
  });

  it('saves nothing that does not work, and names the cause', async () => {
    const repo = scenario(lacksYaml);
    const { code, text } = await init(repo, ['--yes']);
    expect(code).toBe(1);
    expect(text).toContain('cannot import `yaml`');
    expect(existsSync(path.join(repo.root, file))).toBe(false);
  });

  it('refuses a damaged file before it runs anything', async () => {
    const repo = shellScenario();
    repo.write({ [file]: '{ "a": ' });
    expect(await init(repo, command)).toMatchObject({ code: 2, text: expect.stringContaining(file) });
  });
});

describe('tests that cannot run', () => {
  const check = (repo) => repo.panda('check', '--no-review', ...quickly);

  it('are not blamed for a package that is not installed', async () => {
    const repo = scenario(lacksYaml);
    repo.write({ 'src/math.js': `import 'yaml';\n${fix['src/math.js']}` });
    const result = await check(repo);
    expect(result.headline).toMatch(/^Not ready: .* cannot import `yaml`$/);
    expect(result.reasons).toMatchObject([
      { code: 'check_error', message: expect.stringContaining('named in package.json') },
    ]);
    expect(JSON.stringify(result)).not.toMatch(/baseline.failures/);
  });

  it('are not offered for tolerance when none passes', async () => {
    const repo = shellScenario({ 'test/a.t': 'false\n' });
    repo.write({ 'src/a.txt': 'other\n' });
    const result = await repo.check();
    expect(result.reasons).toMatchObject([{ message: expect.stringContaining('No test passes') }]);
    expect(JSON.stringify(result)).not.toMatch(/baseline.failures/);
  });
});
