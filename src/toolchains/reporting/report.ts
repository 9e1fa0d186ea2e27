// How every reporter that runs in Node writes its records. It is bundled into each of them.
import fs from 'node:fs';
import path from 'node:path';

interface Settings {
  /** The folder for the records. */
  reports: string;
  /** Absolute paths of the only test files to run. */
  only: string[] | null;
  /** What Panda added to each variable. */
  options: Record<string, string>;
  /** The variables to which it added folders. */
  paths: string[];
}

export interface TestRecord {
  file: string | undefined;
  /** Null stands for the whole file. */
  name: string | null;
  line?: number | null;
  status: 'passed' | 'failed' | 'skipped';
  failure?: 'assertion' | 'error' | 'load';
  message?: string;
}

export interface Report {
  /** Where to copy the output of a runner that is read from its text. */
  log: string;
  test(test: TestRecord): void;
  /** Says where the packages or targets that the log names are. */
  places(places: Record<string, string>): void;
  narrowed(): void;
  end(): void;
}

// Taken now, because tests replace these with mocks.
const { existsSync, openSync, readFileSync, realpathSync, writeSync } = fs;
const { stringify } = JSON;

/** The folder that holds the reporters during a check. */
export const hooks = __dirname.replace(/[\\/]node_modules$/, '');
export const settings = JSON.parse(readFileSync(path.join(hooks, 'settings.json'), 'utf8')) as Settings;

let opened = 0;

export function realPath(file: string): string {
  try {
    return realpathSync(file);
  } catch {
    return file;
  }
}

export const isActive = (): boolean => process.env.PANDA_CHECK_REPORTS === settings.reports;

export const isWanted = (file: string): boolean =>
  settings.only === null || settings.only.includes(realPath(file));

/** The wanted files that can be put on a runner's command line. None if it selects files itself, or may. */
export function filesToName(args: string[], isTest = /./): string[] {
  if (args.some((arg) => !arg.startsWith('-') || arg === '--')) return [];
  const here = realPath(process.cwd()) + path.sep;
  return (settings.only ?? [])
    .filter((file) => file.startsWith(here) && isTest.test(file) && existsSync(file))
    .map((file) => `./${file.slice(here.length).split(path.sep).join('/')}`);
}

export function openReport(runner: string, file?: string): Report {
  const name = path.join(settings.reports, [Date.now(), process.pid, opened++].join('-'));
  const descriptor = openSync(`${name}.jsonl`, 'a');
  const write = (record: object): void => void writeSync(descriptor, `${stringify(record)}\n`);
  write({ type: 'start', runner, file });
  return {
    log: `${name}.log`,
    test: (test) => write({ type: 'test', ...test }),
    places: (places) => write({ type: 'places', places }),
    narrowed: () => write({ type: 'narrowed' }),
    end: () => write({ type: 'end' }),
  };
}

/** From here on this process is the runner. Runners that its tests start are theirs, and report nothing. */
export function claimReport(runner: string, file?: string): Report {
  const { env } = process;
  const set = (name: string, value: string): void => {
    if (value === '') Reflect.deleteProperty(env, name);
    else env[name] = value;
  };
  delete env.PANDA_CHECK_REPORTS;
  for (const [name, text] of Object.entries(settings.options)) {
    set(name, (env[name] ?? '').replace(text, '').trim());
  }
  for (const name of settings.paths) {
    const entries = (env[name] ?? '').split(path.delimiter);
    set(name, entries.filter((entry) => !entry.startsWith(hooks)).join(path.delimiter));
  }
  return openReport(runner, file);
}
