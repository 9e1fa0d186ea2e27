import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import which from 'which';
import { folderWith, runCheck, summary } from '../support/checks';
import { writeFiles } from '../support/repository';
import { pom } from './support/toolchains';

describe('go test', () => {
  const module = { 'go.mod': 'module example.com/m\n\ngo 1.21\n' };
  const files = {
    ...module,
    Makefile: 'test:\n\tgo test ./...\n',
    'a/a_test.go': `package a
import "testing"
func TestOk(t *testing.T) { t.Run("part", func(t *testing.T) {}) }
func TestWrong(t *testing.T) { t.Errorf("got 1") }
func TestLater(t *testing.T) { t.Skip() }
`,
    'b/b_test.go': 'package b\nimport "testing"\nfunc TestB(t *testing.T) { absent() }\n',
  };

  it('reports every test and each package that does not build, and prints text', async () => {
    const result = await runCheck(folderWith(files), 'make test');
    expect(result).toMatchObject({ runner: 'go test', fault: null });
    expect(summary(result)).toEqual([
      'example.com/m/a > TestLater: skipped',
      'example.com/m/a > TestOk/part: passed',
      'example.com/m/a > TestOk: passed',
      'example.com/m/a > TestWrong: assertion',
      'example.com/m/b: load',
    ]);
    expect(result.tests.find(({ id }) => id.endsWith('Wrong'))).toMatchObject({
      file: 'a/a_test.go',
      line: 4,
    });
    expect(result.tests.find(({ failure }) => failure === 'load').message).toContain('undefined: absent');
    expect(result.output).toContain('--- FAIL: TestWrong');
    expect(result.output).not.toContain('"Action"');
  });

  it('narrows to packages', async () => {
    const result = await runCheck(folderWith(files), 'go test -v ./...', { only: ['b/b_test.go'] });
    expect(result.narrowed).toBe(true);
    expect(summary(result)).toEqual(['example.com/m/b: load']);
  });

  it('really runs each time, also when called by its path', async () => {
    const test = 'package m\nimport "testing"\nfunc TestA(t *testing.T) {}\n';
    const root = folderWith({ ...module, 'a_test.go': test });
    for (const program of ['go', which.sync('go'), `PATH="${path.dirname(which.sync('go'))}:$PATH" go`]) {
      const result = await runCheck(root, `${program} test ./...`);
      expect(summary(result)).toEqual(['example.com/m > TestA: passed']);
      expect(result.output).not.toContain('(cached)');
    }
  });

  it('names a Go that is not installed', async () => {
    const { fault } = await runCheck(folderWith(module), './absent/go test ./...');
    expect(fault).toEqual({ code: 'check_error', message: expect.stringContaining('command not found') });
  });

  it('passes no test when the source exits early', async () => {
    const source = 'package m\nimport "os"\nfunc init() { os.Exit(0) }\n';
    const test = 'package m\nimport "testing"\nfunc TestA(t *testing.T) {}\n';
    const result = await runCheck(folderWith({ ...module, 'a.go': source, 'a_test.go': test }), 'go test');
    expect(result).toMatchObject({ exit_code: 0, tests: [] });
  });
});

describe('cargo test', () => {
  const files = {
    'Cargo.toml': '[package]\nname = "my-crate"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/lib.rs':
      'mod inner;\n/// ```\n/// assert_eq!(my_crate::one(), 1);\n/// ```\npub fn one() -> u8 { 1 }\n',
    'src/inner.rs': `#[cfg(test)] mod tests {
      #[test] fn wrong() { assert_eq!(1, 2); }
      #[test] #[ignore = "slow"] fn later() {}
      #[test] #[should_panic] fn panics() { panic!() } }`,
    'tests/api.rs': '#[test] fn works() { println!("test fake ... ok"); }\n',
  };

  it('reports unit, integration and doc tests past the first failure, and narrows', async () => {
    const root = folderWith(files);
    const result = await runCheck(root, 'cargo test -q -- --nocapture');
    expect(result).toMatchObject({ runner: 'cargo test', fault: null });
    expect(summary(result)).toEqual([
      'my_crate doctest > one: passed',
      'src/lib.rs > inner::tests::later: skipped',
      'src/lib.rs > inner::tests::panics: passed',
      'src/lib.rs > inner::tests::wrong: assertion',
      'tests/api.rs > works: passed',
    ]);
    expect(result.tests.find(({ id }) => id.endsWith('wrong')).file).toBe('src/inner.rs');
    expect(result.tests.find(({ id }) => id.endsWith('one')).file).toBe('src/lib.rs');
    const narrowed = await runCheck(root, 'cargo test', { only: ['tests/api.rs'] });
    expect([narrowed.narrowed, summary(narrowed)]).toEqual([true, ['tests/api.rs > works: passed']]);
  });

  it('tells a crate that does not compile from one that exits early', async () => {
    const run = (source) =>
      runCheck(folderWith({ 'Cargo.toml': files['Cargo.toml'], 'src/lib.rs': source }), 'cargo test');
    expect(await run('fn a() { b() }')).toMatchObject({
      fault: null,
      tests: [{ file: 'src/lib.rs', failure: 'load' }],
    });
    expect(await run('#[test] fn a() { std::process::exit(0) }')).toMatchObject({
      exit_code: 0,
      fault: { code: 'report_missing' },
    });
  });
});

describe('Maven', () => {
  const file = 'src/test/java/app/SumTest.java';
  const test = `package app; import org.junit.jupiter.api.*;
    class SumTest { @Test void ok() {} @Test void wrong() { Assertions.assertEquals(1, 2); } @Test @Disabled void later() {} }`;

  it('reads fresh reports, and never those of an earlier run', async () => {
    const root = folderWith({ 'pom.xml': pom, [file]: test });
    const result = await runCheck(root, 'mvn -q test');
    expect(result).toMatchObject({ runner: 'maven', fault: null });
    expect(summary(result)).toEqual([
      'app.SumTest > later: skipped',
      'app.SumTest > ok: passed',
      'app.SumTest > wrong: assertion',
    ]);
    expect(result.tests[0].file).toBe(file);

    expect((await runCheck(root, 'mvn -q test -DskipTests')).fault.code).toBe('report_missing');
    expect(readFileSync(path.join(root, 'target/surefire-reports/TEST-app.SumTest.xml'), 'utf8')).toContain(
      'wrong',
    );

    writeFiles(root, { [file]: test.replace('ok() {}', 'ok() { absent(); }') });
    expect(await runCheck(root, 'mvn -B test')).toMatchObject({
      fault: null,
      tests: [{ file, failure: 'load' }],
    });
  });
});
