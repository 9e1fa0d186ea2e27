import type { Trees } from '../ports/workspace';
import type { Reach } from './commands';
import type { TreeProject } from './project';

/** A project, seen from the folder that its commands run in. */
export interface Site {
  trees: Trees;
  project: TreeProject;
  root: string;
  /** The variables that checks get. */
  env: NodeJS.ProcessEnv;
  folder: string;
  /** The folder and those above it, nearest first. */
  upwards: string[];
  /** The files under the folder, relative to it. */
  files: string[];
  /** The folders under it that hold a project of the same toolchain, relative to it. */
  inner(): string[];
  read: (name: string) => Promise<string>;
  /** Whether a manifest of some other toolchain lies in the folder. */
  hasOtherManifest: boolean;
  reach(command: string): Promise<Reach>;
}
