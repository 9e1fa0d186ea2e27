import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { z } from 'zod';
import { explained } from '../../system/disk';
import { writeWhole } from '../../system/write-whole';
import { parseJsonFile } from './json-file';
import type { Location } from './location';
import { projectFileName, workingCopy } from './project-file';

type Lists = Record<string, string[]>;

const anyFile = z.record(z.string(), z.unknown());

/** What would be added to the project's file. A key that it has is the user's, unless they `named` another value. */
export async function unsavedSettings(
  location: Location,
  found: Lists,
  named: string[],
): Promise<{ file: string; settings: Lists }> {
  const file = path.posix.join(location.folder, projectFileName);
  const present = parseJsonFile((await workingCopy(location)) ?? '{}', file, anyFile);
  const isNews = ([key, value]: [string, string[]]): boolean =>
    value.length > 0 &&
    (!(key in present) || (named.includes(key) && JSON.stringify(present[key]) !== JSON.stringify(value)));
  return { file, settings: Object.fromEntries(Object.entries(found).filter(isNews)) };
}

/** Keeps the file's other keys and its comments. */
export async function saveSettings(location: Location, settings: Lists): Promise<void> {
  let text = (await workingCopy(location)) ?? '{}\n';
  parseJsonFile(text, projectFileName, anyFile);
  for (const [key, value] of Object.entries(settings))
    text = applyEdits(
      text,
      modify(text, [key], value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }),
    );
  const file = path.join(location.root, location.folder, projectFileName);
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await writeWhole(file, text);
  } catch (error) {
    throw explained(error, path.dirname(file));
  }
}
