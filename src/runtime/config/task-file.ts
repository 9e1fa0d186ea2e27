import { z } from 'zod';
import { backendSchema, kindSchema, policySchema } from '../../core/contract';
import { ceilings } from '../../core/contract/edit';
import { severitySchema } from '../../core/findings/finding';

// No field has a zod default: a file is one layer, and a field that it leaves out comes from the layer below.
// Each message follows the name of its key.

const text = z.string().trim().min(1);
const list = (description: string): z.ZodArray<typeof text> => z.array(text).describe(description);
const flag = (description: string, byDefault = false): z.ZodBoolean =>
  z.boolean().meta({ description, default: byDefault });
const upTo = (least: number, ceiling: number): z.ZodInt =>
  z.int().min(least).max(ceiling, `is past the ceiling of ${ceiling}. Lower it.`);

const cycleLimit = upTo(1, ceilings.cycles);
const maxIterations = cycleLimit.describe('The version 1 name of stop_when.max_verification_cycles.');
const verificationPasses = z
  .literal(true, { error: 'can only be true: Panda never finishes with failing checks. Remove the key.' })
  .describe('From version 1. The checks must always pass.');

const autoRepair = z
  .strictObject({
    enabled: flag('Let the implementer repair failing checks.'),
    backend: backendSchema.describe(
      "Picks the profile's seat with this backend. By default, the implementer.",
    ),
    allow_review_only_findings: flag("Also send reviewers' findings back when the checks pass."),
  })
  .partial();

const sharedFields = {
  $schema: z.string(),
  schema_version: z.literal([1, 2]).meta({ description: 'The version of this format.', default: 2 }),
  non_goals: list('What the change must leave alone.'),
  constraints: list('Rules that the change must keep.'),
  plan_reminders: list('Points from the plan that the implementer and reviewers should keep in mind.'),
  acceptance_criteria: list('What must be true when the work is done. Reviewers answer each one.'),
  kind: kindSchema.nullable().describe('A fix or a feature needs a test that fails without the change.'),
  required_files: list('Files that must exist, and not be empty, when the work is done.'),
  verification_commands: list("The checks, run through the platform's shell. Detected if left out."),
  setup_commands: list('Run in the scratch copy when a lock file changes.'),
  build_commands: list('Run before every check.'),
  static_commands: list('The type check, the linter and the build. Only what newly fails counts.'),
  carry_files: list('Ignored files that the tests need, such as ".env". They reach checks, never seats.'),
  junit_xml: list('JUnit reports that the checks write, as globs.'),
  timeout_seconds: z.number().positive().describe('The time allowed for one command.'),
  accept: z
    .strictObject({
      test_changes: list('Test files whose changes you accept in advance. "*" stands for all.'),
      baseline_failures: list('Tests that already fail and may go on failing. "*" stands for all.'),
      flaky_tests: list('Tests that may fail and then pass.'),
      weak_evidence: flag('Accept a partial cross-check, or a runner that gives only an exit code.'),
    })
    .partial()
    .describe('What you accept in advance. The verdict says so.'),
  implement: z
    .strictObject({
      enabled: flag('Panda researches and writes the change itself.'),
      max_attempts: upTo(1, ceilings.attempts).meta({
        description: 'Each attempt is one cycle.',
        default: 6,
      }),
    })
    .partial()
    .describe('Whether Panda writes the first draft.'),
  repair_steps: z
    .array(
      z.strictObject({
        command: text.describe("Runs in the scratch copy, after the implementer's edits."),
        report_artifact: text
          .nullish()
          .describe('Where the command writes { schema_version: 1, summary, changed_files }.'),
      }),
    )
    .describe('Commands that are part of each repair, such as one that regenerates files.'),
  repair_commands: list('From version 1: repair steps without reports.'),
  review: z
    .strictObject({
      policy: policySchema.meta({ description: 'How reviews become a verdict.', default: 'unanimous' }),
      threshold: z
        .int()
        .min(1)
        .describe('How many must accept under the threshold policy. By default, most.'),
      panel_size: z
        .int()
        .min(2)
        .max(16)
        .describe('Reviewers under the panel policy. Too few seats are called again.'),
      axes: list('What the specialists look at: a name, or "NAME: what to look for".'),
      instructions: z.string().describe("Added to every reviewer's prompt."),
      multi_model: flag('Refuse a panel with fewer than two distinct models.'),
      scores: flag('Ask for scores from 0 to 10. They are shown, and never decide.'),
      score_threshold: z
        .number()
        .min(0)
        .max(10)
        .meta({ description: 'The mean score to aim for. Setting it turns scores on.', default: 8 }),
    })
    .partial()
    .describe('How the change is reviewed.'),
  proof: z
    .strictObject({
      run_reproductions: flag('Run the tests that reviewers write for their findings.'),
      probe: flag('Put small faults into the changed lines, to see whether a test notices.'),
      try_new_tests: flag('Say how many of the new tests fail without the change.', true),
      measure_lines: flag('Report the changed lines that no test runs.', true),
      require_tested_lines: flag('Do not pass a change with lines that no test runs.'),
      try_candidates: flag('Run model-written code in the scratch copy before you have read it.', true),
      sandbox: z
        .enum(['auto', 'required', 'off'])
        .meta({ description: 'Whether unread code runs confined.', default: 'auto' }),
      allow_ports: z.array(z.int().min(1).max(65_535)).describe('Local ports that confined tests may reach.'),
    })
    .partial()
    .describe('What is run beyond the checks, and how.'),
  falsifier: z
    .strictObject({
      mode: z
        .enum(['off', 'on_blocking_findings', 'after_repair'])
        .meta({ description: 'When blocking findings are checked.', default: 'off' }),
      max_runs_per_evidence: upTo(1, 3).meta({
        description: 'Calls for one claim on one snapshot.',
        default: 1,
      }),
    })
    .partial()
    .describe("A second model's check of the reviewers' claims."),
  mutation_policy: z
    .strictObject({
      allowed_paths: list('Files, folders or globs that Panda may change. Derived if left out.'),
      max_changed_files: z.int().min(1).meta({ description: 'Over all cycles.', default: 20 }),
      max_changed_lines: z
        .int()
        .min(1)
        .meta({ description: 'Added and removed, over all cycles.', default: 1000 }),
      allow_binary_changes: flag('Let Panda add, change or delete binary files.'),
      allow_symlink_changes: flag('Let Panda add, change or delete symbolic links.'),
    })
    .partial()
    .describe('Limits on what Panda writes, held against the real diff.'),
  stop_when: z
    .strictObject({
      max_verification_cycles: cycleLimit.describe('Rounds of checks and reviews.'),
      max_repairs: upTo(0, ceilings.repairs).describe('Each repair is followed by one cycle.'),
      max_iterations: maxIterations,
      max_wall_seconds: z.int().min(1).meta({
        description: 'Time spent waiting for you does not count. Only the profile can raise the ceiling.',
        default: ceilings.wall_seconds,
      }),
      max_cost_usd: z.number().positive().nullable().describe('Checked before each paid call.'),
      max_tokens: z.int().min(1).nullable().describe('Checked before each paid call.'),
      blocking_findings: z
        .array(severitySchema)
        .min(1)
        .meta({ description: 'The severities that block.', default: ['critical', 'major'] }),
      verification_passes: verificationPasses,
    })
    .partial()
    .describe('When the run stops.'),
  max_iterations: maxIterations,
  verification_passes: verificationPasses,
};

const shared = z.strictObject(sharedFields).partial();

export const taskFileSchema = shared.extend({
  objective: text.describe('What the change should do.'),
  auto_repair: autoRepair.describe('Whether Panda repairs your change.').optional(),
  implementation_summary_artifact: z
    .strictObject({
      path: text.describe("The summary's JSON file."),
      sha256: z
        .string()
        .regex(/^[0-9a-fA-F]{64}$/, "must be the file's SHA-256, as 64 hexadecimal digits.")
        .describe("The SHA-256 of the file's bytes."),
      provenance_mode: z
        .enum(['scratch', 'tracked'])
        .meta({ description: '"tracked" when the file is part of the change.', default: 'scratch' })
        .optional(),
    })
    .nullish()
    .describe('Your own account of the change, which advisory-summary sends in place of the diff.'),
});
export type TaskFile = z.infer<typeof taskFileSchema>;

const profileOnly = z
  .never({
    error: 'is refused: a repository can never name a seat, an address or a key. Put it in your profile.',
  })
  .describe('Not allowed. Seats, addresses and keys belong in your profile.')
  .optional();

export const projectFileSchema = shared.extend({
  auto_repair: autoRepair.extend({ backend: profileOnly }).describe('Defaults for task files.').optional(),
  test_paths: list('Test set-up that the general rules do not recognise.').optional(),
  no_check_paths: list('A change wholly inside these, such as documents, runs no checks.').optional(),
  excluded_paths: list('Never shown to a seat.').optional(),
  branch: z
    .union([z.boolean(), text], { error: "must be true, false or a branch's name." })
    .describe('Commit the result of "panda run" to a new branch. True names it from the task.')
    .optional(),
  profile: profileOnly,
  agents: profileOnly,
  seats: profileOnly,
  implementer: profileOnly,
  researcher: profileOnly,
  base_url: profileOnly,
  api_key: profileOnly,
  api_key_env: profileOnly,
});
export type ProjectFile = z.infer<typeof projectFileSchema>;

/** The rules that span keys or depend on the profile, which a JSON Schema cannot hold. */
export function withinLimits<Schema extends z.ZodType<z.infer<typeof shared>>>(
  schema: Schema,
  wallCeiling: number,
): Schema {
  return schema.superRefine(({ stop_when: stop, max_iterations }, context) => {
    const refuse = (path: string[], message: string): void =>
      context.addIssue({ code: 'custom', path, message });
    const [first, ...aliases] = [
      { path: ['stop_when', 'max_verification_cycles'], value: stop?.max_verification_cycles },
      { path: ['stop_when', 'max_iterations'], value: stop?.max_iterations },
      { path: ['max_iterations'], value: max_iterations },
    ].filter(({ value }) => value !== undefined);
    for (const { path, value } of aliases) {
      if (!first || value === first.value) continue;
      refuse(path, `is another name for "${first.path.join('.')}", and disagrees with it. Keep one of them.`);
    }
    if ((stop?.max_wall_seconds ?? 0) > wallCeiling) {
      refuse(
        ['stop_when', 'max_wall_seconds'],
        `is past the ceiling of ${wallCeiling}. Lower it, or raise max_wall_seconds in your profile.`,
      );
    }
  });
}
