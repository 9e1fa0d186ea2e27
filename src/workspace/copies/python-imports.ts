import path from 'node:path';
import { textOf } from '../../system/disk';
import relocate from '../../toolchains/python/reporters/relocate.py?text';
import { replaceFile } from '../files';
import type { Relocation } from './clone';

/**
 * An environment outside the workspace (a shared venv, conda, Poetry's cache) cannot be cloned, and which one a
 * command will use cannot be known. So whichever interpreter starts turns its editable installs to the copy.
 */
const siteCustomize = ({ from, to }: Relocation): string =>
  `${relocate}\n_relocate(${JSON.stringify(from)}, ${JSON.stringify(to)})\n`;

/** Returns the folder to put first on `PYTHONPATH`. */
export async function writeImportRedirect(slot: string, relocation: Relocation): Promise<string> {
  const file = path.join(slot, 'python', 'sitecustomize.py');
  const source = siteCustomize(relocation);
  if ((await textOf(file)) !== source) await replaceFile(file, source);
  return path.dirname(file);
}
