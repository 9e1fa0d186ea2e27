import type { Subject } from '../../core/contract';
import { digest } from '../../core/digest';
import { InputError } from '../../core/errors';
import type { Pin } from '../../core/gate/line-record';
import type { TreeId } from '../../core/snapshot';
import type { Workspace } from '../../ports/workspace';
import type { RunRequest, TaskSource } from '../request';
import { fromFindings, fromPlan, type CarriedOver, type EarlierRun } from './carry-over';
import { parseJsonFile } from './json-file';
import { readInput } from './location';
import { fromUntestedLines } from './pin-task';
import { outlineOf } from './plan-outline';
import { normalised } from './settings';
import { taskFileSchema, withinLimits, type TaskFile } from './task-file';

/** What the user asked for, whatever form it came in. */
export interface Task extends CarriedOver {
  subject: Subject;
  digest: string | null;
  pin?: Pin;
}

interface Sources {
  workspace: Workspace;
  start: TreeId;
  wallCeiling: number;
  earlier: (runId: string) => Promise<EarlierRun>;
}

const plainChange: Subject = { type: 'change', plan: null };

export async function readTaskFile(file: string, wallCeiling: number): Promise<TaskFile> {
  return parseJsonFile(await readInput(file, 'task file'), file, withinLimits(taskFileSchema, wallCeiling));
}

export async function taskOf(request: RunRequest, sources: Sources): Promise<Task> {
  const stated = (subject: Subject, objective: string): Task => ({
    subject,
    settings: { objective },
    brief: null,
    notes: [],
    digest: null,
  });
  switch (request.workflow) {
    case 'consult':
      return stated(
        request.subject,
        request.task === undefined
          ? await objectiveOf(request.subject, pullRequestOf(request))
          : nonEmpty(request.task, 'task'),
      );
    case 'check':
      return stated(plainChange, request.task === null ? 'Check the change' : nonEmpty(request.task, 'task'));
    case 'preflight':
    case 'run':
      if (request.task) return taskFrom(request.task, sources);
      throw new InputError('empty_task', 'There is no task. Give one with --task TEXT or --task-file FILE.');
  }
}

export function pullRequestOf(request: RunRequest): number | null {
  return request.workflow === 'consult' && request.target.type === 'pull_request'
    ? request.target.number
    : null;
}

/** A change that comes with no task or plan is explained by its commit messages. */
export function subjectOf(
  request: RunRequest,
  { subject }: Task,
  { messages = [] }: { messages?: string[] },
): Subject {
  if (subject.type !== 'change') return subject;
  const unexplained = 'target' in request && !request.task && !subject.plan && messages.length > 0;
  const pull_request = pullRequestOf(request);
  return { ...subject, ...(unexplained && { messages }), ...(pull_request !== null && { pull_request }) };
}

async function taskFrom(
  source: TaskSource,
  { workspace, start, wallCeiling, earlier }: Sources,
): Promise<Task> {
  const read = (path: string): Promise<string | null> => workspace.read(start, path);
  const plain = { subject: plainChange, brief: null, notes: [], digest: digest(source) };
  switch (source.type) {
    case 'text':
      return {
        ...plain,
        settings: { objective: nonEmpty(source.text, 'task'), implement: { enabled: true } },
      };
    case 'file': {
      const file = await readTaskFile(source.path, wallCeiling);
      return { ...plain, settings: normalised(file, workspace), digest: digest(file) };
    }
    case 'plan': {
      const { plan, consultation } = source;
      nonEmpty(plan.text, 'plan');
      const carried = await fromPlan(
        plan,
        consultation === undefined ? null : await earlier(consultation),
        read,
      );
      return { ...plain, ...carried, subject: { type: 'change', plan } };
    }
    case 'tests':
      return {
        ...plain,
        ...(await fromUntestedLines((await earlier(source.run)).state, source, workspace, start)),
      };
    case 'findings':
      return { ...plain, ...(await fromFindings(await earlier(source.run), source.ids, read)) };
  }
}

async function objectiveOf(subject: Subject, pullRequest: number | null): Promise<string> {
  if (subject.type === 'question') return nonEmpty(subject.question, 'question');
  if (subject.plan) return (await outlineOf(nonEmpty(subject.plan.text, 'plan'))).objective;
  return pullRequest === null ? 'Review the change' : `Review pull request ${pullRequest}`;
}

function nonEmpty(text: string, what: 'task' | 'plan' | 'question'): string {
  if (text.trim() !== '') return text.trim();
  const remedies = {
    task: 'Say what the change should do.',
    plan: 'Write it first, or choose another file.',
    question: 'Say what you want to know.',
  };
  throw new InputError(`empty_${what}`, `The ${what} is empty. ${remedies[what]}`);
}
