import { existsSync } from 'node:fs';
import path from 'node:path';
import type { CommandOutcome, CommandsRequest } from '../engine/ports/checks';
import type { ProcessResult } from '../system/process';
import { runnerOf } from './commands/programs';
import type { Reach } from './commands/reach';
import { excerptOf } from './excerpt';
import { processFault, type Fault } from './faults';
import { installHooks } from './hooks/install';
import { checkEnvironment, launch, withTemporaryFolder, type Machine } from './launch';
import { watchFiles } from './reports/fresh-files';
import { readJunitFile } from './reports/junit';
import { loadFailures } from './reports/load-failures';
import { narrowSurefire, readMavenOutput, surefireReports } from './reports/maven';
import { readHookReports } from './reports/records';
import type { Report } from './reports/report';
import { tapReader } from './reports/tap';

const howToReport =
  'Let the command start it with the environment that it was given, or declare a JUnit report (--junit-xml)';

export interface CheckedCommand {
  outcome: CommandOutcome;
  wroteDeclaredReport: boolean;
}

/** Runs one check command and gathers the result of each test from whatever runners it started. */
export function runCheck(
  machine: Machine,
  request: CommandsRequest,
  command: string,
  reach: Reach,
): Promise<CheckedCommand> {
  const { root, rules } = request;
  const cwd = path.join(root, request.folder);
  const expected = reach.invocations.flatMap((invocation) => runnerOf(invocation) ?? []);
  const usesMaven = expected.includes('maven') || existsSync(path.join(cwd, 'pom.xml'));

  return withTemporaryFolder(async (temporary) => {
    const env = checkEnvironment(machine, request);
    const narrowing = usesMaven && request.only ? narrowSurefire(request.only, env) : null;
    const hooks = await installHooks({
      folder: temporary,
      command,
      env: { ...env, ...narrowing },
      only: request.only?.map((file) => path.join(root, file)) ?? null,
      ownReports:
        rules.junit_xml.length > 0 || reach.invocations.some(({ words }) => words.includes('no:junitxml')),
    });
    const declaredFiles = await watchFiles(rules.junit_xml, [...new Set([cwd, root])]);
    const surefireFiles = await watchFiles(usesMaven ? surefireReports : [], [root]);
    const tap = tapReader(root);
    const result = await launch(machine, request, { ...hooks, temporary, onLine: (line) => tap.add(line) });

    const readAll = async (files: string[], runner: string): Promise<Report[]> => {
      const read = [];
      for (const file of files) read.push(await readJunitFile(file, runner, { root, cwd }));
      return read;
    };
    const reports = await readHookReports(hooks.reports, root);
    if (existsSync(hooks.pytestFallback) && !reports.some(({ runner }) => runner === 'pytest')) {
      reports.push(...(await readAll([hooks.pytestFallback], 'pytest')));
    }
    if (usesMaven) {
      reports.push(
        ...(await readAll(await surefireFiles(), 'maven')),
        ...readMavenOutput(result.output, root),
      );
    }
    const declared = await readAll(await declaredFiles(), 'junit');
    reports.push(...withoutRepeats(declared, reports));
    const printed = tap.finish();
    if (reports.length === 0 && tap.seen()) reports.push({ runner: 'tap', ...printed, narrowed: false });

    const unreadable = declared.find(({ flaw }) => flaw !== null)?.flaw;
    const outcome = toOutcome(command, result, reports, expected);
    outcome.narrowed ||= narrowing !== null;
    // A crash excuses a runner's unfinished report, but a declared one may be all there is to go by.
    if (unreadable) outcome.fault ??= missingReport(command, unreadable);
    if (outcome.tests?.length === 0 && outcome.fault === null && result.exitCode !== 0) {
      outcome.tests = loadFailures(command, result.output, { root, cwd });
    }
    return { outcome, wroteDeclaredReport: declared.length > 0 };
  });
}

/** A declared report often repeats what a hook has already seen. */
function withoutRepeats(declared: Report[], others: Report[]): Report[] {
  const lastWord = (id: string): string => id.split(/[\s>:.]+/).at(-1) ?? '';
  const seen = new Set(others.flatMap(({ tests }) => tests.map(({ id }) => lastWord(id))));
  return declared.filter(
    ({ tests }) => tests.filter(({ id }) => seen.has(lastWord(id))).length * 2 <= tests.length,
  );
}

export function missingReport(command: string, cause: string): Fault {
  return { code: 'report_missing', message: `"${command}" left no usable test report: ${cause}.` };
}

function toOutcome(
  command: string,
  result: ProcessResult,
  reports: Report[],
  expected: string[],
): CommandOutcome {
  const runners = [...new Set(reports.length > 0 ? reports.map(({ runner }) => runner) : expected)];
  const tests = runners.length > 0 ? reports.flatMap((report) => report.tests) : null;
  const flawed = reports.find(({ flaw }) => flaw !== null);
  const silent = reports.length === 0 ? expected[0] : undefined;
  const flaw = flawed
    ? `${flawed.runner}: ${flawed.flaw ?? ''}`
    : silent && `${silent} reported nothing. ${howToReport}`;
  const testsRan = tests?.some(({ failure }) => failure !== 'load') ?? false;
  const fault =
    processFault(command, result, testsRan) ??
    (result.exitCode === 0 && flaw ? missingReport(command, flaw) : null);
  return {
    command,
    role: 'test',
    runner: runners.join(', ') || null,
    exit_code: result.exitCode,
    fault,
    tests,
    narrowed: reports.some(({ narrowed }) => narrowed),
    duration_ms: result.durationMs,
    excerpt: excerptOf(result.output, result.exitCode !== 0, tests),
    output: result.output,
  };
}
