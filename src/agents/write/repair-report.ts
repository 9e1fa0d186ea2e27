import { readFile, realpath, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { decodeText } from '../../system/text';
import { type Reading, validate } from '../reply';

const reportSchema = z.object({
  schema_version: z.literal(1),
  summary: z.string(),
  changed_files: z.array(z.string()),
});
const largestReport = 1_000_000;

/** Null when the path does not exist, or leads out of the copy through a link that a model may have written. */
async function within(root: string, file: string): Promise<string | null> {
  const real = await realpath(path.join(root, file)).catch(() => null);
  return real !== null && `${real}${path.sep}`.startsWith(`${await realpath(root)}${path.sep}`) ? real : null;
}

/** A report that is there before its step runs would pass for a fresh one. */
export async function removeReport(root: string, report: string): Promise<void> {
  const folder = await within(root, path.dirname(report));
  if (folder === null) return;
  const file = path.join(folder, path.basename(report));
  // A folder by that name is the project's own, and reading it as a report fails later.
  const found = await stat(file).catch(() => null);
  if (found?.isFile()) await rm(file);
}

export async function readReport(
  root: string,
  report: string,
): Promise<Reading<z.infer<typeof reportSchema>>> {
  const file = await within(root, report);
  if (file === null) return { problem: 'it was not written' };
  const found = await stat(file);
  if (!found.isFile() || found.size > largestReport) return { problem: 'it is not a file of at most 1 MB' };
  const text = decodeText(await readFile(file))?.text ?? '';
  try {
    return validate(reportSchema, JSON.parse(text));
  } catch {
    return { problem: 'it is not JSON' };
  }
}
