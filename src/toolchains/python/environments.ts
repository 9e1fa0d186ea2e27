// Where developers keep a project's environment. Nothing here makes one.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { glob } from 'tinyglobby';
import { textOf } from '../../system/disk';
import { findExecutable, homeFolder } from '../../system/executables';
import { runProcess } from '../../system/process';
import { isWindows } from '../../system/platform';

export interface Environment {
  /** Absolute. */
  prefix: string;
  /** A copy gets a clone of it, so commands name it by a relative path. */
  cloned?: boolean;
  /** It holds the project as it was when it was last installed. */
  frozen?: boolean;
}

type Finder = (folder: string, env: NodeJS.ProcessEnv) => Promise<Environment[]>;

const usualNames = ['.venv', 'venv', 'env'];
const ANSWER_MS = 30_000;

export const interpreterIn = (prefix: string, windows = isWindows()): string | undefined =>
  (windows ? ['Scripts/python.exe', 'python.exe'] : ['bin/python'])
    .map((file) => path.join(prefix, file))
    .find((file) => existsSync(file));

export async function hasModule({ prefix }: Environment, name: string): Promise<boolean> {
  const patterns = [`lib/*/site-packages/${name}/__init__.py`, `Lib/site-packages/${name}/__init__.py`];
  if ((await glob(patterns, { cwd: prefix, expandDirectories: false })).length > 0) return true;
  return /^include-system-site-packages *= *true/im.test(await read(prefix, 'pyvenv.cfg'));
}

const read = async (...parts: string[]): Promise<string> => (await textOf(path.join(...parts))) ?? '';
const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);
const newestFirst = (a: string, b: string): number => b.localeCompare(a, 'en', { numeric: true });

/** The folders that a manager prints. It is asked in the workspace, since it names them by the project's path. */
async function ask(
  [program = '', ...args]: string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<Environment[]> {
  const found = (await findExecutable(program, env)).path;
  if (found === null) return [];
  const signal = new AbortController().signal;
  const { stdout } = await runProcess({
    command: [found, ...args],
    cwd,
    env,
    signal,
    deadline: Date.now() + ANSWER_MS,
  });
  return stdout
    .split(/\r?\n/)
    .filter((line) => path.isAbsolute(line))
    .map((prefix) => ({ prefix }));
}

export const inFolder: Finder = async (folder) => {
  const others = (await namesIn(folder)).filter((name) => /env/i.test(name)).sort(newestFirst);
  return [...new Set([...usualNames, ...others])].map((name) => ({
    prefix: path.join(folder, name),
    cloned: !existsSync(path.join(folder, name, 'conda-meta')),
  }));
};

const uv: Finder = (folder, { UV_PROJECT_ENVIRONMENT: named }) =>
  Promise.resolve(
    named && existsSync(path.join(folder, 'uv.lock')) ? [{ prefix: path.resolve(folder, named) }] : [],
  );

const poetry: Finder = async (folder, env) =>
  existsSync(path.join(folder, 'poetry.lock')) ||
  /^\[tool\.poetry\b/m.test(await read(folder, 'pyproject.toml'))
    ? ask(['poetry', 'env', 'info', '--path'], folder, env)
    : [];

const pipenv: Finder = async (folder, env) =>
  existsSync(path.join(folder, 'Pipfile')) ? ask(['pipenv', '--venv'], folder, env) : [];

const pdm: Finder = async (folder) => {
  const prefix = path.resolve(folder, (await read(folder, '.pdm-python')).trim(), '../..');
  const isChosen = existsSync(path.join(folder, '.pdm-python'));
  return isChosen && existsSync(path.join(prefix, 'pyvenv.cfg')) ? [{ prefix }] : [];
};

/** Conda and Mamba list every environment that they make in one file. */
const conda: Finder = async (folder, env) => {
  const text = (await read(folder, 'environment.yml')) || (await read(folder, 'environment.yaml'));
  const name = /^name:\s*["']?([^\s"'#]+)/m.exec(text)?.[1];
  if (name === undefined) return [];
  const known = (await read(homeFolder(env), '.conda/environments.txt')).split(/\r?\n/);
  return known.filter((prefix) => path.basename(prefix) === name).map((prefix) => ({ prefix }));
};

const hatch: Finder = async (folder, env) => {
  const text = (await read(folder, 'pyproject.toml')) + (await read(folder, 'hatch.toml'));
  if (!/hatchling|^\[(tool\.hatch|envs)\b/m.test(text)) return [];
  const own = [...text.matchAll(/^\[+(?:tool\.hatch\.)?envs\.(tests?)\b/gm)].map(([, name = '']) => name);
  const found: Environment[] = [];
  for (const name of new Set([...own, 'hatch-test', 'default']))
    found.push(...(await ask(['hatch', 'env', 'find', name], folder, env)));
  return found;
};

const toxOrNox: Finder = async (folder) => {
  const found: Environment[] = [];
  for (const parent of ['.tox', '.nox']) {
    const names = (await namesIn(path.join(folder, parent))).sort(newestFirst);
    const forTests = names.filter((name) => /^(py(\d|$|-|test)|3\.?\d|(unit|test)|dj)/.test(name));
    found.push(...forTests.map((name) => ({ prefix: path.join(folder, parent, name), frozen: true })));
  }
  return found;
};

/** These take an environment that is active in place of their own. */
export const managers = [poetry, pipenv, pdm];
/** In order of preference: those that the project is bound to, and those that serve when none is active. */
export const bound = [inFolder, uv, ...managers];
export const spare = [conda, hatch, toxOrNox];

/** Asks one finder after another, until one has an environment that exists and will do. */
export async function firstEnvironment(
  finders: Finder[],
  folders: string[],
  env: NodeJS.ProcessEnv,
  willDo: (environment: Environment) => Promise<boolean> = () => Promise.resolve(true),
): Promise<Environment | null> {
  for (const folder of folders) {
    for (const find of finders) {
      for (const each of await find(folder, env))
        if (interpreterIn(each.prefix) && (await willDo(each))) return each;
    }
  }
  return null;
}
