import { existsSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { realpath } from 'node:fs/promises';
import path, { posix } from 'node:path';
import satisfies from 'semver/functions/satisfies';
import validRange from 'semver/ranges/valid';
import { glob } from 'tinyglobby';
import { foldersUpFrom } from '../../core/paths';
import { ifPresent, textOf } from '../../system/disk';
import { asRecord } from '../data';
import type { Dependencies } from '../toolchain';
import { parseManifest } from './package-scripts';

const sections = ['dependencies', 'devDependencies', 'optionalDependencies'];

function declaredIn(manifest: Record<string, unknown>): [string, string][] {
  const { overrides, resolutions, pnpm } = manifest;
  const wanted = sections.flatMap((section) => Object.entries(asRecord(manifest[section])));
  return [
    ...wanted.map(([name, range]): [string, string] => [name, String(range)]),
    ['', JSON.stringify([overrides, resolutions, pnpm])],
  ];
}

/** The project's own version and its workspace's packages stand in the lock file too, and are no dependencies. */
function lockedIn({ packages, dependencies }: Record<string, unknown>): [string, string][] {
  if (packages === undefined) return [['', JSON.stringify([dependencies])]];
  const locked = Object.entries(asRecord(packages)).filter(([place]) => place.includes('node_modules/'));
  return locked.flatMap(([place, entry]): [string, string][] => {
    const { version, integrity } = asRecord(entry);
    const name = place.replace(/^node_modules\//, '');
    return typeof version === 'string'
      ? [
          [name, version],
          [`${name} content`, String(integrity)],
        ]
      : [];
  });
}

export const dependencies: Dependencies = {
  declaredIn(file) {
    const name = posix.basename(file);
    if (name === 'package.json') return (text) => declaredIn(parseManifest(text));
    if (/^(package-lock|npm-shrinkwrap)\.json$/.test(name)) return (text) => lockedIn(parseManifest(text));
    return /^(pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/.test(name) ? (text) => [['', text]] : null;
  },
  registries: ['npm'],
  installer: /^(npm (ci|clean-install)|(pnpm|yarn|bun) (install|i))( |$)/,

  async otherVersion({ name, wanted, manifest }, { root }) {
    if (name === '' || validRange(wanted) === null) return null;
    for (const folder of foldersUpFrom(manifest)) {
      const installed = await textOf(path.join(root, folder, 'node_modules', name, 'package.json'));
      const { version } = parseManifest(installed);
      if (typeof version === 'string')
        return satisfies(version, wanted, { includePrerelease: true }) ? null : version;
    }
    return null;
  },

  async strayPackage(specifier, importer, { root, installed }) {
    const name = /^(@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/.exec(specifier)?.[0];
    if (name === undefined || isBuiltin(specifier)) return null;
    const homes = foldersUpFrom(importer).map((folder) => posix.join(folder, 'node_modules'));
    const home = homes.find(
      (folder) => installed.includes(folder) && existsSync(path.join(root, folder, name)),
    );
    if (home === undefined) return null;
    for (const manifest of await glob(['*/package.json', '@*/*/package.json'], {
      cwd: path.join(root, home),
      absolute: true,
    })) {
      const {
        dependencies: needed,
        peerDependencies,
        optionalDependencies,
      } = parseManifest(await textOf(manifest));
      if ([needed, peerDependencies, optionalDependencies].some((names) => name in asRecord(names)))
        return null;
    }
    return { name, path: posix.join(home, name) };
  },

  async installedCopy(file, project, { root, installed }) {
    const home = foldersUpFrom(file).find((folder) => project.has(posix.join(folder, 'package.json')));
    // Declarations are never run, from here or from a copy.
    if (home === undefined || /\.d\.[cm]?ts$/.test(file)) return null;
    const { name } = parseManifest(await project.read(posix.join(home, 'package.json')));
    if (typeof name !== 'string') return null;
    for (const folder of installed.filter((each) => each.endsWith('node_modules'))) {
      const copy = posix.join(folder, name, posix.relative(`/${home}`, `/${file}`));
      const real = await ifPresent(realpath(path.join(root, copy)));
      if (real !== null && real !== path.join(root, file)) return copy;
    }
    return null;
  },
};
