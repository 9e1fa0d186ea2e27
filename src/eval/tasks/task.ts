import { existsSync } from 'node:fs';
import { lstat, readdir, readFile, readlink } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { kindSchema, type CheckRules } from '../../core/contract';
import { leavesRoot } from '../../core/contract/scope';
import { digest, sha256 } from '../../core/digest';
import { InputError } from '../../core/errors';
import { listed } from '../../core/wording';
import { parseJsonFile } from '../../runtime/config/json-file';
import { readInput } from '../../runtime/config/location';

const text = z.string().trim().min(1);
const texts = z.array(text).default([]);
const commit = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, 'must be a full commit id.');

const specSchema = z.strictObject({
  schema_version: z.literal(1),
  prompt: text,
  kind: kindSchema.default('fix'),
  verification_commands: z.array(text).min(1),
  setup_commands: texts,
  build_commands: texts,
  junit_xml: texts,
  /** Further paths that grading takes from the base, and not from the change. */
  test_paths: texts,
  /** Test files of the base that the hidden tests replace under another name, or drop. */
  removed_tests: z.array(text.refine((name) => !leavesRoot(name), 'must be inside the project.')).default([]),
  timeout_seconds: z.number().positive().default(600),
  sandbox: z.enum(['auto', 'off']).default('auto'),
  /** How often the seats' models are known to have met this task elsewhere. */
  prior_exposures: z.int().min(0).default(0),
  /** In place of a `base` folder. The repository's path is from the task's folder. */
  source: z.strictObject({ repository: text, base_commit: commit, fix_commit: commit.optional() }).optional(),
});
export type TaskSpec = z.input<typeof specSchema>;

export interface Task extends z.output<typeof specSchema> {
  name: string;
  folder: string;
  /** Of everything that an attempt or its grade depends on. */
  hash: string;
}

/** The tasks in a folder, or the folder itself if it is one. With `names`, only those. */
export async function loadTasks(given: string, names: string[] = []): Promise<Task[]> {
  const folder = path.resolve(given);
  const entries = await readdir(folder).catch((): string[] => []);
  const folders = entries.includes('task.json')
    ? [folder]
    : entries
        .sort()
        .map((name) => path.join(folder, name))
        .filter((inner) => existsSync(path.join(inner, 'task.json')));
  if (folders.length === 0) {
    throw new InputError(
      'no_tasks',
      `${folder} holds no task. Name a folder of tasks, or make some with "panda eval import".`,
    );
  }
  const known = folders.map((inner) => path.basename(inner));
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new InputError('no_tasks', `There is no task "${unknown}". The tasks are ${listed(known, 20)}.`);

  const tasks: Task[] = [];
  for (const inner of folders) {
    if (names.length === 0 || names.includes(path.basename(inner))) tasks.push(await loadTask(inner));
  }
  return tasks;
}

export async function loadTask(folder: string): Promise<Task> {
  const file = path.join(folder, 'task.json');
  const spec = parseJsonFile(await readInput(file, 'task'), file, specSchema);
  const parts = [...(spec.source ? [] : ['base']), 'hidden', 'reference.patch'];
  const missing = parts.filter((part) => !existsSync(path.join(folder, part)));
  if (missing.length > 0)
    throw new InputError('bad_file', `The task ${folder} lacks ${listed(missing)}. Add what is missing.`);

  // Where a machine keeps the repository is no part of the task.
  const content = [{ ...spec, source: spec.source?.base_commit }];
  const files = await Promise.all(parts.map((part) => fingerprint(path.join(folder, part))));
  return { ...spec, name: path.basename(folder), folder, hash: digest([content, files]) };
}

async function fingerprint(file: string): Promise<string> {
  const found = await lstat(file);
  if (found.isSymbolicLink()) return digest(['link', await readlink(file)]);
  if (!found.isDirectory()) return sha256(await readFile(file));
  const entries: string[][] = [];
  for (const name of (await readdir(file)).sort())
    entries.push([name, await fingerprint(path.join(file, name))]);
  return digest(entries);
}

export function rulesOf(task: Task): CheckRules {
  const { setup_commands, build_commands, junit_xml, test_paths, timeout_seconds } = task;
  return {
    ...{ setup_commands, build_commands, junit_xml, test_paths, timeout_seconds },
    commands: task.verification_commands,
    carry_files: [],
    no_check_paths: [],
  };
}
