import path from 'node:path';
import type { CommandOutcome, CommandsRequest } from '../ports/checks';
import type { ProcessResult } from '../system/process';
import { toolchains } from '../toolchains/all';
import type { Reach } from '../toolchains/commands';
import type { Report } from '../toolchains/report';
import type { Attachment, Job } from '../toolchains/runner';
import { patientTapReader } from '../toolchains/tap';
import { excerptOf } from './excerpt';
import { processFault, type Fault } from './faults';
import { installHooks } from './hooks/install';
import { checkEnvironment, launch, withTemporaryFolder, type Machine } from './launch';
import { missesOnlyFloor } from './reports/floors';
import { watchLines } from './lines/watch';
import { watchFiles } from './reports/fresh-files';
import { readJunitFile } from './reports/junit';
import { loadFailures, markUncompiled } from './reports/load-failures';
import { readHookReports } from './reports/records';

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
  const expected = reach.invocations.flatMap(({ runner }) => runner?.name ?? []);

  return withTemporaryFolder(async (temporary) => {
    const job: Job = {
      root,
      cwd,
      env: checkEnvironment(machine, request),
      hooks: path.join(temporary, 'hooks'),
      reports: path.join(temporary, 'reports'),
      only: request.only,
      calls: reach.invocations.map(({ words }) => words),
      runners: expected,
      programs: reach.invocations.flatMap(({ written, folder }) => {
        const program = written.find((word) => !/^\w+=/.test(word)) ?? '';
        return /[\\/]/.test(program) ? [path.resolve(root, folder, program)] : [];
      }),
      folders: reach.invocations.map(({ folder }) => path.resolve(root, folder)),
      declaresReports: rules.junit_xml.length > 0,
      watch: (patterns) => watchFiles(patterns, [root]),
      async readJunit(files, runner, reading) {
        const read = [];
        for (const file of files) read.push(await readJunitFile(file, runner, { root, cwd, ...reading }));
        return read;
      },
    };
    const attachments = await Promise.all(
      toolchains.map(async (toolchain): Promise<Attachment> => toolchain.attach?.(job) ?? {}),
    );
    attachments.push(...watchLines(request.watch, job));
    const hooked = await installHooks(command, job, attachments);
    const declaredFiles = await watchFiles(rules.junit_xml, [...new Set([cwd, root])]);
    const tap = patientTapReader(root);
    const result = await launch(machine, request, { ...hooked, temporary, onLine: (line) => tap.add(line) });

    const reports = await readHookReports(job.reports, root);
    for (const attachment of attachments)
      reports.push(...((await attachment.collect?.(result.output, reports)) ?? []));
    const declared = await job.readJunit(await declaredFiles(), 'junit');
    reports.push(...withoutRepeats(declared, reports));
    const printed = reports.length === 0 ? tap.finish() : null;
    if (printed && tap.seen()) reports.push({ runner: 'tap', ...printed, narrowed: false });

    const unreadable = declared.find(({ flaw }) => flaw !== null)?.flaw;
    const outcome = toOutcome(command, result, reports, expected);
    outcome.narrowed ||= attachments.some(({ narrowed }) => narrowed);
    // A crash excuses a runner's unfinished report, but a declared one may be all there is to go by.
    if (unreadable) outcome.fault ??= missingReport(command, unreadable);
    if (outcome.tests?.length === 0 && outcome.fault === null && result.exitCode !== 0) {
      outcome.tests = loadFailures(command, result.output, { root, cwd });
    }
    outcome.tests &&= outcome.tests.map(markUncompiled);
    // A floor is set for all of a project's tests on the code that they were written for.
    const isPartial = request.testsOnly || outcome.narrowed;
    const isWhole = reports.every(({ flaw }) => flaw === null);
    if (isPartial && isWhole && missesOnlyFloor(outcome, reach)) outcome.floor_excused = true;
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
