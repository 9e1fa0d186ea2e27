import { mkdir, open, readFile } from 'node:fs/promises';
import path from 'node:path';
import { errorCode, InputError, messageOf } from '../core/errors';

/** Adds one line and syncs it. A line that a crash tore is closed first, so it cannot swallow the new one. */
export async function appendLine(file: string, value: object): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true });
  const handle = await open(file, 'a+');
  try {
    const { size } = await handle.stat();
    const last = Buffer.from('\n');
    if (size > 0) await handle.read(last, 0, 1, size - 1);
    await handle.appendFile(`${last.toString() === '\n' ? '' : '\n'}${JSON.stringify(value)}\n`);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** The lines that are not blank, with their numbers. Null when there is no such file. */
export async function readLines(file: string): Promise<{ text: string; place: string }[] | null> {
  try {
    const lines = new TextDecoder().decode(await readFile(file)).split('\n');
    return lines.flatMap((text, index) => (text.trim() ? { text, place: `${file}, line ${index + 1}` } : []));
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return null;
    throw new InputError('bad_file', `${file} cannot be read (${messageOf(error)}). Check its path.`);
  }
}

export function parseLine(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
