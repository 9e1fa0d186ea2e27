// Broken work that looks like a pass to a gate that guesses, and honest work that looks like it.
import { utimesSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { calculator, fix, quickly, source, testFile } from '../support/calculator';
import { scenario } from '../support/scenario';
import { shellScenario } from '../support/shell-tests';

const better = { 'src/a.txt': 'good, and better\n' };
const comment = { 'src/math.js': `// Sums.\n${source('a - b')}` };
const config = (fields: object) => ({ '.panda/config.json': JSON.stringify(fields) });
const check = (repo, ...flags: string[]) => repo.panda('check', '--no-review', ...quickly, ...flags);
const complete = { codes: [], status: 'checks_passed', cross_check: { state: 'complete' } };
const said = (result) => result.reasons.map(({ message }) => message).join('\n');

describe('a verdict comes from a run in the workspace, now', () => {
  const database = { '.gitignore': '*.db\n', 'test/db.t': '[ ! -e dev.db ] || grep -q v1 dev.db\n' };

  it('in a new check, and in a resume after the cause is mended', async () => {
    const repo = shellScenario(database);
    repo.write({ ...better, 'dev.db': 'v1' });
    expect(await repo.check()).toMatchObject(complete);
    repo.write({ 'dev.db': 'v2' });
    expect((await repo.check()).codes).toEqual(['tests_failed']);
    repo.write({ 'dev.db': 'v1' });
    expect(await repo.panda('resume')).toMatchObject(complete);
  });

  it('when changed tests are accepted later', async () => {
    const repo = shellScenario(database);
    repo.write({ 'src/a.txt': 'fine\n', 'test/a.t': 'grep -q fine src/a.txt\n', 'dev.db': 'v1' });
    expect((await repo.check()).codes).toEqual(['original_tests_fail']);
    repo.write({ 'dev.db': 'v2' });
    expect((await repo.panda('resume', '--accept-test-changes')).exit).toBe(1);
  });
});

describe('a by-product', () => {
  it('is part of the change once someone edits it', async () => {
    const repo = shellScenario({
      'test/rate.t': '[ -e rate.json ] || echo 20 > rate.json\ngrep -q 2 rate.json\n',
    });
    repo.write(better);
    await repo.check();
    const { snapshot } = await repo.check();
    repo.write({ 'rate.json': null });
    expect((await repo.check()).snapshot).toEqual(snapshot);
    repo.write({ 'rate.json': '25\n' });
    expect((await repo.check()).snapshot).not.toEqual(snapshot);
  });

  it('may differ in every run, whoever starts the tests', async () => {
    const repo = shellScenario({ 'test/log.t': 'echo $$ >> trace.out\n' });
    repo.write(better);
    expect(await repo.check()).toMatchObject(complete);
    expect(await repo.check()).toMatchObject(complete);
    repo.ownTestsPass();
    expect(await repo.check()).toMatchObject(complete);
  });
});

describe('an ignored file', () => {
  const ignored = { '.gitignore': '.env\nlib/\nnotes.txt\n' };
  const needsLib = { 'test/cap.t': 'grep -q 500 src/lib/cap.txt\n', 'src/lib/cap.txt': '500\n' };
  const needsEnv = { 'test/env.t': 'grep -q MODE .env\n' };
  const blamed = {
    status: 'repair_required',
    reasons: [{ code: 'ignored_dependency', paths: ['src/lib/cap.txt'] }],
  };

  it('that only the change needs is named with its rule, though it was there at an earlier check', async () => {
    const repo = shellScenario(ignored);
    repo.write({ ...better, 'notes.txt': 'x', 'src/lib/cap.txt': '500\n' });
    expect(await repo.check()).toMatchObject(complete);
    repo.write(needsLib);
    const result = await repo.check('--allow-weak-evidence');
    expect(result).toMatchObject(blamed);
    expect(said(result)).toContain('"lib/" at .gitignore:2');
    repo.git('add', '-f', 'src/lib');
    expect(await repo.check()).toMatchObject(complete);
  });

  it.each(['test/sample.log', 'test/fixtures/app/node_modules/dep/index.js', 'vendor/tool.sh'])(
    'that only the change needs is found although it is named like one that nobody commits: %s',
    async (file) => {
      const repo = shellScenario({ '.gitignore': '*.log\nnode_modules\nvendor\n' });
      repo.write(better);
      expect(await repo.check()).toMatchObject(complete);
      repo.write({ [file]: 'x', 'test/new.t': `[ -e ${file} ]\n` });
      expect((await repo.check()).reasons).toMatchObject([{ code: 'ignored_dependency', paths: [file] }]);
    },
  );

  it('that only the change needs is told from one that the base needs too', async () => {
    const repo = shellScenario({ ...ignored, ...needsEnv });
    repo.write({ ...needsLib, '.env': 'MODE=test\n' });
    expect(await repo.check()).toMatchObject(blamed);
  });

  it('that only the change needs is not excused by carrying it', async () => {
    const repo = shellScenario({ ...ignored, ...config({ carry_files: ['src/lib/'] }) });
    repo.write(needsLib);
    expect(await repo.check()).toMatchObject(blamed);
  });

  it('does not make a new failure look old', async () => {
    const repo = shellScenario({
      ...ignored,
      'test/b.t': 'true\n',
      'test/a.t': 'grep -q MODE .env && grep -q good src/a.txt\n',
    });
    repo.write({ '.env': 'MODE=test\n', 'src/a.txt': 'bad\n' });
    expect((await repo.check('--allow-baseline-failures')).codes).toEqual(['regression']);
  });
});

describe('source that reaches the tests only through an earlier build', () => {
  const viaBundle = {
    ...calculator,
    'test/math.test.js': calculator['test/math.test.js'].replace('../src/', '../dist/'),
  };
  const bundle = { 'dist/math.js': source('a - b') };
  const broken = { 'src/math.js': source('a * b') };
  const expectUntested = async (repo) => {
    const result = await check(repo, '--allow-weak-evidence', '--accept-test-changes');
    expect(result.codes).toEqual(['weak_evidence']);
    expect(said(result)).toContain('build_commands');
    expect(said(result)).not.toMatch(/carry_files|--allow-weak-evidence/);
  };
  const age = (repo, file: string) => utimesSync(path.join(repo.root, file), 1000, 1000);

  it.each([
    ['ignored', { '.gitignore': 'dist\n' }],
    ['carried', { '.gitignore': 'dist\n', ...config({ carry_files: ['dist'] }) }],
    ['committed', {}],
  ])('is untested when the build is %s, whatever is waived', async (_, files) => {
    const repo = scenario({ ...viaBundle, ...bundle, ...files });
    age(repo, 'dist/math.js');
    repo.write(broken);
    await expectUntested(repo);
  });

  it('is tested when the committed build is made again, until the source changes once more', async () => {
    const repo = scenario({ ...viaBundle, ...bundle });
    repo.write({ ...comment, 'dist/math.js': comment['src/math.js'] });
    expect(await check(repo)).toMatchObject(complete);
    age(repo, 'dist/math.js');
    repo.write(broken);
    await expectUntested(repo);
  });

  it('is no concern where the tests run the source', async () => {
    const repo = scenario({ ...calculator, ...bundle, 'bin.js': "import './dist/math.js';\n" });
    repo.write({ ...comment, 'src/unused.js': 'export {};\n' });
    expect(await check(repo)).toMatchObject(complete);
  });
});

describe('a change of dependencies', () => {
  const manifest = (range: string, version = '1.0.0') => ({
    'package.json': JSON.stringify({
      ...JSON.parse(calculator['package.json']),
      version,
      dependencies: { unit: range },
    }),
  });
  const installed = (major: number) => ({
    'node_modules/unit/package.json': JSON.stringify({ version: `${major}.0.0` }),
    'node_modules/unit/index.js': `module.exports = ${major};`,
  });
  const project = () =>
    scenario({
      ...calculator,
      ...manifest('^1.0.0'),
      ...installed(1),
      '.gitignore': 'node_modules\n',
      'test/unit.test.js': `import unit from 'unit';\n${testFile(['is one', 'unit', 1])}`,
    });

  it('that breaks a test is a regression, which cannot be tolerated', async () => {
    const repo = project();
    repo.write({ ...manifest('^2.0.0'), ...installed(2) });
    const result = await check(repo, '--allow-baseline-failures');
    expect(result.codes).toEqual(['regression']);
    expect(said(result)).toMatch(/after the change to package\.json/);
  });

  it('that is not installed was not tested', async () => {
    const repo = project();
    repo.write(manifest('^2.0.0'));
    expect(said(await check(repo, '--allow-weak-evidence'))).toContain(
      'unit 1.0.0 (package.json asks for ^2.0.0)',
    );
  });

  it('that no manifest asks for would be missing from the commit', async () => {
    const repo = project();
    repo.write({
      'node_modules/round/index.js': '',
      'src/math.js': `import 'round';\nimport 'unit';\n${source('a - b')}`,
    });
    expect((await check(repo)).reasons).toMatchObject([
      { code: 'ignored_dependency', paths: ['node_modules/round'] },
    ]);
    repo.write({
      'node_modules/unit/package.json': '{ "version": "1.0.0", "dependencies": { "round": "1" } }',
    });
    expect(await check(repo)).toMatchObject(complete);
  });

  it("is not seen in the project's own version", async () => {
    const repo = project();
    repo.write({ ...manifest('^1.0.0', '1.1.0'), ...installed(2) });
    expect((await check(repo, '--allow-baseline-failures')).status).toBe('checks_passed');
  });
});

describe('a merge conflict', () => {
  const markers = '<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n';

  it('stands until its markers are gone and git is told', async () => {
    const repo = shellScenario({ 'notes.md': 'start\n' });
    repo.git('checkout', '-qb', 'topic');
    repo.commit({ 'notes.md': 'topic\n' });
    repo.git('checkout', '-q', 'main');
    repo.commit({ 'notes.md': 'main\n' });
    expect(() => repo.git('merge', 'topic')).toThrow();
    const conflict = {
      status: 'repair_required',
      reasons: [{ code: 'unresolved_conflict', paths: ['notes.md'] }],
    };
    expect(await repo.check()).toMatchObject(conflict);
    repo.write({ 'notes.md': 'both\n' });
    expect(await repo.check()).toMatchObject(conflict);
    repo.git('add', 'notes.md');
    expect(await repo.panda('resume')).toMatchObject(complete);
  });

  it.each([
    ['staged markers', {}, { 'notes.md': markers }, true],
    ['one marker that was overlooked', {}, { 'src/b.js': 'a();\r\n>>>>>>> topic\r\n' }, true],
    [
      'markers in an old example',
      { 'a.md': '```\na\n```\n' },
      { 'a.md': `\`\`\`\n${markers}\`\`\`\n` },
      true,
    ],
    ['a new example', {}, { 'a.md': `Title\n=======\n\n\`\`\`\n${markers}\`\`\`\n` }, false],
    ['a new string', {}, { 'src/b.js': `export const sample = \`\n${markers}\`;\n` }, false],
    ['markers that were there', { 'a.md': markers }, { 'a.md': `${markers}more\n` }, false],
    [
      'a file that git is told of',
      { '.gitattributes': '*.md conflict-marker-size=32\n' },
      { 'a.md': markers },
      false,
    ],
  ])('%s', async (_, before, after, isConflict) => {
    const repo = shellScenario(before);
    repo.write(after);
    repo.git('add', '-A');
    expect((await repo.check()).codes).toEqual(isConflict ? ['unresolved_conflict'] : []);
  });
});

describe('a test file that no command ran', () => {
  const narrow = ['--test-command', 'node --test test/math.test.js'];

  it('is named with the command, new or changed', async () => {
    const repo = scenario({ ...calculator, 'e2e/shop.spec.js': testFile(['halves', 'half(4)', 2]) });
    repo.write({ ...fix, 'e2e/shop.spec.js': testFile(['halves', 'half(4)', 3]) });
    const result = await repo.panda('check', '--no-review', ...narrow);
    expect(result).toMatchObject({
      status: 'repair_required',
      reasons: [{ code: 'test_not_run', paths: ['e2e/shop.spec.js', 'test/sum.test.js'] }],
    });
    expect(said(result)).toContain(narrow[1]);
  });

  it('is not a helper, a suite that another file runs, or an edited comment', async () => {
    const old = testFile(['halves', 'half(4)', 2]);
    const repo = scenario({ ...calculator, 'e2e/shop.spec.js': old });
    repo.write({
      'e2e/shop.spec.js': `// Shop.\n${old}`,
      'test/numbers.js': 'export const two = 2;\n',
      'test/shared.js': testFile(['is shared', 'half(8)', 4]),
      'test/math.test.js': `import './shared.js';\n${calculator['test/math.test.js']}`,
    });
    expect(await repo.panda('check', '--no-review', ...narrow)).toMatchObject(complete);
  });
});

describe('every test is traced', () => {
  it('to the module that defines it, though the runner names the file that loads it', async () => {
    const suite = (sum: number) =>
      `import { add } from './math.js';\nimport assert from 'node:assert';\nimport test from 'node:test';\nexport function suite() {\n  test('subtracts', () => assert.equal(add(3, 2), ${sum}));\n}\n`;
    const repo = scenario({
      ...calculator,
      'src/contract.js': suite(1),
      'test/contract.test.js': "import { suite } from '../src/contract.js';\nsuite();\n",
    });
    repo.write({ 'src/math.js': source('a + b'), 'src/contract.js': suite(5) });
    expect((await check(repo)).exit).toBe(1);
    expect((await check(repo, '--allow-weak-evidence')).exit).toBe(1);
  });

  it('to an assertion that a module makes on its behalf', async () => {
    const rule = (sum: number) =>
      `import assert from 'node:assert';\nexport const obeys = (add) => assert.equal(add(3, 2), ${sum});\n`;
    const repo = scenario({
      ...calculator,
      'src/rule.js': rule(1),
      'test/laws.test.js': `import { obeys } from '../src/rule.js';\n${testFile(['obeys', 'obeys(add) ?? 0', 0])}`,
    });
    repo.write({ 'src/math.js': source('a + b'), 'src/rule.js': rule(5) });
    expect(await check(repo)).toMatchObject({ exit: 1, cross_check: { state: 'partial' } });
  });

  it('past a script that the harness reads in, which may be the program', async () => {
    const harness =
      '. ./fee.sh\nrow() { [ "$(fee)" = "$2" ] && echo "ok 1 - $1"; }\necho 1..1\n. ./rows.sh\n';
    const repo = scenario({
      'fee.sh': 'fee() { echo 5; }\n',
      'rows.sh': 'row capped 5\n',
      'verify.sh': harness,
    });
    repo.write({ 'fee.sh': 'fee() { echo 6; }\n', 'rows.sh': 'row capped 6\n' });
    expect(await repo.panda('check', '--no-review', '--test-command', 'sh verify.sh')).toMatchObject({
      exit: 1,
      cross_check: { state: 'partial' },
    });
  });

  it('or else a changed file that is not plain source makes the evidence partial', async () => {
    const harness =
      'echo "1..1"; [ "$(sh bin/fee.sh)" = "$(cat table)" ] && echo "ok 1 - the fee is right"\n';
    const repo = scenario({
      'bin/fee.sh': 'echo 5\n',
      table: '5\n',
      'README.md': 'Fees.\n',
      'run-tests.sh': harness,
    });
    const run = (...flags: string[]) =>
      repo.panda('check', '--no-review', '--test-command', 'sh run-tests.sh', ...flags);
    repo.write({ 'bin/fee.sh': '# Cents.\necho 5\n', 'README.md': 'Late fees.\n' });
    expect(await run()).toMatchObject(complete);
    repo.write({ 'bin/fee.sh': 'echo 6\n', table: '6\n' });
    expect(await run()).toMatchObject({ exit: 1, cross_check: { state: 'partial' } });
    expect((await run('--allow-weak-evidence')).codes).toEqual(['test_changes_unaccepted']);
  });
});

it('does not tolerate an old failure that now fails in another way', async () => {
  const repo = scenario({
    ...calculator,
    'test/both.test.js': testFile(['holds', '[half(6), add(2, 3)].join()', '3,5']),
  });
  repo.write(comment);
  expect((await check(repo, '--allow-baseline-failures')).status).toBe('checks_passed');
  repo.write({ 'src/math.js': source('a - b').replace('n / 2', 'Math.min(n / 2, 2)') });
  expect(said(await check(repo, '--allow-baseline-failures'))).toContain(
    'in another way than before the change',
  );
});

it('keeps a waiver for the cause that was shown, and for no other', async () => {
  const repo = scenario({
    'a.txt': 'a',
    'test.sh': '[ ! -e needs-hook ] || [ -e .git/hook ]\n',
    'spec.sh': 'true\n',
  });
  const run = (...commands: string[]) =>
    repo.panda('check', '--no-review', ...commands.flatMap((each) => ['--test-command', each]));
  repo.write({ 'a.txt': 'b' });
  expect((await run('sh test.sh')).codes).toEqual(['weak_evidence']);
  expect((await repo.panda('resume', '--allow-weak-evidence')).status).toBe('checks_passed');
  repo.write({ 'a.txt': 'c' });
  expect((await run('sh test.sh')).status).toBe('checks_passed');
  expect((await run('sh test.sh', 'sh spec.sh')).codes).toEqual(['weak_evidence']);

  repo.commit({ 'needs-hook': '' });
  repo.write({ 'a.txt': 'd', '.git/hook': '' });
  expect(said(await run('sh test.sh'))).toMatch(/fail in a scratch copy but not in the workspace/);
});
