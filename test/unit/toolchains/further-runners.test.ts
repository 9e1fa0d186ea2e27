import { describe, expect, it } from 'vitest';
import { projectOnDisk } from '../../../src/checks/commands/projects';
import { reachOf } from '../../../src/checks/commands/reach';
import { missesOnlyFloor } from '../../../src/checks/reports/floors';
import { gradleDivider } from '../../../src/toolchains/jvm/gradle-script';
import { nextestReader } from '../../../src/toolchains/rust/nextest';
import { folderWith } from '../../support/checks';

const reach = (command: string, files = {}) => reachOf([command], '', projectOnDisk(folderWith(files)));

it.each([
  ['bun run test', { 'package.json': '{"scripts":{"test":"bun test --coverage"}}' }, 'bun test'],
  ['npx --no -- ava', {}, 'ava'],
  ['npx playwright test', {}, 'playwright'],
  ['deno task test', { 'deno.jsonc': '// Tasks\n{"tasks":{"test":"deno test -A"}}' }, 'deno test'],
  ['cargo nextest run --workspace', {}, 'cargo nextest'],
  ['./gradlew :app:test', { gradlew: '#!/bin/sh\nexec java' }, 'gradle'],
  ['./gradlew build -x test', {}, undefined],
  ['bundle exec rspec', {}, 'rspec'],
  ['bundle exec ruby bin/rails test', {}, 'minitest'],
  [
    'composer test',
    { 'composer.json': '{"scripts":{"test":["@unit"],"unit":"@php vendor/bin/phpunit"}}' },
    'phpunit',
  ],
])('knows which runner %s starts', async (command, files, runner) => {
  expect((await reach(command, files)).invocations.map((call) => call.runner?.name)).toEqual([runner]);
});

describe('a coverage floor', () => {
  const output = 'ERROR: Coverage for lines (80%) does not meet global threshold (100%)\n';
  const outcome = {
    exit_code: 1,
    fault: null,
    output,
    tests: [{ id: 'a', file: null, status: 'passed' as const }],
  };

  it.each([
    ['c8 mocha', {}, true],
    ['nyc mocha && nyc check-coverage && eslint .', {}, true],
    ['c8 mocha && node smoke.js', {}, false],
    ['c8 mocha', { output: 'Error: the port is taken\n' }, false],
    ['c8 mocha', { tests: [{ id: 'a', file: null, status: 'failed' as const }] }, false],
    ['c8 mocha', { tests: null }, false],
  ])('of %s, with %j, is the only failure: %s', async (command, differences, wanted) => {
    expect(missesOnlyFloor({ ...outcome, ...differences }, await reach(command))).toBe(wanted);
  });
});

describe("Gradle's scripts", () => {
  const script = (version: number, filter: string) => `plugins { id 'java' }
version = '${version}' // test { is no block here
subprojects {
  group = "a}"
  tasks.withType(Test).configureEach {
    exclude '${filter}'
  }
}
test.enabled = ${filter === 'a'}
`;

  it('have test settings apart from the rest', async () => {
    const [old, filtered, bumped] = await Promise.all(
      [script(1, 'a'), script(1, 'b'), script(2, 'a')].map(async (text) => gradleDivider.divide(text)),
    );
    expect([filtered.code === old.code, filtered.setup === old.setup]).toEqual([true, false]);
    expect([bumped.code === old.code, bumped.setup === old.setup]).toEqual([false, true]);
  });

  it("take the other side's test settings inside the same blocks", async () => {
    const grafted = await gradleDivider.graft(script(2, 'b'), script(1, 'a'));
    expect(grafted).toContain("version = '2'");
    expect(grafted).not.toContain("'b'");
    expect((await gradleDivider.divide(grafted)).setup).toBe(
      (await gradleDivider.divide(script(1, 'a'))).setup,
    );
  });
});

describe("nextest's output", () => {
  const log = `    Starting 3 tests across 2 binaries (1 test skipped)
        SKIP [         ] (───) my-fee t::b
        FAIL [   0.069s] (1/3) my-fee t::a
  stderr ───
    thread 't::a' (26491) panicked at src/lib.rs:1:50:
    assertion failed
  TRY 1 FAIL [   0.010s] my-fee::week again
  TRY 2 PASS [   0.010s] my-fee::week again
     SIGABRT [   0.066s] (3/3) my-fee t::c
     Summary [   0.195s] 3 tests run: 1 passed (1 flaky), 2 failed, 1 skipped`.split('\n');

  function read(lines: string[]) {
    const reader = nextestReader('/p', { 'my-fee': '/p/src/lib.rs', 'my-fee::week': '/p/tests/week.rs' });
    for (const line of lines) reader.add(line);
    return reader.finish();
  }

  it('gives each test its file and its last result', async () => {
    const { tests, flaw } = await read(log);
    expect(flaw).toBeNull();
    expect(tests.map(({ id, status, failure }) => `${id}: ${failure ?? status}`)).toEqual([
      'src/lib.rs > t::b: skipped',
      'src/lib.rs > t::a: assertion',
      'tests/week.rs > again: passed',
      'src/lib.rs > t::c: error',
    ]);
    expect(tests[1].message).toBe("thread 't::a' panicked at src/lib.rs:1:50:\nassertion failed");
  });

  it('is flawed without its summary', async () => {
    expect((await read(log.slice(0, -1))).flaw).toMatch(/stopped before/);
  });
});
