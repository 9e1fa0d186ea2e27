import path from 'node:path';
import type { Command } from 'commander';
import { InvalidArgumentError, Option } from 'commander';
import { kindSchema, policySchema, privacyModeSchema } from '../core/contract';
import type { Severity } from '../core/findings/finding';
import type { RunRef } from '../runtime/api';
import type { RunOptions } from '../runtime/request';

export interface CommonFlags extends Pick<
  RunOptions,
  'privacyMode' | 'policy' | 'threshold' | 'junitXml' | 'outputDir'
> {
  workspace?: string;
  repo?: string;
  loopDir?: string;
  testCommand?: string[];
  json?: boolean;
}

/** Every flag that shapes a run or its output. Each command declares those that it takes. */
export interface Flags
  extends CommonFlags, Omit<RunOptions, 'testCommands' | 'timeoutSeconds' | 'noReview' | 'seats' | 'axes'> {
  timeout?: number;
  review?: boolean;
  git?: boolean;
  seat?: string[];
  axis?: string[];
  yes?: boolean;
  failOn?: Severity;
  format?: (typeof formats)[number];
  report?: string;
  trace?: string;
}

const formats = ['text', 'markdown', 'sarif', 'github'] as const;

export function formatOption(): Option {
  return new Option('--format <format>', 'how to print the result; github adds annotations to the text')
    .choices(formats)
    .conflicts('json');
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(value: string): number {
  if (!/^\d+$/.test(value.trim())) throw new InvalidArgumentError('It must be a whole number.');
  return Number(value);
}

/** Every command takes these. Those that only shape a new run are hidden from the others' help. */
export function withCommonFlags(command: Command, { startsRun }: { startsRun: boolean }): Command {
  const shaping = [
    new Option(
      '--test-command <command>',
      'a check to run through the shell; repeatable (default: detected)',
    ).argParser(repeated),
    new Option('--junit-xml <glob>', 'JUnit reports that the checks write; repeatable').argParser(repeated),
    new Option('--privacy-mode <mode>', 'full-context is your consent to send code to the seats').choices(
      privacyModeSchema.options,
    ),
    new Option('--policy <name>', 'how reviews are counted').choices(policySchema.options),
    new Option('--threshold <k>', 'acceptances needed under the threshold policy').argParser(wholeNumber),
  ];
  command
    .option('--workspace <dir>', 'the project (default: the current folder)')
    .addOption(new Option('--repo <dir>').hideHelp())
    .option('--output-dir <dir>', "the folder for the run's journal and reports")
    .addOption(new Option('--loop-dir <dir>').hideHelp())
    .option('--json', 'print one JSON object; progress goes to stderr');
  for (const option of shaping) command.addOption(option.hideHelp(!startsRun));
  return command;
}

export function withPanelFlags(command: Command): Command {
  return command
    .option('--seat <name>', 'ask only this reviewer; repeatable', repeated)
    .option(
      '--panel-size <n>',
      'reviewers under the panel policy, two or more; one model is enough',
      wholeNumber,
    )
    .option('--score-threshold <score>', 'ask for scores, and say whether their mean reaches this', Number)
    .option(
      '--axis <name>',
      'an axis for the specialists policy, or "NAME: what to look for"; repeatable',
      repeated,
    )
    .option('--instructions <text>', 'your own instructions for the reviewers')
    .addOption(new Option('--tier <tier>', 'how hard the seats think').choices(['fast', 'balanced', 'deep']))
    .option('--offline', 'use labelled stand-in seats, to test the wiring')
    .option('--fresh', 'ignore cached baselines and reviews')
    .option('--report <file>', 'also write the result there: Markdown for .md, SARIF for .sarif, else JSON');
}

export function withAcceptanceFlags(command: Command): Command {
  return command
    .option('--accept-test-changes', 'accept the changed tests; the verdict says so')
    .option('--allow-baseline-failures', 'tolerate tests that already fail without the change')
    .option('--allow-weak-evidence', 'go on where the old and new tests cannot be fully compared');
}

export function withGateFlags(command: Command): Command {
  return withAcceptanceFlags(command)
    .addOption(
      new Option('--kind <kind>', 'a fix or feature needs a test that fails without it').choices(
        kindSchema.options,
      ),
    )
    .option('--run-reproductions', 'run the tests that reviewers attach to their findings')
    .option('--probe', 'mutate the changed lines, to see whether a test notices')
    .option('--timeout <seconds>', 'the time that one check command may take', wholeNumber)
    .option('--no-review', 'ask no reviewer')
    .option('--trace <file>', 'also write one JSON line for each round there');
}

export function runOptions(flags: Flags): RunOptions {
  const {
    junitXml,
    privacyMode,
    policy,
    threshold,
    instructions,
    tier,
    kind,
    maxIterations,
    offline,
    fresh,
  } = flags;
  const { acceptTestChanges, allowBaselineFailures, allowWeakEvidence, runReproductions, probe } = flags;
  const options: RunOptions = {
    ...{ junitXml, privacyMode, policy, threshold, instructions, tier, kind, maxIterations, offline, fresh },
    ...{ acceptTestChanges, allowBaselineFailures, allowWeakEvidence, runReproductions, probe },
    approvedBy: flags.yes ? '--yes' : undefined,
    testCommands: flags.testCommand,
    timeoutSeconds: flags.timeout,
    panelSize: flags.panelSize,
    scoreThreshold: flags.scoreThreshold,
    axes: flags.axis,
    seats: flags.seat,
    noReview: flags.review === false || undefined,
    branch: flags.git === false ? false : flags.branch,
    outputDir: outputDirOf(flags),
    outputFiles: [flags.report, flags.trace].flatMap((file) =>
      file === undefined ? [] : path.resolve(file),
    ),
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

export function runRef(id: string | undefined, flags: CommonFlags): RunRef {
  const directory = outputDirOf(flags);
  return id ?? (directory === undefined ? null : { directory });
}

function outputDirOf({ outputDir, loopDir }: CommonFlags): string | undefined {
  const given = outputDir ?? loopDir;
  return given === undefined ? undefined : path.resolve(given);
}
