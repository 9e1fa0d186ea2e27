import { mkdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { InputError, messageOf } from '../../core/errors';
import { writeWhole } from '../../system/write-whole';
import { chart } from './chart';
import { markdown, sections } from './markdown';
import { blindedSample, ratingsFile, readRatings } from './ratings';
import { buildReport, type Report } from './report';
import { filesNamed, readResults } from './results';

interface Written {
  report: Report;
  text: string;
  files: string[];
}

/** Merges the results in the folders, and writes the report, its charts and any sample for rating. */
export async function writeReport(
  folders: string[],
  outputDir: string,
  sampleSize: number | undefined,
): Promise<Written> {
  const results = await readResults(folders);
  const report = buildReport(results, await readRatings(await filesNamed(ratingsFile, folders)));
  const text = markdown(report);
  const contents = new Map([['report.md', text]]);
  for (const { key, title, chartFile } of sections)
    if (report[key].length > 0) contents.set(chartFile, chart(report[key], title));
  if (sampleSize !== undefined) {
    const lines = blindedSample(results.finished, sampleSize).map((unit) => `${JSON.stringify(unit)}\n`);
    contents.set('rating_sample.jsonl', lines.join(''));
  }
  try {
    await mkdir(outputDir, { recursive: true });
    // A chart of earlier results must not stand beside this report.
    for (const { chartFile } of sections) await rm(path.join(outputDir, chartFile), { force: true });
    for (const [name, content] of contents) await writeWhole(path.join(outputDir, name), content);
  } catch (error) {
    throw new InputError(
      'bad_file',
      `${outputDir} cannot be written (${messageOf(error)}). Name another --output-dir.`,
    );
  }
  return { report, text, files: [...contents.keys()].map((name) => path.join(outputDir, name)) };
}
