import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { goReporters } from '../../toolchains/go/reporters';
import { javascriptReporters } from '../../toolchains/javascript/reporters';
import { pythonReporters } from '../../toolchains/python/reporters';
import { rustReporters } from '../../toolchains/rust/reporters';
import { quoteForShell, routeThroughShims, shimFiles } from './shims';

interface HookRequest {
  /** An empty temporary folder. */
  folder: string;
  command: string;
  env: Record<string, string>;
  /** Absolute paths of the only test files to run. */
  only: string[] | null;
  /** The project writes JUnit reports of its own, whose place must not be overridden. */
  ownReports: boolean;
}

interface Hooks {
  command: string;
  env: Record<string, string>;
  /** Where the hooks leave their records. */
  reports: string;
  /** Where pytest writes JUnit XML, for commands that lose the plugin. */
  pytestFallback: string;
}

const programs = { ...javascriptReporters, ...pythonReporters, ...goReporters, ...rustReporters };

/** Makes runners report each test through the environment alone, however deep in scripts they start. */
export async function installHooks({ folder, command, env, only, ownReports }: HookRequest): Promise<Hooks> {
  const hooks = path.join(folder, 'hooks');
  const reports = path.join(folder, 'reports');
  const pytestFallback = path.join(reports, 'pytest.xml');
  const options = {
    NODE_OPTIONS: `--require ${JSON.stringify(path.join(hooks, 'preload.cjs'))}`,
    ...(ownReports ? {} : { PYTEST_ADDOPTS: `--junitxml=${quoteForShell(pytestFallback)}` }),
  };
  const pathName = Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
  const shims = shimFiles(hooks, env[pathName] ?? '', options.NODE_OPTIONS);
  const files = { ...programs, ...shims, 'settings.json': JSON.stringify({ reports, only, options }) };

  await mkdir(reports);
  await Promise.all(
    Object.entries(files).map(async ([name, text]) => {
      const file = path.resolve(hooks, name);
      await mkdir(path.dirname(file), { recursive: true });
      await writeFile(file, text, { mode: name in shims ? 0o755 : 0o644 });
    }),
  );

  const join = (parts: (string | undefined)[], separator: string): string =>
    parts.filter(Boolean).join(separator);
  const added = {
    ...Object.fromEntries(
      Object.entries(options).map(([name, text]) => [name, join([text, env[name]], ' ')]),
    ),
    [pathName]: join(
      [...Object.keys(shims).map((shim) => path.dirname(shim)), env[pathName]],
      path.delimiter,
    ),
    PYTHONPATH: join([path.join(hooks, 'python'), env.PYTHONPATH], path.delimiter),
    PANDA_CHECK_REPORTS: reports,
  };
  return { command: routeThroughShims(command, hooks), env: { ...env, ...added }, reports, pytestFallback };
}
