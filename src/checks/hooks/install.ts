import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Attachment, Job } from '../../toolchains/runner';
import { routeThroughShims, shimFiles } from './shims';

/** Puts the toolchains' reporters in place, and returns the command and the environment that start them. */
export async function installHooks(
  command: string,
  { root, hooks, reports, env: given, only }: Job,
  attachments: Attachment[],
): Promise<{ command: string; env: Record<string, string> }> {
  const all = (part: 'files' | 'options' | 'paths' | 'env'): Record<string, string> =>
    Object.fromEntries(attachments.flatMap((attachment) => Object.entries(attachment[part] ?? {})));
  const [env, options, paths] = [{ ...given, ...all('env') }, all('options'), all('paths')];
  const pathName = Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
  const shims = shimFiles(hooks, env[pathName] ?? '', attachments);
  const settings = {
    reports,
    only: only?.map((file) => path.join(root, file)) ?? null,
    options,
    paths: ['PATH', ...Object.keys(paths)],
  };

  await mkdir(reports);
  await Promise.all(
    Object.entries({ ...all('files'), ...shims, 'settings.json': JSON.stringify(settings) }).map(
      async ([name, text]) => {
        const file = path.resolve(hooks, name);
        await mkdir(path.dirname(file), { recursive: true });
        await writeFile(file, text, { mode: name in shims ? 0o755 : 0o644 });
      },
    ),
  );

  const putFirst = (parts: Record<string, string>, separator: string): Record<string, string> =>
    Object.fromEntries(
      Object.entries(parts).map(([name, text]) => [name, [text, env[name]].filter(Boolean).join(separator)]),
    );
  const shimFolders = Object.keys(shims).map((shim) => path.dirname(shim));
  return {
    command: routeThroughShims(command, hooks, attachments),
    env: {
      ...env,
      ...putFirst(options, ' '),
      ...putFirst({ ...paths, [pathName]: shimFolders.join(path.delimiter) }, path.delimiter),
      PANDA_CHECK_REPORTS: reports,
    },
  };
}
