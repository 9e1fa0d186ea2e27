import { readFile, realpath } from 'node:fs/promises';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Plan } from '../core/contract';
import { InputError } from '../core/errors';
import { decodeText } from '../system/text';
import type { Session } from './command';

/** A relative name is looked for in the current folder, then in the workspace. */
export async function locate(file: string, { panda }: Session): Promise<string> {
  const found = await realpath(file).catch(() =>
    realpath(path.resolve(panda.root, panda.folder, file)).catch(() => null),
  );
  return found ?? path.resolve(file);
}

/** `-` is the standard input. */
export async function readPlan(name: string, session: Session): Promise<Plan> {
  const file = name === '-' ? null : await locate(name, session);
  const bytes = await (file === null ? buffer(process.stdin) : readFile(file)).catch((error: unknown) => {
    const { code = 'unreadable' } = error as NodeJS.ErrnoException;
    const cause = { ENOENT: 'does not exist', EISDIR: 'is a folder' }[code] ?? `cannot be read (${code})`;
    throw new InputError('bad_file', `The plan ${name} ${cause}. Name the file that holds the plan.`);
  });
  const text = decodeText(bytes)?.text;
  if (text === undefined)
    throw new InputError('bad_file', `The plan ${name} is not text. Save it as Markdown or plain text.`);
  const relative = file && path.relative(session.panda.root, file);
  const inside = relative && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
  return {
    text,
    path: inside ? relative.split(path.sep).join('/') : file && path.basename(file),
    first_line: 1,
    ...(file !== null && !inside && { outside: true }),
  };
}
