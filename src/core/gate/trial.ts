import type { Reason, ReasonCode } from '../reasons';
import type { RunState } from '../run/state';
import { listed } from '../wording';
import type { CheckRequest, CheckRun, Measure } from './check-run';
import type { Outcome } from './test-results';
import { ids } from './test-results';
import type { Trace } from './trace';

/** What the gate's rules look at: one snapshot's run under its own tests. */
export interface Trial {
  state: RunState;
  measure: Measure;
  current: CheckRun;
  /** Null where the base has no tests. */
  baseline: CheckRun | null;
  /** Null in a run that predates tracing. */
  trace: Trace | null;
}

/** A reason that names tests. A journal stays small even when thousands fail. */
export function testReason(code: ReasonCode, lead: string, tests: Outcome[], advice = ''): Reason {
  const log = tests[0]?.command.log;
  const message = `${lead}: ${listed(ids(tests))}.${advice && ` ${advice}`}`;
  const brief = `${lead}. ${advice}`.trim();
  return { code, cause: lead, message, brief, tests: [...new Set(ids(tests))].slice(0, 200), log };
}

/** The flake rule's second try, in a cleaned copy. */
export function rerunOf(run: CheckRun, only: string[] | null): CheckRequest {
  return {
    tree: run.tree,
    place: 'scratch',
    only: only ?? run.only,
    tests_only: run.tests_only,
    rerun: true,
  };
}

/** The contract names tests by a part of their id; the user's later word names them whole. */
export function isNamed({ id }: Outcome, parts: string[], whole: string[]): boolean {
  return whole.includes(id) || parts.some((part) => part === '*' || (part !== '' && id.includes(part)));
}
