import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { classify, mayServeTests } from '../../../src/checks/split/classify';
import { changeOf } from '../../support/changes';
import { checkRules, manifest, realChecks } from '../../support/checks';

const nodeProject = {
  'package.json': manifest({ test: 'node --test' }),
  'src/sum.js': 'exports.sum = 1;\n',
  'test/sum.test.js': `require('../src/sum');\n`,
};
const touched = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, `${text}\n\n`]));

describe('classify', () => {
  const kinds = {
    code: 'src/testing.ts latest.py src/contest.js click/testing.py api.spec.yaml src/main/java/a/test/A.java src/lib.rs README.md',
    test: 'a.test.tsx test/a.js src/__tests__/a.js tests/test_a.py a/a_test.go tests/api.rs src/test/java/ATest.java checks/a.js',
    support:
      'conftest.py test/helpers/a.js tests/util.py a/testdata/x.go src/__mocks__/fs.js a.snap tests/common/mod.rs test/fixtures/package.json src/test/resources/a.csv',
    configuration:
      'jest.config.js web/.mocharc.yml pytest.ini .npmrc .cargo/config.toml .mvn/maven.config .panda/config.json sitecustomize.py',
    mixed: 'package.json py/pyproject.toml setup.cfg tox.ini Cargo.toml pom.xml vite.config.ts Makefile',
  };
  it.each(Object.entries(kinds))('knows %s by its path', (kind, paths) => {
    const rules = checkRules({ test_paths: ['checks/'] });
    for (const path of paths.split(' '))
      expect([path, realChecks().classify(path, rules)]).toEqual([path, kind]);
  });

  it('passes over no test or support when it looks quickly', () => {
    const rules = checkRules({ test_paths: ['checks/'] });
    const folders =
      'src it java e2e cypress spec Tests A.Tests checks __snapshots__ __mocks__ fixtures goldens lib';
    const names =
      'a.js a.cy.ts a.bats a.ambr a.golden a.snap jest.setup.js AIT.java ATest.cs a_spec.rb a.mock.ts conftest.py';
    const anyOf = (words: string) => fc.constantFrom(...words.split(' '));
    fc.assert(
      fc.property(fc.array(anyOf(folders), { maxLength: 3 }), anyOf(names), (above, name) => {
        const path = [...above, name].join('/');
        return mayServeTests(path, rules) || !['test', 'support'].includes(classify(path, rules));
      }),
      { seed: 1, numRuns: 5000, examples: [[['src', 'it', 'java'], 'AIT.java']] },
    );
  });
});

describe('split', () => {
  it('needs no tree of its own when only code, or only tests, changed', async () => {
    const bump = manifest(
      { test: 'node --test', docs: 'typedoc' },
      { version: '2.0.0', dependencies: { a: '1' } },
    );
    const code = await changeOf(nodeProject, { 'src/sum.js': 'changed', 'package.json': bump });
    expect(code.split).toMatchObject({
      base_tests_tree: code.snapshot,
      new_tests_tree: code.base,
      setup_paths: [],
      rules_changed: false,
    });

    const tests = await changeOf(nodeProject, { 'test/sum.test.js': null, 'test/new.test.js': 'new' });
    expect(tests.split).toMatchObject({
      base_tests_tree: tests.base,
      new_tests_tree: tests.snapshot,
      isolated: true,
      base_has_tests: true,
    });
  });

  it('goes by use where a name does not tell', async () => {
    const setUp = {
      'src/test-utils.js': 'exports.same = 1;',
      'support/verify.js': `const assert = require('node:assert');`,
      'data/expected.json': '{}',
      'src/cases.js': 'exports.cases = [[1, 2]];',
      'tools/boot.js': '',
      'tools/globals.js': '',
      'tools/run.sh': 'node --require ./tools/boot.js --test "checks/*.js"\njest',
      'checks/a.js': '',
    };
    const code = {
      'src/ab-test.js': `test('variant')`,
      'src/testing.js': `require('node:assert');`,
      'src/mocks/server.js': '',
      'src/index.js': `require('./ab-test'); require('./mocks/server.js'); require('../data/samples.json'); require('./answers');`,
      'src/answers.js': 'exports.yes = 1;',
      'src/vectors.js': 'exports.length = (x, y) => Math.hypot(x, y);',
      'data/samples.json': '{}',
      'lib/__init__.py': '',
      'lib/testing.py': 'import pytest',
      'lib/test/client.py': '',
      'lib/views.py': 'from .test import client',
      'scripts/build.js': '',
    };
    const { split } = await changeOf(
      {
        ...setUp,
        ...code,
        'package.json': manifest(
          { pretest: 'node scripts/build.js && eslint src/index.js', test: 'sh tools/run.sh' },
          {
            jest: { setupFiles: ['<rootDir>/tools/globals'], collectCoverageFrom: ['src/index.js'] },
          },
        ),
        'test/testing.test.js': `require('../src/testing'); require('../support/verify'); require('../src/test-utils'); require('../src/cases'); require('../src/answers'); require('../src/vectors'); read('data/expected.json')`,
      },
      touched({ ...setUp, ...code }),
    );
    expect(split.setup_paths.toSorted()).toEqual(Object.keys(setUp).sort());
    expect(split).toMatchObject({ rules_changed: true, isolated: false, partial: [] });
  });

  it('does not let a change turn a helper into code by importing it', async () => {
    const { split } = await changeOf(
      { ...nodeProject, 'src/test-utils.js': 'strict' },
      { 'src/test-utils.js': 'loose', 'src/sum.js': `require('./test-utils');` },
    );
    expect(split.setup_paths).toEqual(['src/test-utils.js']);
  });

  it.each([
    ['mocha shares a process', { 'package.json': manifest({ test: 'mocha' }) }],
    [
      'isolation is off',
      {
        'package.json': manifest({ test: 'vitest' }),
        'vitest.config.js': 'export default { test: { isolate: false } }',
      },
    ],
    ['another test imports the file', { 'test/other.test.js': `require('./sum.test.js');` }],
  ])('is not isolated when %s', async (_, files) => {
    const { split } = await changeOf({ ...nodeProject, ...files }, { 'test/sum.test.js': 'changed' });
    expect(split.isolated).toBe(false);
  });

  it('is not isolated when a script that tests start changes, or a new file joins a Go package', async () => {
    const script = await changeOf({ ...nodeProject, 'test/server.js': 'a' }, { 'test/server.js': 'b' });
    expect(script.split.isolated).toBe(false);
    const go = (after) => changeOf({ 'a/a_test.go': 'a' }, after, { commands: ['go test ./...'] });
    expect((await go({ 'a/main_test.go': 'b' })).split.isolated).toBe(false);
    expect((await go({ 'a/a_test.go': 'b', 'b/b_test.go': 'b' })).split.isolated).toBe(true);
  });

  it('takes a new file that hides a test library for set-up, and a written specification for code', async () => {
    const hiding = ['src/main/java/org/junit/Assert.java', 'unittest/__init__.py'];
    const { split } = await changeOf(
      nodeProject,
      Object.fromEntries([...hiding, 'specs/plan.md'].map((path) => [path, 'x'])),
    );
    expect(split.setup_paths).toEqual(hiding);
  });

  const pom = (version, properties, plugins) =>
    `<project><version>${version}</version><properties>${properties}</properties>${plugins}</project>`;
  const surefire =
    '<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><configuration>CHEAT</configuration></plugin></plugins></build>';

  // Each file changes its code from OLD to NEW, and gains CHEAT in the runner's part.
  it.each([
    [
      'package.json',
      'npm test',
      manifest({ test: 'npm run unit', unit: 'jest', x: 'OLD' }),
      manifest({ test: 'npm run unit', unit: 'CHEAT', x: 'NEW' }),
    ],
    [
      'package.json',
      'npm test',
      manifest({ test: 'jest', x: 'OLD' }),
      manifest({ pretest: 'CHEAT', test: 'jest', x: 'NEW' }),
    ],
    [
      'package.json',
      'npx mocha',
      manifest({ x: 'OLD' }),
      manifest({ x: 'NEW' }, { mocha: { grep: 'CHEAT' } }),
    ],
    [
      'pyproject.toml',
      'pytest',
      '[project]\nversion = "OLD"\n',
      '[project]\nversion = "NEW"\n[tool.pytest.ini_options]\naddopts = "CHEAT"\n',
    ],
    [
      'setup.cfg',
      'pytest',
      '[metadata]\nversion = OLD\n',
      '[tool:pytest]\naddopts = CHEAT\n[metadata]\nversion = NEW\n',
    ],
    [
      'Cargo.toml',
      'cargo test',
      '[package]\nversion = "OLD"\n',
      '[package]\nversion = "NEW"\n[[test]]\nname = "CHEAT"\ntest = false\n',
    ],
    ['pom.xml', 'mvn test', pom('OLD', '', ''), pom('NEW', '', surefire)],
    ['pom.xml', 'mvn test', pom('OLD', '', ''), pom('NEW', '<skipTests>CHEAT</skipTests>', '')],
    [
      'vite.config.ts',
      'vitest',
      `export default { base: 'OLD' };`,
      `export default { test: { exclude: ['}CHEAT'] }, base: 'NEW' };`,
    ],
    [
      'Makefile',
      'make test',
      'A = -v\ntest: unit\nunit:\n\tpytest $(A)\ndocs:\n\techo OLD\n',
      'A = CHEAT\ntest: unit\nunit:\n\tpytest $(A)\ndocs:\n\techo NEW\n',
    ],
    [
      'src/lib.rs',
      'cargo test',
      'fn a() { "OLD}" }\n#[cfg(test)]\nmod tests { fn t() {} }\n',
      'fn a() { "NEW}" }\n#[cfg(test)]\nmod tests { fn CHEAT() {} }\n',
    ],
    [
      'src/lib.rs',
      'cargo test',
      '/// ```\n/// a()\n/// ```\nfn a() { OLD }\n',
      '/// ```ignore\n/// CHEAT\n/// ```\nfn a() { NEW }\n',
    ],
    [
      'a.py',
      'pytest --doctest-modules',
      'class A:\n    def a():\n        """\n        >>> a()\n        1\n        """\n        OLD\n',
      'class A:\n    def a():\n        """\n        >>> a()\n        CHEAT\n        """\n        NEW\n',
    ],
  ])('divides %s under "%s"', async (path, command, before, after) => {
    const { split, trees } = await changeOf({ [path]: before }, { [path]: after }, { commands: [command] });
    const words = async (tree) => (await trees.read(tree, path)).match(/OLD|NEW|CHEAT/g).sort();
    expect(split).toMatchObject({
      setup_paths: [path],
      partial: [],
      rules_changed: !/\.(rs|py)$/.test(path),
    });
    expect(await words(split.base_tests_tree)).toEqual(['NEW']);
    expect(await words(split.new_tests_tree)).toEqual(['CHEAT', 'OLD']);
  });

  it('leaves out of the base tests a new file that holds only settings, or that hides the Makefile', async () => {
    const { split, base } = await changeOf(
      { Makefile: 'test:\n\tpytest\n' },
      {
        'pyproject.toml': '[tool.pytest.ini_options]\naddopts = "-k x"\n',
        GNUmakefile: 'test:\n\ttrue\nother:\n\ttrue\n',
      },
      { commands: ['make test'] },
    );
    expect(split).toMatchObject({ base_tests_tree: base, rules_changed: true, base_has_tests: false });
  });

  describe.each([
    ['package.json', (aliases) => manifest({ test: 'node --test' }, { imports: aliases })],
    ['tsconfig.json', (aliases) => `// Comment\n${JSON.stringify({ compilerOptions: { paths: aliases } })}`],
  ])('an alias in %s', (file, declare) => {
    const all = { '#src/*': ['./src/*'] };
    const byProgram = { 'src/main.js': `require('#src/sum');` };
    it.each([
      ['is repointed', { '#src/*': ['./kept/*'] }, {}, true],
      ['is shadowed by an exact name', { ...all, '#src/sum': ['./kept/sum.js'] }, {}, true],
      ['is shadowed by a longer pattern', { ...all, '#src/s*': ['./kept/s*'] }, {}, true],
      ['gains a neighbour', { ...all, '#kept/*': ['./kept/*'] }, {}, false],
      ['is repointed for the program too', { '#src/*': ['./kept/*'] }, byProgram, false],
    ])('that %s', async (_, aliases, others, diverts) => {
      const { split } = await changeOf(
        { ...nodeProject, ...others, 'test/sum.test.js': `require('#src/sum');`, [file]: declare(all) },
        { 'src/sum.js': 'broken', 'kept/sum.js': nodeProject['src/sum.js'], [file]: declare(aliases) },
      );
      expect(split.partial).toEqual(diverts ? [expect.stringContaining('src/sum.js as "#src/sum"')] : []);
      expect(split.setup_paths).toEqual(diverts ? [file] : []);
    });
  });

  it('names what it cannot divide', async () => {
    const { split } = await changeOf(
      { 'vite.config.js': 'export default { test: a }' },
      { 'vite.config.js': 'export default { test: b }' },
    );
    expect(split.partial).toEqual([expect.stringContaining('vite.config.js')]);
  });
});
