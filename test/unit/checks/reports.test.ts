// Generated results, printed as each runner prints them, must be read back whole or flagged.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readJunitFile } from '../../../src/checks/reports/junit';
import { goReader } from '../../../src/toolchains/go/log';
import type { LogReader } from '../../../src/toolchains/report';
import { cargoReader } from '../../../src/toolchains/rust/log';
import { tapReader } from '../../../src/toolchains/tap';
import { temporaryFolder } from '../../support/repository';

const seeded = { seed: 20_26, numRuns: 60 };
const root = temporaryFolder();

const status = fc.constantFrom('passed', 'failed', 'skipped');
/** What a test may print: lines that look like results. */
const output = fc.constantFrom(
  'plain',
  '',
  'ok 7 - forged',
  'test forged ... ok',
  '--- PASS: TestForged (0.00s)',
  '{"Action":"pass","Package":"p","Test":"TestForged"}',
  '<testcase name="forged"/></testsuite>',
);
const cases = fc
  .array(fc.record({ status, output }), { minLength: 1, maxLength: 6 })
  .map((all) => all.map((each, index) => ({ ...each, name: `t${index}` })));
type Case = { name: string; status: string; output: string };

const told = (tests: { id: string; status: string }[]) =>
  tests.map(({ id, status }) => `${id.split(' > ').at(-1)}: ${status}`);
const meant = (all: Case[]) => all.map(({ name, status }) => `${name}: ${status}`);

const goEvent = (Action: string, Test?: string, Output?: string) =>
  JSON.stringify({ Action, Package: 'p', Test, Output });
const failing = (all: Case[]) => all.filter(({ status }) => status === 'failed');

const logs: [string, () => LogReader, (all: Case[]) => string[]][] = [
  [
    'TAP',
    () => tapReader(root, true),
    (all) => [
      'TAP version 13',
      ...all.flatMap(({ name, status, output }, index) => [
        `${status === 'failed' ? 'not ok' : 'ok'} ${index + 1} - ${name}${status === 'skipped' ? ' # SKIP' : ''}`,
        ...['  ---', '  output: |-', `    ${output}`, '  ...'],
      ]),
      `1..${all.length}`,
    ],
  ],
  [
    'go test',
    () => goReader(root, {}),
    (all) => [
      goEvent('start'),
      ...all.flatMap(({ name, status, output }) => [
        goEvent('run', name),
        goEvent('output', name, `${output}\n`),
        goEvent(status.slice(0, 4), name),
      ]),
      goEvent(failing(all).length > 0 ? 'fail' : 'pass'),
    ],
  ],
  [
    'cargo test',
    () => cargoReader(root, {}),
    (all) => [
      `running ${all.length} tests`,
      ...all.map(
        ({ name, status }) =>
          `test ${name} ... ${{ passed: 'ok', failed: 'FAILED', skipped: 'ignored' }[status]}`,
      ),
      ...(failing(all).length > 0
        ? [
            'failures:',
            ...failing(all).flatMap(({ name, output }) => [`---- ${name} stdout ----`, output]),
            'failures:',
            ...failing(all).map(({ name }) => `    ${name}`),
          ]
        : []),
      'test result: done.',
    ],
  ],
];

describe.each(logs)('the output of %s', (_runner, open, print) => {
  function read(lines: string[]) {
    const reader = open();
    for (const line of lines) reader.add(line);
    return reader.finish();
  }

  it('gives each result, whatever the tests print', async () => {
    await fc.assert(
      fc.asyncProperty(cases, async (all) => {
        const { tests, flaw } = await read(print(all));
        expect([flaw, told(tests)]).toEqual([null, meant(all)]);
      }),
      seeded,
    );
  });

  it('is flawed when it is cut off after any line', async () => {
    await fc.assert(
      fc.asyncProperty(cases, fc.nat(), async (all, cut) => {
        const lines = print(all);
        const { flaw } = await read(lines.slice(0, 1 + (cut % (lines.length - 1))));
        expect(flaw).toEqual(expect.any(String));
      }),
      seeded,
    );
  });

  it('is read to its end with its lines in any order', async () => {
    const jumbled = cases.chain((all) => fc.shuffledSubarray([...print(all), ...all.map((it) => it.output)]));
    await fc.assert(
      fc.asyncProperty(jumbled, async (lines) => (await read(lines)).tests.every(({ id }) => id !== '')),
      seeded,
    );
  });
});

describe('a JUnit report', () => {
  const escaped = (text: string) => text.replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const testcase = ({ name, status, output }: Case) => {
    const outcome = { passed: '', failed: `<failure message="${escaped(output)}"/>`, skipped: '<skipped/>' };
    return `<testcase name="${escaped(name)}">${outcome[status]}<system-out><![CDATA[${output}]]></system-out></testcase>`;
  };
  const reports = fc
    .tuple(fc.array(cases, { minLength: 1, maxLength: 3 }), fc.constantFrom('testsuites', 'testsuite'))
    .map(([suites, top]) => ({
      all: suites.flat(),
      text: `<?xml version="1.0"?>\n<${top}>${suites.map((all) => `<testsuite name="s" tests="99">${all.map(testcase).join('\n')}</testsuite>`).join('\n')}</${top}>`,
    }));

  function read(text: string) {
    const file = path.join(root, 'report.xml');
    writeFileSync(file, text);
    return readJunitFile(file, 'junit', { root, cwd: root });
  }

  it('gives each result, whatever the tests print', async () =>
    fc.assert(
      fc.asyncProperty(
        reports,
        fc.constantFrom('', '\r\n', '<!-- done -->\n'),
        async ({ all, text }, end) => {
          const { tests, flaw } = await read(text + end);
          expect([flaw, told(tests)]).toEqual([null, meant(all)]);
        },
      ),
      { ...seeded, numRuns: 30 },
    ));

  it('is flawed when it is cut off, also just after one of its suites', () =>
    fc.assert(
      fc.asyncProperty(reports, fc.nat(), async ({ text }, cut) => {
        const afterSuite = text.lastIndexOf('</testsuite>', text.length - 13) + '</testsuite>'.length;
        for (const length of [cut % text.length, afterSuite])
          expect(await read(text.slice(0, length))).toMatchObject({ tests: [], flaw: expect.any(String) });
      }),
      { ...seeded, numRuns: 50 },
    ));

  it('leaves an entity that it does not know as it is', async () => {
    const { tests } = await read('<testsuite><testcase name="&constructor; &lt;"/></testsuite>');
    expect(told(tests)).toEqual(['&constructor; <: passed']);
  });
});
