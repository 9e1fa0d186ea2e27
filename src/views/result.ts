import type { Finding, Severity } from '../core/findings/finding';
import { severities } from '../core/findings/finding';
import { isReproduced } from '../core/findings/ledger';
import type { Reason } from '../core/reasons';
import { statusRules } from '../core/run/status-rules';
import type { RunView } from './run-view';
import type { Redacted } from '../core/secrets';

export const resultVersion = 1;

export type Json = Record<string, unknown>;

/** The object that `--json` prints and `loop_report.json` holds. Fields are only ever added. */
export function jsonResult(view: Redacted<RunView>): Json {
  const { gate, approval, candidate } = view;
  return {
    schema_version: resultVersion,
    run_id: view.id,
    status: view.status,
    snapshot: view.snapshot,
    reasons: view.reasons.map(jsonReason),
    checks: (gate?.commands ?? []).map(
      ({ command, exit_code, passed, failed, skipped, role, runner, duration_ms }) => ({
        command,
        exit_code,
        passed,
        failed,
        skipped,
        role,
        runner,
        duration_ms,
      }),
    ),
    cross_check: {
      state: gate?.state ?? 'unavailable',
      red_to_green: gate?.red_to_green ?? [],
      cells: gate?.cells ?? null,
      new_tests: gate?.new_tests ?? null,
    },
    reviews: view.reviews,
    findings: view.findings.map(jsonFinding),
    hints: view.hints,
    usage: view.usage,

    headline: view.headline,
    notes: view.notes,
    waiting_on: view.waiting_on,
    next: view.next,
    base: view.base,
    cycle: view.cycle,
    contract_hash: approval.hash,
    ...(approval.preview && { contract: view.contract, preview: approval.preview }),
    anchors: view.anchors,
    consensus: view.consensus,
    mean_score: view.mean_score,
    tested_lines: view.tested_lines,
    probes: view.probes,
    test_changes: view.test_changes,
    changed_tests: view.changed_tests,
    candidate: candidate && { ...candidate, files: candidate.files.map(({ path }) => path) },
    applied: view.applied,
    seats: view.seats,
    output_dir: view.directory,
  };
}

function jsonReason({ code, message, tests, paths, findings, log }: Reason): Json {
  return { code, message, tests, paths, findings, log };
}

export function jsonFinding(finding: Finding): Json {
  const {
    id,
    severity,
    title,
    detail,
    seats,
    anchor,
    state,
    claim_check,
    reproduction,
    reproduction_result,
    dismissal_reason,
  } = finding;
  const { verified, ...place } = anchor;
  return {
    id,
    severity,
    title,
    seats,
    ...place,
    anchored: verified,
    state,
    reproduced: isReproduced(finding),
    detail,
    disputed: state === 'open' && ['contradicted', 'not_found'].includes(claim_check?.outcome ?? ''),
    claim_check,
    reproduction: reproduction && { ...reproduction, ...reproduction_result },
    dismissal_reason,
    fixed_by: finding.fixed_by ?? null,
  };
}

/** One line of JSON for each round of judgement. */
export function traceText({ id, rounds, timeline }: Redacted<RunView>): string {
  const lines = rounds.map(({ reviews, ...round }) => ({
    schema_version: resultVersion,
    run_id: id,
    ...round,
    reasons: round.reasons.map(jsonReason),
    reviews: reviews.map(({ reviewer, outcome, findings }) => ({ reviewer, outcome, findings })),
    steps: timeline.filter(({ cycle }) => cycle === round.cycle),
  }));
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}

/** Each reviewer's last word, by reviewer. */
export function reviewGates(view: Redacted<RunView>): Map<string, Json> {
  const rounds = [...view.rounds, { cycle: view.cycle, snapshot: view.snapshot, reviews: view.reviews }];
  return new Map(
    rounds.flatMap(({ cycle, snapshot, reviews }) =>
      reviews.map((review): [string, Json] => [
        review.reviewer,
        {
          schema_version: 1,
          artifact_kind: 'panda_review_gate',
          run_id: view.id,
          cycle,
          snapshot,
          ...review,
          findings: view.findings.filter(({ id }) => review.findings.includes(id)).map(jsonFinding),
        },
      ]),
    ),
  );
}

export function exitCode({ status, findings }: RunView, failOn?: Severity): number {
  const met =
    failOn &&
    findings.some(
      ({ state, severity }) => state === 'open' && severities.indexOf(severity) <= severities.indexOf(failOn),
    );
  const code = statusRules[status].exit;
  return code === 0 && met ? 1 : code;
}
