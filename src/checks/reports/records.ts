import { createReadStream, existsSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { splitLines } from '../../system/process-output';
import { largestReport, toTestCase, type Report } from '../../toolchains/report';
import { runnerNamed } from '../commands/programs';

/** A hook writes one file of these lines for each start of a runner. */
const recordSchema = z.discriminatedUnion('type', [
  /** `file` is set when the process runs that one file. */
  z.object({ type: z.literal('start'), runner: z.string(), file: z.string().optional() }),
  z.object({
    type: z.literal('test'),
    file: z.string().nullish(),
    name: z.string().nullish(),
    line: z.number().nullish(),
    status: z.enum(['passed', 'failed', 'skipped']),
    failure: z.enum(['assertion', 'error', 'load']).nullish(),
    message: z.string().nullish(),
  }),
  /** Where the packages or targets that the log names are. */
  z.object({ type: z.literal('places'), places: z.record(z.string(), z.string()) }),
  z.object({ type: z.literal('narrowed') }),
  z.object({ type: z.literal('end') }),
]);
type HookRecord = z.infer<typeof recordSchema>;

export async function readHookReports(folder: string, root: string): Promise<Report[]> {
  const names = existsSync(folder) ? await readdir(folder) : [];
  const reports: Report[] = [];
  for (const name of names.filter((entry) => entry.endsWith('.jsonl')).sort()) {
    reports.push(await readHookReport(path.join(folder, name), root));
  }
  return reports;
}

async function readHookReport(file: string, root: string): Promise<Report> {
  if ((await stat(file)).size > largestReport) {
    return { runner: 'The runner', tests: [], flaw: 'its report is too large to read', narrowed: false };
  }
  const lines = (await readFile(file, 'utf8')).split('\n').filter(Boolean);
  const records = lines.flatMap(parseRecord);
  const start = records.find((record) => record.type === 'start');
  const ended = records.some((record) => record.type === 'end');
  const report: Report = {
    runner: start?.runner ?? 'The runner',
    tests: records.filter((record) => record.type === 'test').map((record) => toTestCase(record, root)),
    flaw: ended ? null : 'it stopped before it had reported every test',
    narrowed: records.some((record) => record.type === 'narrowed'),
  };
  if (records.length < lines.length) report.flaw = 'its report is damaged';
  if (!ended && start?.file) {
    const message = 'The process was ended before its tests finished.';
    report.tests.push(toTestCase({ file: start.file, status: 'failed', message }, root));
  }

  const reader = runnerNamed(report.runner)?.readLog?.(
    root,
    records.find((item) => item.type === 'places')?.places ?? {},
  );
  const log = file.replace(/\.jsonl$/, '.log');
  if (!reader || !existsSync(log)) return report;
  const splitter = splitLines(2 ** 20, (line) => reader.add(line));
  for await (const chunk of createReadStream(log, 'utf8')) splitter.add(chunk as string);
  splitter.end();
  const { tests, flaw } = await reader.finish();
  return { ...report, tests, flaw: report.flaw ?? flaw };
}

function parseRecord(line: string): HookRecord[] {
  try {
    return [recordSchema.parse(JSON.parse(line))];
  } catch {
    return [];
  }
}
