import type { Node } from './syntax';
import type { TreeProject } from './project';

/** How to tell which files a test loads. An answer may hold too many files, and should never hold too few. */
export interface Selection {
  /** Whether the file loads something by a name that it works out as it runs. */
  computesImport(root: Node): boolean;
  /** The imports with which a test starts programs. */
  starters: RegExp;
  /** Strings that may name a module, although they stand in no import. */
  mentions?: RegExp;
  /** `files` are sorted, and include those that the change deleted. */
  resolver(project: TreeProject, files: readonly string[]): Promise<Resolver>;
}

export interface Resolver {
  /** Empty for a library. Null for a name that may stand for any file. */
  resolve(specifier: string, from: string): string[] | null;
  /** What is loaded along with a file that does not say so. */
  implied?(file: string): string[];
}

/** Finds files by the last parts of the name that each goes by. */
export function byEnding(
  files: readonly string[],
  nameOf: (file: string) => string,
): (ending: string) => string[] {
  const lastOf = (name: string): string => name.slice(name.lastIndexOf('/') + 1);
  const index = new Map<string, string[]>();
  for (const file of files) {
    const last = lastOf(nameOf(file));
    const alike = index.get(last) ?? [];
    index.set(last, alike);
    alike.push(file);
  }
  return (ending) =>
    (index.get(lastOf(ending)) ?? []).filter((file) => `/${nameOf(file)}`.endsWith(`/${ending}`));
}
