import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { glob } from 'tinyglobby';
import { holdsSecretSettings } from '../core/secrets';
import { mapInBatches } from '../system/files';
import { decodeText } from '../system/text';
import { insideInstalled } from '../toolchains/files';
import { createGit, gitEnvironment, GitError, splitRecords } from './git/command';
import { generatedFinder } from './snapshots/generated';

const MAX_ENV_BYTES = 2 ** 20;
const PASSWORD_NAME = /passw(or)?d$|pass$|pwd$|secret$/i;
const SECRET_NAME =
  /key|secret|token|passw|pass$|pwd|credential|auth|salt|private|dsn|cookie|signing|webhook/i;
const ASSIGNMENT =
  /^[ \t]*(?:export[ \t]+)?([^\s=#]+)[ \t]*=[ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|([^\r\n]*))/gm;

/** The values in the workspace's .env-like files that are secrets by their name or their shape. */
export async function envFileSecrets(root: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const files = await envFiles(root, env);
  const found = await mapInBatches(files, async (file) => {
    const stats = await stat(path.join(root, file)).catch(() => null);
    const bytes =
      stats?.isFile() &&
      stats.size <= MAX_ENV_BYTES &&
      (await readFile(path.join(root, file)).catch(() => null));
    const text = (bytes && decodeText(bytes)?.text) || '';
    return [...text.matchAll(ASSIGNMENT)].flatMap(([, name = '', double, single, bare = '']) =>
      secretsIn(name, double ?? single ?? bare.replace(/\s+#.*/, '').trim()),
    );
  });
  return withoutNames(found.flat(), root, env);
}

/** A password is often the project's own name, and masking that would garble its paths. */
async function withoutNames(secrets: string[], root: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const words = secrets.filter((secret) => /^[a-z][a-z_-]{7,40}$/i.test(secret));
  if (words.length === 0) return secrets;
  const git = createGit({ cwd: root, env: gitEnvironment(env), signal: new AbortController().signal });
  const paths = await git.text(['ls-files', '--', ...words.map((word) => `*${word}*`)]).catch(() => '');
  return secrets.filter((secret) => !words.includes(secret) || !`${root}\n${paths}`.includes(secret));
}

/** Most settings are not secrets, and masking `production` or a port would mangle ordinary code. */
function secretsIn(name: string, value: string): string[] {
  const url = /^[a-z][\w+.-]*:\/\/(?:[^\s/:@]*:([^\s@]+)@)?/i.exec(value);
  if (url)
    return [
      url[1] ?? '',
      ...value
        .slice(url[0].length)
        .split(/[/?&=@:#]/)
        .filter(looksRandom),
    ];
  if (/^(\$\{?\w+\}?|\$\(.*\)|(\.{0,2}|~)\/[\w./-]*\.\w{1,5}|\d{1,7})$/.test(value)) return [];
  if (/^(\d{1,10}|[a-z]{1,11})$/.test(value) && !PASSWORD_NAME.test(name)) return [];
  return SECRET_NAME.test(name) || looksRandom(value) ? [value] : [];
}

/** Long, with letters and digits that alternate more often than in a name or a version. */
export function looksRandom(value: string): boolean {
  return /^[\w+/=.-]{16,}$/.test(value) && (value.match(/[a-z]\d|\d[a-z]/gi)?.length ?? 0) >= 3;
}

/** Whether git tracks them, ignores them or neither. */
async function envFiles(root: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const search = async (folder: string, deep: number): Promise<string[]> => {
    const ignore = ['**/.git', ...insideInstalled];
    const options = { cwd: path.join(root, folder), dot: true, deep, ignore, followSymbolicLinks: false };
    return (await glob(['**/.*', '**/*.env'], options)).map((file) => folder + file);
  };
  let files: string[];
  try {
    const git = createGit({ cwd: root, env: gitEnvironment(env), signal: new AbortController().signal });
    const findGenerated = generatedFinder(root);
    const listings = await Promise.all([
      git.bytes(['ls-files', '-z', '--others', '--directory']),
      git.bytes(['ls-files', '-z', '--', '.*', '*/.*', '*.env']),
    ]);
    const listed = listings.flatMap((listing) => splitRecords(listing));
    const folders = listed.filter((file) => file.endsWith('/') && !findGenerated(file));
    files = listed.concat((await mapInBatches(folders, (folder) => search(folder, 3), 8)).flat());
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    files = await search('', 6);
  }
  return files.filter(holdsSecretSettings);
}
