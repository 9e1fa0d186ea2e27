// What the toolchains together say of a file by its name.
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { toolchains } from './all';
import { anyOf, type FileKinds } from './file-kinds';

type Having<Value> = {
  [Key in keyof FileKinds]-?: NonNullable<FileKinds[Key]> extends Value ? Key : never;
}[keyof FileKinds];

export const allNames = (key: Having<string[]>): string[] =>
  toolchains.flatMap(({ files }) => files[key] ?? []);
export const allPatterns = (key: Having<RegExp>): RegExp =>
  anyOf(...toolchains.map(({ files }) => files[key]));

function hasName(key: Having<string[]>): (path: string) => boolean {
  const names = new Set(allNames(key));
  return (path) => names.has(posix.basename(path));
}

export const isManifest = hasName('manifests');
export const isLockFile = hasName('locks');
export const isMadeLock = hasName('madeLocks');

export const isInstalledName: (name: string) => boolean = picomatch(allNames('installed'), { dot: true });

/** For a glob to pass over. */
export const insideInstalled = allNames('installed').map((name) => `**/${name}/**`);

const mixed = allPatterns('mixed');

/** A manifest, a lock file or a build file. */
export const describesProject = (path: string): boolean =>
  isManifest(path) || isLockFile(path) || mixed.test(path);
