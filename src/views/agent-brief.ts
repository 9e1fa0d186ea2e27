import type { Finding } from '../core/findings/finding';
import type { TestCase } from '../core/gate/check-run';
import { rangeText } from '../core/gate/tested-lines';
import type { ReasonCode } from '../core/reasons';
import { anyReason } from '../core/reasons';
import { reportFiles } from '../core/run/report-files';
import { clipped } from '../core/wording';
import { standingOf, testRows } from './changed-tests';
import { findingTags, raisedBy } from './finding-text';
import { gapsOf, linesSummary } from './line-text';
import { placeOf } from './phrases';
import type { Json } from './result';
import type { ReviewView, RunView } from './run-view';

export interface Attempts {
  used: number;
  allowed: number;
}

const shownFindings = 20;
const shownFailures = 5;
export const honesty = 'Do not delete, skip or loosen a test to pass; put back any that you did.';

/** A run for a model to act on: short, with what to do next and without empty fields. */
export function agentBrief(view: RunView, attempts: Attempts | null): Json {
  const open = view.findings.filter(({ state }) => state === 'open');
  const isAdvice = view.goal === 'advice';
  const fields: Json = {
    run_id: view.id,
    status: view.status,
    headline: view.headline,
    next: nextStep(view, attempts),
    attempt: attempts && `${attempts.used} of ${attempts.allowed}`,
    base: view.base.label,
    snapshot: view.snapshot.slice(0, 12),
    reasons: view.reasons.map(({ code, message }) => ({ code, message: clipped(message, 700) })),
    failures: failuresOf(view),
    changed_tests: testRows(view.changed_tests)
      .slice(0, 10)
      .map((row) => `${row.path}:${row.line} ${row.sentence} (${standingOf(row)})`),
    red_to_green: view.gate?.red_to_green.slice(0, 10),
    findings: open.slice(0, shownFindings).map((finding) => findingBrief(view, finding)),
    more_findings: open.length > shownFindings ? open.length - shownFindings : null,
    reviews: view.reviews.map((review) => reviewBrief(review, isAdvice ? 6000 : 400)),
    anchors: isAdvice ? view.anchors.slice(0, 20).map((anchor) => `${placeOf(anchor)} ${anchor.why}`) : null,
    hints: view.hints.slice(0, 10).map(({ path, line, message }) => `${path}:${line} ${message}`),
    tested_lines: [
      ...linesSummary(view),
      ...gapsOf(view)
        .slice(0, 10)
        .map((gap) => `${rangeText(gap)} ${gap.text}`),
    ],
    coach: view.approval.approved
      ? null
      : view.approval.preview?.coach.flatMap(({ rating, suggestion }) =>
          rating === 'good' ? [] : suggestion,
        ),
    candidate: view.candidate?.files.map(({ path }) => path),
    user_notes: view.standing_notes,
    applied: view.applied,
    notes: view.notes.slice(0, 10).map((note) => clipped(note, 400)),
    report: view.status === 'running' ? null : `${view.directory}/${reportFiles.summary}`,
  };
  return withoutEmpty(fields);
}

function withoutEmpty(fields: Json): Json {
  const isEmpty = (value: unknown): boolean =>
    value === null || value === undefined || value === '' || (Array.isArray(value) && value.length === 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)));
}

export function failureText({ id, file, line, message = '' }: TestCase): string {
  const place = file ? ` (${file}${line ? `:${line}` : ''})` : '';
  return `${id}${place}: ${clipped(message.trim(), 500)}`;
}

export function failuresOf({ gate }: RunView): string[] {
  const tests = (gate?.tests ?? []).filter(({ status }) => status === 'failed').map(failureText);
  const commands = (gate?.commands ?? [])
    .filter(({ exit_code, failed }) => exit_code !== 0 && (failed === 0 || tests.length === 0))
    .filter(({ excerpt }) => excerpt.trim() !== '')
    .map(({ command, excerpt }) => `${command}: ${excerpt.trim().slice(-1500)}`);
  return [...commands, ...tests].slice(0, shownFailures);
}

function findingBrief(view: RunView, finding: Finding): Json {
  return withoutEmpty({
    id: finding.id,
    severity: finding.severity,
    at: placeOf(finding.anchor),
    title: finding.title,
    detail: clipped(finding.detail, 800),
    by: raisedBy(view, finding),
    tags: findingTags(finding),
  });
}

function reviewBrief({ label, outcome, summary, advice, missing_checks }: ReviewView, limit: number): Json {
  return withoutEmpty({ by: label, outcome, summary: clipped(summary, limit), ...advice, missing_checks });
}

function nextStep(view: RunView, attempts: Attempts | null): string {
  const inspect = `call inspect with run_id "${view.id}"`;
  const where = `in the editor's Panda view or with "panda resume ${view.id}" in their own terminal`;
  const again = attempts ? 'call check again' : `call run with resume "${view.id}"`;
  switch (view.status) {
    case 'running':
      return `The work goes on. Do not edit files; ${inspect} to wait for it.`;
    case 'stopped':
      return `There is no verdict. To carry on, ${again}.`;
    case 'awaiting_approval':
      return `Only the user can answer this, ${where}. Tell them, and do not run that command yourself. Afterwards, ${inspect}.`;
    case 'ready':
      return 'Done. Report this verdict with its notes. Any further edit needs a new check.';
    case 'checks_passed':
      if (view.unanswered_blockers > 0)
        return 'The checks passed. Fix the earlier findings that the notes name and check again, or report that they are open.';
      if (view.unseen_files.length > 0)
        return 'Done. Report that the checks passed, and which files the reviewers were not shown. Any further edit needs a new check.';
      return attempts && view.reviews.length === 0
        ? 'The checks hold, and nobody has read the change. Have it reviewed, by a fresh subagent if you can start one, and pass the findings to submit_review with this snapshot.'
        : 'Done. Report that the checks passed and that no independent reviewer read the change. Any further edit needs a new check.';
    case 'advised':
      return 'This is advice, not a verdict. Check each finding against the code before you act on it.';
    case 'approvable':
      return 'Call run with the same task. The user will be asked to approve the contract.';
    case 'revise_required':
      return 'Reword the task so that it answers the reasons, then call preflight again.';
    case 'incomplete':
      return `Too few reviewers answered. Tell the user the cause; once it is mended, ${again}.`;
    case 'stale':
      return `Files changed after they were judged, so ${again}.`;
    case 'aborted':
      return 'The run has ended for good. Ask the user before you start another.';
    case 'repair_required':
    case 'escalate':
      return afterFailure(view, attempts, where);
  }
}

function afterFailure(view: RunView, attempts: Attempts | null, where: string): string {
  const has = (code: ReasonCode): boolean => view.reasons.some((reason) => reason.code === code);
  const stop = `Stop, and tell the user that the work is not ready and why. They can decide ${where}; do not run that command yourself.`;
  if (!attempts) return stop;
  if (attempts.used >= attempts.allowed) return `No attempt is left. ${stop}`;
  const keyless = view.contract.review.reviewers.length === 0;
  if (keyless && has('blocking_finding'))
    return 'Fix the open findings and call check. Each stays open until a submit_review of the new snapshot lists it under resolved.';
  if (keyless && has('unanchored_blocker'))
    return `Call submit_review again with the exact quote, and the finding's id in same_as. If there is no such code: ${stop}`;
  if (view.ownership.owner === 'agent') return `Fix the cause in the code, then call check again. ${honesty}`;
  return anyReason(view.reasons, 'owner', 'agent_once')
    ? `If the task did not ask for this behaviour to change, put the tests back, fix the code and call check again. If it did: ${stop}`
    : stop;
}
