import path from 'node:path';
import { fromRoot, patternFromRoot, type Location } from './location';
import type { ProjectFile, TaskFile } from './task-file';

/** One layer of settings, or several laid over each other. */
export type Settings = Partial<TaskFile> &
  Pick<ProjectFile, 'test_paths' | 'no_check_paths' | 'excluded_paths' | 'branch'>;

/** Resolves a file's aliases, and makes its paths relative to the root. `location.folder` is where they start. */
export function normalised(file: Settings, location: Location): Settings {
  const patterns = (given: string[] | undefined): string[] | undefined =>
    given?.map((pattern) => patternFromRoot(location, pattern));
  const {
    accept,
    mutation_policy: policy,
    stop_when: stop,
    repair_steps: steps,
    repair_commands: commands,
  } = file;
  return {
    ...file,
    required_files: file.required_files?.map((name) => fromRoot(location, name)),
    carry_files: patterns(file.carry_files),
    junit_xml: patterns(file.junit_xml),
    test_paths: patterns(file.test_paths),
    no_check_paths: patterns(file.no_check_paths),
    // People write "/secrets" as in .gitignore. Taken as absolute, it would silently exclude nothing.
    excluded_paths: patterns(file.excluded_paths)?.map((pattern) => patternStart(location.folder, pattern)),
    accept: {
      ...accept,
      test_changes: accept?.test_changes?.map((given) =>
        given === '*' ? given : patternFromRoot(location, given),
      ),
    },
    mutation_policy: { ...policy, allowed_paths: patterns(policy?.allowed_paths) },
    stop_when: {
      ...stop,
      max_verification_cycles: stop?.max_verification_cycles ?? stop?.max_iterations ?? file.max_iterations,
    },
    repair_steps: (steps ?? commands) && [
      ...(steps ?? []).map(({ command, report_artifact }) => ({
        command,
        report_artifact: report_artifact && fromRoot(location, report_artifact),
      })),
      ...(commands ?? []).map((command) => ({ command })),
    ],
  };
}

function patternStart(folder: string, pattern: string): string {
  return pattern.startsWith('/') ? path.posix.join(folder, pattern.slice(1)) : pattern;
}

/** Later layers win, key by key. A list replaces the list below it. */
export function layered(...layers: Settings[]): Settings {
  return layers.reduce((below, above) => overlay(below, above) as Settings, {});
}

function overlay(below: unknown, above: unknown): unknown {
  if (above === undefined) return below;
  if (!isGroup(below) || !isGroup(above)) return above;
  const keys = Object.keys({ ...below, ...above });
  return Object.fromEntries(keys.map((key) => [key, overlay(below[key], above[key])]));
}

function isGroup(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
