import { chmod, stat, writeFile } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { despiteScanners } from './platform';

/**
 * Replaces a file in one step, or fails and leaves it as it was. write-file-atomic alone takes a short write for
 * a whole one, so on a nearly full disk it would put a cut-off file in place and report success.
 */
export async function writeWhole(
  file: string,
  content: string | Uint8Array,
  options: { mode?: number; fsync?: boolean } = {},
): Promise<void> {
  const fill = async (temporary: string): Promise<void> => {
    const { mode } = await stat(temporary);
    const readOnly = (mode & 0o200) === 0;
    if (readOnly) await chmod(temporary, mode | 0o200);
    await writeFile(temporary, content);
    if (readOnly) await chmod(temporary, mode);
  };
  // eslint-disable-next-line @typescript-eslint/no-misused-promises -- the library awaits it; its types do not say so
  await despiteScanners(() => writeFileAtomic(file, '', { ...options, tmpfileCreated: fill }));
}
