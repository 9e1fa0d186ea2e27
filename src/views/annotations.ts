import type { Severity } from '../core/findings/finding';
import { sentenceOf } from '../core/gate/changed-tests';
import { isPass } from '../core/run/status-rules';
import { kindTitles, standingOf } from './changed-tests';
import { findingTags, raisedBy } from './finding-text';
import { gapsOf } from './line-text';
import type { RunView } from './run-view';

/** One thing that a CI system can show on a line of a pull request. */
export interface Annotation {
  rule: string;
  level: 'error' | 'warning' | 'note';
  title: string;
  text: string;
  path: string | null;
  /** Null where no line of the new code is known. */
  lines: { start: number; end: number } | null;
  /** A finding's id, which outlasts a move to another line. */
  id?: string;
}

const shownFailures = 20;
const shownTests = 50;
const shownGaps = 200;

export function annotationsOf(view: RunView): Annotation[] {
  const at = (line: number | undefined, end = line): Annotation['lines'] =>
    line && end && line > 0 ? { start: line, end: Math.max(line, end) } : null;
  const levelOf = (severity: Severity): Annotation['level'] =>
    view.contract.review.blocking.includes(severity) ? 'error' : severity === 'nit' ? 'note' : 'warning';
  const tests = view.gate?.tests ?? [];

  const reasons = view.reasons.map(({ code, message, paths, tests: named }): Annotation => ({
    rule: code,
    level: 'error',
    title: code,
    text: message,
    path: tests.find(({ id }) => named?.includes(id))?.file ?? paths?.[0] ?? null,
    lines: null,
  }));
  // A test of the base may have another line, or none, in a file that the change edits.
  const failures = tests
    .filter(({ status }) => status === 'failed')
    .slice(0, shownFailures)
    .map(({ id, file, line, message }): Annotation => ({
      rule: 'failed_test',
      level: 'error',
      title: id,
      text: message ?? 'The test fails.',
      path: file,
      lines: view.gate?.cells.current.failed ? at(line) : null,
    }));
  const findings = view.findings
    .filter(({ state }) => state === 'open')
    .map((finding): Annotation => {
      const { id, severity, title, detail, anchor } = finding;
      const facts = [...findingTags(finding), `raised by ${raisedBy(view, finding)}`].join(', ');
      const inFile = anchor.verified && (anchor.side !== 'plan' || anchor.path !== 'plan');
      return {
        rule: `finding_${severity}`,
        level: levelOf(severity),
        title,
        text: `${detail}\n(${severity}, ${facts})`.trim(),
        path: inFile ? anchor.path : null,
        lines: inFile && anchor.side !== 'base' ? at(anchor.line_start, anchor.line_end) : null,
        id,
      };
    });
  const hints = view.hints.map(({ code, path, line, message }): Annotation => ({
    rule: code,
    level: 'note',
    title: code,
    text: message,
    path,
    lines: at(line),
  }));
  const changed = view.changed_tests.slice(0, shownTests).map((test): Annotation => ({
    rule: `test_${test.kind}`,
    level: test.needs_acceptance ? 'error' : test.kind === 'weakened' ? 'warning' : 'note',
    title: `${kindTitles[test.kind]}, ${standingOf(test)}`,
    text: `${sentenceOf(test)}.`,
    path: test.path,
    lines: at(test.line),
  }));
  const granted: Annotation[] =
    view.granted && isPass(view.status)
      ? [{ rule: 'accepted', level: 'note', title: 'accepted', text: view.headline, path: null, lines: null }]
      : [];
  const gaps = gapsOf(view)
    .slice(0, shownGaps)
    .map(({ kind, text, path, line_start, line_end }): Annotation => {
      const rule = `${kind}_lines`;
      return { rule, level: 'note', title: rule, text, path, lines: at(line_start, line_end) };
    });
  return [...granted, ...reasons, ...changed, ...failures, ...findings, ...hints, ...gaps];
}
