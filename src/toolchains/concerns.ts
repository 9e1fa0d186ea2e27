import { existsSync } from 'node:fs';
import path from 'node:path';
import { programName } from './program-name';
import type { Job } from './runner';

/** Whether a command calls one of a toolchain's programs, or runs in one of its projects. */
export function concerns(job: Job, programs: RegExp, manifests: string[]): boolean {
  const folders = [...new Set([job.root, job.cwd, ...job.folders])];
  return (
    job.calls.some(([program = '']) => programs.test(programName(program))) ||
    folders.some((folder) => manifests.some((name) => existsSync(path.join(folder, name))))
  );
}
