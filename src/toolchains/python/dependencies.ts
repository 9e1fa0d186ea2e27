import path, { posix } from 'node:path';
import { parse } from 'smol-toml';
import { convertPathToPattern, glob } from 'tinyglobby';
import { foldersUpFrom } from '../../core/paths';
import { textOf } from '../../system/disk';
import { asRecord, valueAt } from '../data';
import type { Dependencies } from '../toolchain';

type Declared = [name: string, wanted: string][];

const normal = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '_');
const leaves = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(asRecord(value)).flatMap(leaves);

function requirements(lines: string[]): Declared {
  return lines.flatMap((line): Declared => {
    const text = line.replace(/(^|\s)#.*|\s*(\\|--hash.*)$/g, '').trim();
    const [, name, wanted = ''] = /^(\w[\w.-]*)\s*(?:\[.*?])?\s*(.*)/.exec(text) ?? [];
    return text === '' ? [] : [name === undefined ? [text, ''] : [normal(name), wanted]];
  });
}

function inProject(text: string): Declared {
  const data = parse(text);
  const lists = [
    'project.dependencies',
    'project.optional-dependencies',
    'dependency-groups',
    'tool.uv.dev-dependencies',
    'tool.pdm.dev-dependencies',
  ];
  const tables = [
    'tool.poetry.dependencies',
    'tool.poetry.dev-dependencies',
    'tool.poetry.group',
    'tool.uv.sources',
    'packages',
    'dev-packages',
  ];
  const at = (key: string): unknown => valueAt(data, key.split('.'));
  return [...requirements(lists.flatMap((key) => leaves(at(key)))), ['', JSON.stringify(tables.map(at))]];
}

/** The names of the packages that a `pyproject.toml` needs for its build. None if it cannot be read. */
export function buildRequirements(text: string): string[] {
  try {
    const declared = requirements(leaves(valueAt(parse(text), ['build-system', 'requires'])));
    return declared.map(([name]) => name).filter((name) => /^\w+$/.test(name));
  } catch {
    return [];
  }
}

/** A package that the lock holds in two versions depends on the platform, so it is not held to either. */
function inLock(text: string): Declared {
  const versions = new Map<string, string>();
  for (const entry of Object.values(asRecord(parse(text).package))) {
    const { name, version, source } = asRecord(entry);
    if (['editable', 'virtual'].some((kind) => kind in asRecord(source))) continue;
    const other = versions.get(normal(String(name)));
    versions.set(normal(String(name)), `${other ? `${other}; ` : ''}==${String(version)}`);
  }
  return [...versions];
}

const readers: [RegExp, (text: string) => Declared][] = [
  [
    /(^|\/)([\w.-]*(requirements|constraints)[\w./-]*\.(txt|in))$/,
    (text) => requirements(text.split(/\r?\n/)),
  ],
  [/(^|\/)(pyproject\.toml|Pipfile)$/, inProject],
  [/(^|\/)(uv|poetry|pdm)\.lock$/, inLock],
  [
    /(^|\/)(setup\.(py|cfg)|tox\.ini)$/,
    (text) => requirements(text.match(/\w[\w.-]*(\[.*?])?\s*[<>=~!]=\s*\d[^'"\n]*/g) ?? []),
  ],
  [/(^|\/)(Pipfile\.lock|pylock\.toml|environment\.ya?ml)$/, (text) => [['', text]]],
];

const sitePackages = (installed: string[]): string[] =>
  installed.flatMap((folder) => [`${folder}/lib/*/site-packages`, `${folder}/Lib/site-packages`]);

function compare(one: string, other: string): number {
  const [a = '', b = ''] = [one, other].map((version) => version.replace(/\+.*/, '').replace(/(\.0)+$/, ''));
  return a.localeCompare(b, 'en', { numeric: true });
}

export const dependencies: Dependencies = {
  declaredIn: (file) => readers.find(([pattern]) => pattern.test(file))?.[1] ?? null,
  registries: ['pip', 'pypi'],
  installer: /^((uv|poetry|pdm|pipenv) sync|uv pip sync|pip-sync|poetry install)( |$)/,

  async otherVersion({ name, wanted }, { root, installed }) {
    const [, operator, version = ''] = /^(==|>=)\s*(\d[\d.]*\d|\d)\s*(?:,[^;]*)?$/.exec(wanted) ?? [];
    if (operator === undefined) return null;
    const patterns = sitePackages(installed).map((folder) => `${folder}/*.dist-info`);
    const records = await glob(patterns, {
      cwd: root,
      dot: true,
      onlyDirectories: true,
      expandDirectories: false,
    });
    const found = records.flatMap((record) => {
      const [own = '', at = ''] = path.basename(record, '.dist-info').split('-');
      return normal(own) === name ? [at] : [];
    });
    const fits = (at: string): boolean =>
      operator === '==' ? compare(at, version) === 0 : compare(at, version) >= 0;
    return found.some(fits) ? null : (found[0] ?? null);
  },

  async strayPackage(specifier, _, { root, installed }) {
    const [top = ''] = specifier.split('.');
    const places = sitePackages(installed);
    const options = { cwd: root, dot: true, expandDirectories: false };
    const [module] = /^\w+$/.test(top)
      ? await glob(
          places.map((folder) => `${folder}/${top}{.py,/__init__.py}`),
          options,
        )
      : [];
    if (module === undefined) return null;

    let name: string | undefined;
    const required = new Set(['pip', 'setuptools']);
    for (const record of await glob(
      places.map((folder) => `${folder}/*.dist-info/RECORD`),
      options,
    )) {
      const read = async (file: string): Promise<string> =>
        (await textOf(path.join(root, record, '..', file))) ?? '';
      const provides = new RegExp(`^${top}(\\.py|/__init__\\.py),`, 'm').test(await read('RECORD'));
      if (provides) name = normal(path.basename(path.dirname(record)).split('-')[0] ?? '');
      for (const [, needed = ''] of (await read('METADATA')).matchAll(/^Requires-Dist: ([\w.-]+)/gm))
        required.add(normal(needed));
    }
    return name === undefined || required.has(name) ? null : { name, path: module };
  },

  async installedCopy(file, project, { root, installed }) {
    const above = foldersUpFrom(file).find((folder) => !project.has(posix.join(folder, '__init__.py'))) ?? '';
    const module = posix.relative(`/${above}`, `/${file}`);
    const patterns = sitePackages(installed).map((folder) => `${folder}/${convertPathToPattern(module)}`);
    return (await glob(patterns, { cwd: root, dot: true, expandDirectories: false }))[0] ?? null;
  },
};
