import type { TreeId } from '../core/snapshot';
import type { Override } from '../ports/workspace';

/** A tree or a folder on disk. Paths are relative to the root. */
export interface Project {
  read(path: string): Promise<string | null>;
  /** The manifests of this name that a recursive script may reach. */
  manifests(name: string): Promise<string[]>;
}

export interface TreeProject extends Project {
  tree: TreeId;
  /** Sorted. */
  files: readonly string[];
  has(file: string): boolean;
}
/** One of the two composed trees in the making: one side's code with the other side's test set-up. */
export interface Composition {
  code: TreeProject;
  setup: TreeProject;
  /** What differs from the code's tree, by path. */
  overrides: Map<string, Override>;
}
