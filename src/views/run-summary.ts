import { findingsAfter } from '../core/decide/panel';
import type { RunState } from '../core/run/state';
import { type Circumstances, statusOf } from '../core/run/status';
import type { RunStatus } from '../core/run/status-rules';
import { clipped, count, listed } from '../core/wording';
import type { RunSummary } from './run-view';
import { nothingToCheck, statusLooks } from './status-bar';

export function runSummary(state: RunState, surroundings: Circumstances & { directory: string }): RunSummary {
  const { id, host, started_at, updated_at, contract } = state;
  const title = firstLine(contract.objective);
  const status = statusOf(state, surroundings);
  return {
    id,
    goal: contract.goal,
    title,
    about: aboutOf(state, title),
    result: resultOf(state, status),
    status,
    host,
    started_at,
    updated_at,
    directory: surroundings.directory,
  };
}

function firstLine(text: string): string {
  return clipped(text.trim().split('\n')[0] ?? '', 100);
}

function aboutOf({ contract, files, measures, start, request }: RunState, title: string): string {
  const { subject, goal, needs_approval } = contract;
  if (subject.type === 'question') return subject.history.length > 0 ? `Follow-up: ${title}` : title;
  const hasTask = typeof (request as { task?: unknown } | undefined)?.task === 'string';
  if (
    subject.type === 'plan' ||
    needs_approval ||
    goal === 'contract' ||
    hasTask ||
    subject.pull_request !== undefined
  )
    return title;
  const paths = goal === 'advice' ? files : (measures[start.tree]?.changes.map(({ path }) => path) ?? []);
  const names = paths.map((path) => path.split('/').at(-1) ?? path);
  return names.length > 0 ? `${goal === 'advice' ? 'Review' : 'Check'} ${listed(names, 2)}` : title;
}

function resultOf(state: RunState, status: RunStatus): string {
  const { rest, contract, undone } = state;
  if (undone && status === 'stale') return undone.left.length > 0 ? 'Partly undone' : 'Undone';
  const reasons = rest?.type === 'finished' && rest.status === status ? rest.reasons : [];
  if (reasons.length === 1 && reasons[0]?.advice === 'check_commits') return nothingToCheck;
  if (status !== 'advised') return statusLooks[status].label;
  if (contract.subject.type === 'question') return 'Answered';
  const open = findingsAfter(state, state.rounds.at(-1)).filter((finding) => finding.state === 'open');
  return open.length > 0 ? count(open.length, 'finding') : statusLooks.advised.label;
}
