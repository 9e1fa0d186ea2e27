import type { TreeId } from '../core/snapshot';

/** A tree or a folder on disk. Paths are relative to the root. */
export interface Project {
  read(path: string): Promise<string | null>;
  /** The package.json files that a recursive script may reach. */
  packages(): Promise<string[]>;
}

export interface TreeProject extends Project {
  tree: TreeId;
  /** Sorted. */
  files: readonly string[];
  has(file: string): boolean;
}
