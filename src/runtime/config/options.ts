import { z } from 'zod';
import { kindSchema, policySchema, privacyModeSchema, type Contract } from '../../core/contract';
import { InputError } from '../../core/errors';
import type { RunOptions } from '../request';
import type { Location } from './location';
import { describeIssue, leafIssues } from './schema-issues';
import { normalised, type Settings } from './settings';

const texts = z.array(z.string().trim().min(1));

/** The options that shape a contract, and so are bound by a preflight. */
export const boundOptionsSchema = z
  .object({
    testCommands: texts,
    junitXml: texts,
    timeoutSeconds: z.number().positive(),
    privacyMode: privacyModeSchema,
    policy: policySchema,
    threshold: z.int().min(1),
    panelSize: z.int().min(2).max(16),
    scoreThreshold: z.number().min(0).max(10),
    axes: texts,
    instructions: z.string(),
    seats: texts,
    kind: kindSchema,
    noReview: z.boolean(),
    maxIterations: z.int().min(1),
    offline: z.boolean(),
  })
  .partial();

/** Without the ones that were left out. Hosts pass an empty list for a repeatable flag that was not given. */
export function boundOptions(options: RunOptions): RunOptions {
  const given = Object.entries(options).filter(
    ([, value]) => value !== undefined && value !== false && !(Array.isArray(value) && value.length === 0),
  );
  const result = boundOptionsSchema.safeParse(Object.fromEntries(given), { error: describeIssue });
  if (result.success) return result.data;
  const [issue] = leafIssues(result.error.issues);
  const name = String(issue?.path[0]).replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const flag = name === 'test-commands' ? 'test-command' : name;
  throw new InputError('bad_option', `--${flag} ${issue?.message ?? 'is not valid.'}`);
}

/** The flags as the top layer of the settings. */
export function optionSettings(all: RunOptions, location: Location): Settings {
  const options = boundOptions(all);
  const { policy, threshold, panelSize, axes, instructions } = options;
  const implied = threshold ? 'threshold' : panelSize ? 'panel' : axes && 'specialists';
  const chosen = policy ?? implied;
  const idle =
    threshold && chosen !== 'threshold' ? 'threshold' : panelSize && chosen !== 'panel' && 'panel-size';
  if (idle) {
    throw new InputError(
      'bad_option',
      `--${idle} means nothing under --policy ${chosen ?? ''}. Leave out one of them.`,
    );
  }
  return normalised(
    {
      verification_commands: options.testCommands,
      junit_xml: options.junitXml,
      timeout_seconds: options.timeoutSeconds,
      kind: options.kind,
      review: {
        policy: chosen,
        threshold,
        panel_size: panelSize,
        score_threshold: options.scoreThreshold,
        axes,
        instructions,
      },
    },
    location,
  );
}

/** Flags by which the user accepts something or asks for more proof. They may also be added after a preflight. */
export function withGrants(contract: Contract, options: RunOptions): Contract {
  const { accept, proof } = contract;
  const andAll = (named: string[], all: boolean | undefined): string[] =>
    all ? [...new Set([...named, '*'])] : named;
  return {
    ...contract,
    accept: {
      ...accept,
      test_changes: andAll(accept.test_changes, options.acceptTestChanges),
      baseline_failures: andAll(accept.baseline_failures, options.allowBaselineFailures),
      weak_evidence: accept.weak_evidence || options.allowWeakEvidence === true,
    },
    proof: {
      ...proof,
      run_reproductions: proof.run_reproductions || options.runReproductions === true,
      probe: proof.probe || options.probe === true,
    },
  };
}
