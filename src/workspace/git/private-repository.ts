import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { replaceFile } from '../../system/files';
import { isWindows } from '../../system/platform';

export type ObjectFormat = 'sha1' | 'sha256';

/** As `info/attributes`, this outranks every `.gitattributes`: files are their blobs, byte for byte. */
const VERBATIM = '* -text -filter -ident -working-tree-encoding !eol !diff\n';

/** Lays out a git directory without a process, and so without the user's templates and hooks. */
export async function createRepository(
  gitDir: string,
  options: { format: ObjectFormat; verbatim: boolean; borrow?: string; commit?: string },
): Promise<void> {
  const { format, verbatim, borrow, commit } = options;
  const unix = !isWindows();
  const config = [
    '[core]',
    `repositoryformatversion = ${format === 'sha1' ? 0 : 1}`,
    `filemode = ${String(unix)}`,
    ...(unix ? [] : ['symlinks = false']),
    ...(format === 'sha1' ? [] : ['[extensions]', `objectformat = ${format}`]),
  ];
  const files = {
    config: `${config.join('\n')}\n`,
    ...(verbatim && { 'info/attributes': VERBATIM }),
    ...(borrow !== undefined && { 'objects/info/alternates': `${borrow}\n` }),
    ...(commit !== undefined && { 'refs/heads/scratch': `${commit}\n` }),
  };
  await Promise.all([
    ...['objects', 'refs'].map((name) => mkdir(path.join(gitDir, name), { recursive: true })),
    ...Object.entries(files).map(([name, content]) => replaceFile(path.join(gitDir, name), content)),
  ]);
  // Last, since its presence says that the rest is there.
  await replaceFile(path.join(gitDir, 'HEAD'), 'ref: refs/heads/scratch\n');
}
