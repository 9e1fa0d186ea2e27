import { z } from 'zod';
import { fileChangeSchema } from '../snapshot';
import { fileLinesSchema } from './line-record';

const testCaseSchema = z.object({
  /** The same in every copy and run, so it holds no absolute path, time or ordinal. Ids may repeat. */
  id: z.string(),
  file: z.string().nullable(),
  line: z.number().optional(),
  status: z.enum(['passed', 'failed', 'skipped']),
  /** `load`: a file or package that did not compile or import, reported as one failed case. */
  failure: z.enum(['assertion', 'error', 'load']).optional(),
  /** A compiler refused it, and would do so every time. */
  uncompiled: z.boolean().optional(),
  message: z.string().optional(),
});
export type TestCase = z.infer<typeof testCaseSchema>;

const commandResultSchema = z.object({
  command: z.string(),
  /** `plain` commands (lint, types) are judged by exit code and prove nothing about tests. */
  role: z.enum(['setup', 'build', 'test', 'plain']),
  runner: z.string().nullable(),
  exit_code: z.number().nullable(),
  /** The command says nothing about the code: it was not found, timed out, or left no readable report. */
  fault: z
    .object({ code: z.enum(['check_timeout', 'check_error', 'report_missing']), message: z.string() })
    .nullable(),
  /** Null when the runner gives only an exit code. Empty when a known runner ran no test or did not compile. */
  tests: z.array(testCaseSchema).nullable(),
  /** Only the files asked for were run. */
  narrowed: z.boolean(),
  /** It failed only by a coverage floor, in a run that was never meant to reach every line. */
  floor_excused: z.boolean().optional(),
  duration_ms: z.number(),
  /** The part of the output that shows the failure, at most a few kB. */
  excerpt: z.string(),
  /** The blob that holds the bounded output. */
  log: z.string(),
});
export type CommandResult = z.infer<typeof commandResultSchema>;

const checkRequestSchema = z.object({
  tree: z.string(),
  place: z.enum(['workspace', 'scratch']),
  /** Run only these test files, where the runner can. */
  only: z.array(z.string()).nullable(),
  /** Leave out the plain commands. */
  tests_only: z.boolean(),
  /** The second try of the flake rule. */
  rerun: z.boolean(),
});
export type CheckRequest = z.infer<typeof checkRequestSchema>;

export const checkRunSchema = checkRequestSchema.extend({
  results: z.array(commandResultSchema),
  /** Workspace files that differed from the tree before or after the run, which voids it. */
  moved: z.array(z.string()),
  cached: z.boolean(),
  confined: z.boolean(),
  lines: z.array(fileLinesSchema).optional(),
});
export type CheckRun = z.infer<typeof checkRunSchema>;

export function checkKey({ tree, place, only, tests_only, rerun }: CheckRequest): string {
  return JSON.stringify([tree, place, only, tests_only, rerun]);
}

const hintSchema = z.object({
  /** Outlasts a move to another line. Version 0.1 gave none. */
  id: z.string().optional(),
  code: z.string(),
  path: z.string(),
  line: z.number(),
  message: z.string(),
});
export type Hint = z.infer<typeof hintSchema>;

/** How a change divides into code and test set-up. */
export const splitSchema = z.object({
  /** New code with the base's test set-up. */
  base_tests_tree: z.string(),
  /** Base code with the new test set-up. */
  new_tests_tree: z.string(),
  /** Changed files that are test set-up, wholly or in part. */
  setup_paths: z.array(z.string()),
  /** Those of them that hold tests (added, modified or deleted), as opposed to helpers or configuration. */
  test_files: z.array(z.string()),
  /** Runner configuration, or what a command stands for, changed. */
  rules_changed: z.boolean(),
  /** Nothing but test files differ in the set-up, none is imported by another, and each runs in isolation. */
  isolated: z.boolean(),
  /** By the look of its files. Only a baseline that cannot start is excused by this. */
  base_has_tests: z.boolean(),
  /** Changed source files that may hold tests too, which the split has looked for. */
  searched_for_tests: z.array(z.string()).optional(),
  /** The source's renames and moves that were made in the base's tests too. Absent from journals of version 0.1. */
  followed: z.array(z.object({ from: z.string(), to: z.string() })).optional(),
  /** Why the two trees are not a clean division, each with its remedy. */
  partial: z.array(z.string()),
});
export type Split = z.infer<typeof splitSchema>;

/** What code can tell about a snapshot without running it. */
export const measureSchema = z.object({
  /** From the base. */
  changes: z.array(fileChangeSchema),
  /** From the starting snapshot: what Panda wrote, all cycles together. */
  written: z.array(fileChangeSchema),
  split: splitSchema,
  /** Files on disk that the change keeps out of the snapshot with new ignore rules. */
  hidden: z.array(z.string()),
  /** Those of them that are test set-up, and the snapshot with them put back. */
  hidden_setup: z.object({ paths: z.array(z.string()), tree: z.string() }).optional(),
  /** Test files from which the change removed lines, but whose checks live on in other tests. */
  merged: z.array(z.string()).optional(),
  /** Paths that git holds as unmerged, and those to which the change adds conflict markers. */
  conflicts: z.object({ unmerged: z.array(z.string()), marked: z.array(z.string()) }).optional(),
  missing_files: z.array(z.string()),
  /** Files in which Panda's writing undid what the user had changed or accepted. */
  reverted: z.array(z.string()),
  hints: z.array(hintSchema),
});
export type Measure = z.infer<typeof measureSchema>;

export const probeSchema = z.object({
  path: z.string(),
  line_start: z.number(),
  line_end: z.number(),
  /** `held`: a test fails without the hunk. `unproven`: nothing notices. */
  outcome: z.enum(['held', 'unproven', 'build_failed', 'unprobed']),
  detail: z.string(),
});
export type Probe = z.infer<typeof probeSchema>;
