import { readFileSync } from 'node:fs';
import path from 'node:path';
import sarifSchema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { beforeAll, describe, expect, test } from 'vitest';
import { reportText } from '../../src/cli/render/report';
import { styleFor } from '../../src/cli/render/style';
import { openPanda } from '../../src/runtime/panda';
import { githubCommands } from '../../src/views/github-commands';
import { markdownReport } from '../../src/views/markdown-report';
import type { RunView } from '../../src/views/run-view';
import { sarifLog } from '../../src/views/sarif-log';
import { calculator, finding, fix, quickly } from '../support/calculator';
import { scenario } from '../support/scenario';

const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(sarifSchema);
const sarifErrors = (log: unknown) => (validate(log) ? [] : validate.errors);

let project: ReturnType<typeof scenario>;
let checked: Awaited<ReturnType<typeof project.spawn>>;
let view: RunView;

beforeAll(async () => {
  project = scenario(calculator, { a: { review: { verdict: 'revise', findings: [finding()] } } });
  project.write(fix);
  const report = ['--report', path.join(project.outside, 'panda.sarif')];
  checked = await project.spawn(
    'check',
    ...quickly,
    '--privacy-mode',
    'full-context',
    '--format',
    'github',
    ...report,
  );
  view = await (
    await openPanda(project.root, { name: 'test', env: { ...process.env, ...project.env } })
  ).inspect(null);
});

test('a check annotates the line of a finding, keeps its exit code, and writes valid SARIF', () => {
  expect(checked.exitCode).toBe(1);
  expect(checked.stdout).toContain(
    '::error file=src/math.js,line=2,endLine=2,title=Panda%3A Strings are concatenated::Text input is joined instead of summed.%0A(major, raised by a (scripted))',
  );
  const log = JSON.parse(readFileSync(path.join(project.outside, 'panda.sarif'), 'utf8'));
  expect(sarifErrors(log)).toEqual([]);
  expect(log.runs[0].results.map(({ ruleId }) => ruleId)).toEqual(['blocking_finding', 'finding_major']);
  expect(log.runs[0].results[1].locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: 'src/math.js' },
    region: { startLine: 2 },
  });
  log.runs[0].results[0].level = 'fatal';
  expect(sarifErrors(log)).not.toEqual([]);
});

test('a review prints SARIF or Markdown alone on stdout', async () => {
  const sarif = await project.spawn('review', '--format', 'sarif');
  expect(sarifErrors(JSON.parse(sarif.stdout))).toEqual([]);
  expect((await project.spawn('inspect', '--format', 'markdown')).stdout).toMatch(/^# Reviewed: 1 finding\n/);
});

describe("a finding's text cannot break out of", () => {
  const pieces = [
    ...[
      '\n',
      '\n\n',
      '\r',
      '\r\n',
      '\t',
      '    ',
      ' ',
      '\0',
      '\u0085',
      '\u2028',
      '\u202e',
      '\ud800',
      '\u00a0',
    ],
    ...[
      '`',
      '``',
      '```',
      '~~~',
      '\\',
      '|',
      '*',
      '**',
      '# ',
      '- ',
      '> ',
      '---',
      '===',
      '[',
      ']',
      '{0}',
      'a',
      '/',
    ],
    ...[
      '[x](https://example.com)',
      '![x](x.png)',
      '[x]: y',
      '<b>',
      '</details>',
      '<!--',
      'https://example.com',
      '&lt;',
    ],
    ...['::', ':', ',', '%', '%0A', '::error::', '::stop-commands::x', '#', '##[error]', '##vso[x]'],
    ...['\x1b', '\x1b[2J', '\x1b]0;', '\x07', '\x9b', '\b'],
  ];
  const text = fc
    .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 8 })
    .map((parts) => parts.join(''));
  const texts = fc.record({ title: text, detail: text, path: text, quote: text, code: text, summary: text });
  const control = /[^\P{Cc}\n\t]|[\u202a-\u202e]/u;
  const logCommand = /^\s*::|##\[|##vso\[/m;

  const saying = ({ title, detail, path: file, quote, code, summary }: Record<string, string>): RunView => ({
    ...view,
    headline: `Not ready: ${title}`,
    reasons: view.reasons.map((reason) => ({ ...reason, message: title })),
    reviews: view.reviews.map((review) => ({ ...review, summary, missing_checks: [summary] })),
    findings: view.findings.map((each) => ({
      ...each,
      title,
      detail,
      anchor: { ...each.anchor, path: file, quote },
      reproduction: { path: file, content: code },
      reproduction_result: { outcome: 'reproduced', fails_at_base: false, output: `${code}.` },
    })),
  });
  const holds = (check: (hostile: RunView) => void) =>
    fc.assert(
      fc.property(texts, (given) => check(saying(given))),
      { seed: 8, numRuns: 300 },
    );
  const harmless = () => saying({ title: 'a', detail: 'a', path: 'a', quote: 'a', code: 'a', summary: 'a' });

  test('Markdown', () => {
    const markdown = new MarkdownIt({ html: true, linkify: true });
    const structure = (report: string) =>
      markdown
        .parse(report, {})
        .flatMap((token) => [token, ...(token.children ?? [])])
        .map(({ type }) => type)
        .filter((type) => !/^(paragraph|inline|text|code_inline|hardbreak|softbreak|strong)/.test(type));
    holds((hostile) => {
      const report = markdownReport(hostile);
      expect(structure(report)).toEqual(structure(markdownReport(harmless())));
      expect(report).not.toMatch(control);
      expect(report).not.toMatch(logCommand);
    });
  });

  test('a workflow command', () => {
    holds((hostile) => {
      const commands = githubCommands(hostile);
      expect(commands).toHaveLength(2);
      for (const command of commands) {
        expect(command).toMatch(/^::error (file=[^:,\n]*,line=2,endLine=2,)?title=[^:,\n]*::[^\n]*$/);
        expect(command).not.toMatch(control);
        expect(command).not.toMatch(/##\[|%(?!25|0A|3A|2C)/);
      }
    });
  });

  test('the terminal', () => {
    holds((hostile) => {
      const report = reportText(hostile, styleFor({}, {}));
      expect(report).not.toMatch(control);
      expect(report).not.toMatch(logCommand);
    });
  });

  test('SARIF', () => {
    holds((hostile) => {
      const log: any = sarifLog(hostile, '1.0.0');
      expect(sarifErrors(log)).toEqual([]);
      for (const { message } of log.runs[0].results)
        expect(message.text.replace(/\\.|\{\{|\}\}/g, '')).not.toMatch(/[[\]{}]/);
    });
  });
});
