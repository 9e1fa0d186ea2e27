// The proof of the scratch copy, and how many runs a check costs.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { calculator, fix, quickly, source, testFile } from '../support/calculator';
import { scenario } from '../support/scenario';

const comment = { 'src/math.js': `// Sums.\n${source('a - b')}` };
const config = (fields: object) => ({ '.panda/config.json': JSON.stringify(fields) });
const check = (repo, ...flags: string[]) => repo.panda('check', '--no-review', ...quickly, ...flags);
const complete = { status: 'checks_passed', cross_check: { state: 'complete' } };
const unavailable = (cause: RegExp) => ({
  status: 'escalate',
  cross_check: { state: 'unavailable' },
  reasons: [{ code: 'weak_evidence', message: expect.stringMatching(cause) }],
});
const importing = (from: string) => ({
  'test/math.test.js': calculator['test/math.test.js'].replace('../src/math.js', from),
});

describe('the scratch copy', () => {
  it("has the ignored dependencies, and an install there leaves the workspace's alone", async () => {
    const repo = scenario({
      ...calculator,
      '.gitignore': 'node_modules\n',
      'src/math.js': `import 'dep';\n${source('a - b')}`,
      ...config({ setup_commands: ['mv node_modules/dep/extra.js node_modules/dep/moved.js'] }),
    });
    repo.write({ 'node_modules/dep/index.js': '', 'node_modules/dep/extra.js': '', ...fix });
    expect(await check(repo, '--kind', 'fix')).toMatchObject(complete);
    expect(existsSync(path.join(repo.root, 'node_modules/dep/extra.js'))).toBe(true);
  });

  it("runs its own packages in an npm workspace, also from a package's folder", async () => {
    const repo = scenario({
      '.gitignore': 'node_modules\n',
      'package.json': '{ "workspaces": ["packages/*"] }',
      'packages/math/package.json': '{ "name": "math", "version": "1.0.0", "type": "module" }',
      'packages/math/index.js': source('a - b'),
      'packages/app/package.json': calculator['package.json'],
      'packages/app/test/math.test.js': importing('math')['test/math.test.js'],
    });
    execSync('npm install --offline --no-audit', { cwd: repo.root, stdio: 'pipe' });
    repo.commit();
    repo.write({
      'packages/math/index.js': source('a + b'),
      'packages/app/test/sum.test.js': testFile(['adds', 'add(2, 3)', 5]).replace('../src/math.js', 'math'),
    });
    for (const folder of ['.', 'packages/app']) {
      const result = await repo.panda('check', '--no-review', '--kind', 'fix', '--workspace', folder);
      expect(result).toMatchObject(complete);
      expect(result.cross_check.red_to_green).toEqual(['packages/app/test/sum.test.js > adds']);
    }
  });

  it('does not pass broken source against an old build', async () => {
    const repo = scenario({ ...calculator, ...importing('../dist/math.js'), '.gitignore': 'dist\n' });
    const broken = { 'src/math.js': source('a * b'), 'dist/math.js': source('a - b') };
    repo.write(broken);
    expect(await check(repo)).toMatchObject(unavailable(/dist\/math\.js.*build_commands/));

    repo.commit({
      ...calculator,
      ...importing('../dist/math.js'),
      ...config({ build_commands: ['mkdir -p dist && cp src/math.js dist'] }),
    });
    repo.write(broken);
    expect((await check(repo)).codes).toEqual(['regression']);
  });

  it('notices tests that run an installed copy of the source', async () => {
    const repo = scenario({ ...calculator, ...importing('math'), '.gitignore': 'node_modules\n' });
    repo.write({
      'node_modules/math/package.json': '{ "type": "module" }',
      'node_modules/math/index.js': source('a - b'),
      'src/math.js': source('a * b'),
    });
    expect(await check(repo)).toMatchObject(unavailable(/even with src\/math\.js broken/));
  });

  it('is not doubted for tests that import no source, nor for a lint command', async () => {
    const repo = scenario({
      ...calculator,
      'src/path.js': 'export {};\n',
      'test/math.test.js':
        "import path from 'path';\nimport test from 'node:test';\ntest('joins', () => void path.join('a'));\n",
    });
    repo.write(comment);
    const lint = ['--test-command', 'node --check src/math.js'];
    expect(await check(repo, ...lint)).toMatchObject(complete);
    repo.write({ 'src/math.js': ')' });
    expect((await check(repo, ...lint)).codes).toEqual(['regression']);
  });

  it('serves the first tests of a project', async () => {
    const repo = scenario({ 'package.json': '{ "type": "module" }', 'src/math.js': source('a - b') });
    repo.write({ ...fix, 'package.json': calculator['package.json'] });
    const result = await repo.panda('check', '--no-review', '--kind', 'fix');
    expect(result).toMatchObject(complete);
    expect(result.cross_check.red_to_green).toEqual(['test/sum.test.js > adds']);
  });

  it('has nothing to compare with before the first commit', async () => {
    const repo = scenario(calculator);
    repo.git('update-ref', '-d', 'HEAD');
    expect(await check(repo)).toMatchObject(unavailable(/no commit/));
    expect((await check(repo, '--allow-weak-evidence')).status).toBe('checks_passed');
  });
});

describe('the cost of a check', () => {
  /** A run is full if it reaches a test file that no change touches. */
  function counted(more = {}) {
    const repo = scenario({ ...calculator, ...more });
    const log = path.join(repo.outside, 'runs');
    repo.commit({
      'test/slow.test.js': `import fs from 'node:fs';\nimport test from 'node:test';\nimport '../src/math.js';\ntest('is slow', () => fs.appendFileSync(${JSON.stringify(log)}, '.'));\n`,
    });
    async function fullRuns(...flags: string[]) {
      rmSync(log, { force: true });
      expect((await check(repo, ...flags)).codes).toEqual([]);
      return existsSync(log) ? readFileSync(log, 'utf8').length : 0;
    }
    return { ...repo, fullRuns };
  }

  it('is one full run once warm, and two with changed helpers', async () => {
    const repo = counted();
    repo.write(fix);
    expect(await repo.fullRuns('--kind', 'fix')).toBe(3);
    expect(await repo.fullRuns('--kind', 'fix')).toBe(1);

    repo.write({ 'test/math.test.js': testFile(['adds zero', 'add(2, 0)', 2], ['halves', 'half(6)', 3]) });
    expect(await repo.fullRuns('--kind', 'fix')).toBe(1);
    repo.write({ 'test/fixtures/sum.json': '5' });
    expect(await repo.fullRuns('--kind', 'fix')).toBe(2);

    // What was checked and then committed is the next baseline.
    repo.commit();
    repo.write({ 'src/math.js': `// Sums.\n${source('a + b')}` });
    expect(await repo.fullRuns()).toBe(1);
  });

  it('is none inside no_check_paths, which hold no fixture and make no fix', async () => {
    const repo = counted({ ...config({ no_check_paths: ['**/*.md'] }), 'test/fixtures/page.md': 'a' });
    repo.write({ 'README.md': 'Sums.\n' });
    expect(await repo.fullRuns()).toBe(0);
    expect((await check(repo, '--kind', 'fix')).codes).toEqual(['no_red_proof']);
    repo.write({ 'test/fixtures/page.md': 'b' });
    expect(await repo.fullRuns()).toBeGreaterThan(0);
  });
});

describe('the repository', () => {
  it('is the linked worktree where Panda is started, and a clean one has nothing to review', async () => {
    const repo = scenario({ ...calculator, '文档 x/é.js': 'export {};\n' });
    const linked = path.join(repo.outside, 'linked');
    repo.git('worktree', 'add', '-q', '-b', 'topic', linked);
    repo.write({ [path.relative(repo.root, path.join(linked, 'src/math.js'))]: source('a * b') });
    repo.git('-C', linked, 'commit', '-qam', 'Break');
    expect((await check(repo, '--workspace', linked, '--base', 'main')).codes).toEqual(['regression']);
    const clean = await check(repo);
    expect(clean).toMatchObject({ exit: 1, codes: ['empty_change'] });
    expect(clean.reasons[0].message).toContain('nothing to review');
  });
});
