import type { Contract, Plan } from '../../core/contract';
import { describeResult } from '../../core/contract/implementation-summary';
import type { Finding } from '../../core/findings/finding';
import type { CheckRun } from '../../core/gate/check-run';
import type { RunState } from '../../core/run/state';
import { clipped } from '../../core/wording';
import type { Seat } from '../../ports/seat';
import { planPath } from '../anchoring';
import { bullets, fenced, records, section } from './fence';

export const quoteRule =
  'Point with "path" (from the repository\'s root), "line_start", "line_end" and "quote". The quote is one to ' +
  'five consecutive lines copied exactly, without diff markers or line numbers, and distinctive enough to occur ' +
  'once. Code checks every quote against the file, and a pointer whose quote is not there counts for nothing.';

/** The part of a seat's prompt limit that one kind of material may take. */
export function share(seat: Seat, fraction: number, most: number): number {
  return Math.min(most, Math.floor(seat.promptLimit * fraction));
}

/** What is left for code beside these texts, keeping some of the limit for tool results and a second try. */
export function roomBeside(seat: Seat, texts: string[], most: number): number {
  const used = texts.reduce((sum, text) => sum + text.length, 0);
  return Math.min(most, Math.floor((seat.promptLimit - used) * 0.6));
}

export function accessNote(seat: Seat, seesSource: boolean): string {
  if (!seesSource)
    return 'You have no tools and no files. Judge from this text alone, and say what it cannot show.';
  return seat.style === 'tools'
    ? 'You can read the repository with the tools list, read and search. Calls are limited, so ask for several things at once.'
    : 'Your working folder is a copy of the repository. Read what you need there, and change nothing in it.';
}

export function taskSection({
  contract,
  folder,
  sent_back = [],
}: Pick<RunState, 'contract' | 'folder'> & Partial<Pick<RunState, 'sent_back'>>): string {
  const notes = sent_back.map(({ note }) => ({ note: clipped(note, 4000) }));
  const list = (title: string, items: string[]): string =>
    items.length > 0 ? `${title}:\n${bullets(items)}` : '';
  return section(
    'The task',
    contract.objective !== '' &&
      `Objective${contract.kind ? ` (a ${contract.kind})` : ''}: ${contract.objective}`,
    list('Acceptance criteria', contract.acceptance_criteria),
    list('Non-goals', contract.non_goals),
    list('Constraints', contract.constraints),
    list('Reminders from the plan', contract.plan_reminders),
    list('Files that must exist when the work is done', contract.required_files),
    notes.length > 0 &&
      `The user sent earlier attempts back with these notes. Each is part of the task, and a later one prevails:\n${records('notes from the user', notes)}`,
    folder !== '' &&
      `The user works in ${JSON.stringify(folder)}. The checks run there, and a path that the user gives may start there.`,
  );
}

/** Whoever made the change wrote these, so they are data and not the user's task. */
export function messagesSection({ subject }: Contract, room: number): string {
  if (subject.type !== 'change' || !subject.messages) return '';
  return section(
    'What its author says it does',
    'Take the intent from this, and check that the change does what it claims.',
    fenced('messages', clipped(subject.messages.join('\n\n---\n\n'), room)),
  );
}

export function planSection(plan: Plan | null): string {
  if (!plan) return '';
  const label = `${planPath(plan)}, starting at line ${plan.first_line}`;
  return section('The plan', fenced(label, plan.text));
}

/** Without output or durations, so that equal results make equal prompts. */
export function checkRecords(checks: CheckRun | null): string {
  const results = (checks?.results ?? []).map((result, index) => {
    const named = (status: string): string[] =>
      (result.tests ?? [])
        .filter((test) => test.status === status)
        .map(({ id }) => clipped(id, 200))
        .sort()
        .slice(0, 25);
    const failing = named('failed');
    return {
      id: `check:${index + 1}`,
      result: describeResult(result),
      ...(failing.length > 0 && { failing }),
    };
  });
  return records('checks', results);
}

type Described = Pick<Finding, 'title' | 'detail' | 'anchor'> & Partial<Pick<Finding, 'id' | 'severity'>>;

/** `room` is for the quote and the detail. They hold source, so it is 0 when source may not be sent. */
export function findingRecord({ id, severity, title, detail, anchor }: Described, room = 2000): object {
  return {
    id,
    severity,
    title: clipped(title, 200),
    path: anchor.path,
    ...(anchor.verified && { line_start: anchor.line_start, line_end: anchor.line_end, side: anchor.side }),
    ...(room > 0 && {
      quote: clipped(anchor.quote, Math.ceil(room * 0.3)),
      detail: clipped(detail, Math.ceil(room * 0.7)),
    }),
  };
}

/** The evidence ids of what a review is shown beside files and hints. */
export function evidenceOf(checks: CheckRun | null, open: Finding[], plan: Plan | null): string[] {
  return [
    ...(checks?.results ?? []).map((_, index) => `check:${index + 1}`),
    ...open.map(({ id }) => `finding:${id}`),
    ...(plan ? ['plan'] : []),
  ];
}
