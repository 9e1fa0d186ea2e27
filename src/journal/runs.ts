import { constants } from 'node:fs';
import { cp, readFile, rm, rmdir, stat, utimes } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { InputError } from '../core/errors';
import { gateFileOf, reportFiles } from '../core/run/report-files';
import { listed } from '../core/wording';
import { ifPresent, makeFolder, namesIn, privateFile, syncFolder, writingIn } from '../system/disk';
import { writeWhole } from '../system/write-whole';
import { blobFolder, earlierRunFolder, journalFile, labelFile } from './layout';
import { scanJournal } from './read';
import { lockRun } from './run-locks';
import { renameFile } from '../system/files';

export interface RunLocation {
  id: string;
  directory: string;
}

/** What `runs` holds for a run: its folder, or a pointer to an output folder. */
export interface Listing {
  id: string;
  entry: string;
  pointer: boolean;
  /** Null when the output folder has gone. */
  directory: string | null;
  created: number;
  /** False until the first event is recorded. */
  started: boolean;
}

const idPattern = /^[\w-]+$/;
const pointerSuffix = '.pointer';

const labelSchema = z.object({ id: z.string().regex(idPattern), created: z.number(), entry: z.string() });
type Label = z.infer<typeof labelSchema>;

/** What a run leaves for people. The preflight file stays, since the next run may be the one that it approves. */
const reports = [reportFiles.summary, reportFiles.result, reportFiles.trace];

let lastCreated = 0;

/** Returns the folder for the run's journal and reports. An output folder's earlier run moves to a subfolder. */
export async function createRun(home: string, id: string, outputDir?: string): Promise<string> {
  const directory = outputDir === undefined ? path.join(home, 'runs', id) : path.resolve(outputDir);
  const entry = outputDir === undefined ? directory : path.join(home, 'runs', id + pointerSuffix);
  lastCreated = Math.max(Date.now(), lastCreated + 1);
  const label = JSON.stringify({ id, created: lastCreated, entry } satisfies Label);

  await writingIn(home, () => makeFolder(path.join(home, 'runs')));
  await writingIn(directory, async () => {
    await makeFolder(directory);
    const earlier = await runIn(directory);
    const lock = await lockRun(directory, earlier?.id ?? id);
    try {
      await setAside(directory);
      await writeWhole(labelFile(directory), label, { mode: privateFile });
      if (outputDir !== undefined) await writeWhole(entry, directory, { mode: privateFile });
      await syncFolder(path.join(home, 'runs'));
    } finally {
      await lock.release();
    }
  });
  return directory;
}

/** The journal moves last and in one step, so a crash leaves the earlier run whole in one place or the other. */
async function setAside(directory: string): Promise<void> {
  if (!(await hasJournal(directory))) return;
  const earlier = await runIn(directory);
  const target = earlierRunFolder(directory, earlier?.id ?? `unknown-${Date.now()}`);
  await makeFolder(target);
  for (const part of [blobFolder, labelFile]) {
    await ifPresent(cp(part(directory), part(target), { recursive: true, mode: constants.COPYFILE_FICLONE }));
  }
  for (const name of [...reports, ...(await namesIn(path.join(directory, 'gates'))).map(gateFileOf)]) {
    if (!(await ifPresent(stat(path.join(directory, name))))) continue;
    await makeFolder(path.dirname(path.join(target, name)));
    await renameFile(path.join(directory, name), path.join(target, name));
    // A reviewer's folder goes with its gate, unless it holds something of the user's.
    if (name.includes('/')) await rmdir(path.dirname(path.join(directory, name))).catch(() => undefined);
  }
  await renameFile(journalFile(directory), journalFile(target));
  await rm(blobFolder(directory), { recursive: true, force: true });
}

/** `ref` is an id, a unique start of one, an output folder, or null for the latest run. */
export async function findRun(
  home: string,
  ref: string | { directory: string } | null,
): Promise<RunLocation> {
  if (ref !== null && typeof ref === 'object') {
    const directory = path.resolve(ref.directory);
    const run = await runIn(directory);
    if (run) return run;
    throw new InputError(
      'no_run',
      `${directory} holds no run. Give the folder that was the run's --output-dir.`,
    );
  }
  const named = ref !== null && idPattern.test(ref) ? await listingOf(home, ref) : null;
  if (named?.directory) return { id: named.id, directory: named.directory };

  const matches = (await listRuns(home)).filter(
    ({ id }) => ref === null || (ref !== '' && id.startsWith(ref)),
  );
  const [first] = matches;
  if (!first) {
    throw new InputError(
      'no_run',
      ref === null
        ? 'This workspace has no runs yet. Start one with "panda check" or "panda run".'
        : `This workspace has no run "${ref}". "panda runs" lists them.`,
    );
  }
  if (ref !== null && matches.length > 1) {
    const ids = listed(matches.map(({ id }) => id));
    throw new InputError('ambiguous_run', `"${ref}" could be any of ${ids}. Give more of the id.`);
  }
  return first;
}

/** Newest first. */
export async function listRuns(home: string): Promise<RunLocation[]> {
  return (await listings(home)).flatMap(({ id, directory, started }) =>
    directory !== null && started ? [{ id, directory }] : [],
  );
}

export async function listings(home: string): Promise<Listing[]> {
  const ids = (await namesIn(path.join(home, 'runs'))).map((name) => path.basename(name, pointerSuffix));
  const found = await Promise.all(ids.filter((id) => idPattern.test(id)).map((id) => listingOf(home, id)));
  return found.filter((listing) => listing !== null).sort((a, b) => b.created - a.created);
}

async function listingOf(home: string, id: string): Promise<Listing | null> {
  const own = path.join(home, 'runs', id);
  const output = await ifPresent(readFile(own + pointerSuffix, 'utf8'));
  const entry = output === null ? own : own + pointerSuffix;
  const status = await ifPresent(stat(entry));
  if (!status || (output === null && !status.isDirectory())) return null;
  const directory = output === null ? own : await followPointer(output, id);
  return {
    id,
    entry,
    pointer: output !== null,
    directory,
    created: (directory === null ? null : await readLabel(directory))?.created ?? status.mtimeMs,
    started: directory !== null && (await hasJournal(directory)),
  };
}

async function followPointer(output: string, id: string): Promise<string | null> {
  const earlier = earlierRunFolder(output, id);
  if (await hasJournal(earlier)) return earlier;
  return (await runIn(output).catch(() => null))?.id === id ? output : null;
}

/** A journal that was copied without its label still names its run. */
async function runIn(directory: string): Promise<RunLocation | null> {
  const label = await readLabel(directory);
  if (label) return { id: label.id, directory };
  const first = (await scanJournal(directory)).entries[0]?.event;
  return first?.type === 'run_started' && idPattern.test(first.run_id)
    ? { id: first.run_id, directory }
    : null;
}

async function hasJournal(directory: string): Promise<boolean> {
  return ((await stat(journalFile(directory)).catch(() => null))?.size ?? 0) > 0;
}

export async function readLabel(directory: string): Promise<Label | null> {
  try {
    return labelSchema.parse(JSON.parse(await readFile(labelFile(directory), 'utf8')));
  } catch {
    return null;
  }
}

/** Lets a host that watches `runs` notice a run that lives in an output folder. */
export async function announce(label: Label | null): Promise<void> {
  if (!label || path.basename(label.entry, pointerSuffix) !== label.id) return;
  await utimes(label.entry, new Date(), new Date()).catch(() => undefined);
}
