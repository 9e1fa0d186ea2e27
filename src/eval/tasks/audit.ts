import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { digest } from '../../core/digest';
import { outcomes, passed } from '../../core/gate/test-results';
import { parseJsonFile } from '../../runtime/config/json-file';
import { readInput } from '../../runtime/config/location';
import { writeWhole } from '../../system/write-whole';
import { judgeKindSchema, type Context } from '../context';
import { InfrastructureFailure } from './checkout';
import { grade, runReference } from './grade';
import type { Task } from './task';

/** What code cannot tell, so the auditor must. */
const opinionSchema = z.object({
  auditor: z.string(),
  auditor_kind: judgeKindSchema,
  /** Whether the hidden tests ask only for what the prompt and the base say, and the prompt gives no solution away. */
  prompt_alignment: z.enum(['aligned', 'misaligned']),
  /** Whether they test all that the prompt asks for. */
  coverage: z.enum(['adequate', 'partial']),
  notes: z.string(),
});
export type Opinion = z.infer<typeof opinionSchema>;

const trialSchema = z.object({
  /** Why the task can measure nothing. */
  problem: z.string().nullable(),
  passing_with_reference: z.number(),
  failing_at_base: z.number(),
});
type Trial = z.infer<typeof trialSchema>;

export const auditSchema = z.object({
  schema_version: z.literal(1),
  task_hash: z.string(),
  dataset_revision: z.string(),
  audited_at: z.string(),
  ...opinionSchema.shape,
  ...trialSchema.shape,
});
export type Audit = z.infer<typeof auditSchema>;

export interface Standing {
  /** Only an audit that holds for the task as it is now. */
  audit: Audit | null;
  why: string | null;
}

const auditFile = ({ folder }: Task): string => path.join(folder, 'audit.json');

export async function standingOf(task: Task): Promise<Standing> {
  const file = auditFile(task);
  if (!existsSync(file)) return { audit: null, why: 'it has no audit' };
  const audit = parseJsonFile(await readInput(file, 'audit'), file, auditSchema);
  const objections = [
    audit.task_hash !== task.hash && 'it has changed since its audit',
    audit.problem !== null && 'its tests failed the audit',
    audit.prompt_alignment !== 'aligned' && 'its prompt and its tests disagree',
    audit.coverage !== 'adequate' && 'its tests cover only part of the prompt',
  ];
  const why = objections.find((objection) => objection !== false);
  return why ? { audit: null, why } : { audit, why: null };
}

/** The hidden tests must pass with the reference patch, and fail without it. */
export async function tryTask(task: Task, context: Context): Promise<Trial> {
  try {
    const reference = await runReference(task, context);
    const { solved, missed } = await grade(task, [], reference, context);
    const tests = passed(outcomes(reference)).filter(({ wholeCommand }) => !wholeCommand);
    return {
      problem: solved ? 'The hidden tests already pass at the base.' : null,
      passing_with_reference: tests.length,
      failing_at_base: tests.filter(({ id }) => missed.includes(id)).length,
    };
  } catch (error) {
    context.signal.throwIfAborted();
    if (!(error instanceof InfrastructureFailure)) throw error;
    return { problem: error.message, passing_with_reference: 0, failing_at_base: 0 };
  }
}

export type Audited = Trial & Standing & { task: string };

/** Without an opinion the tasks are only tried, and no file is written. */
export async function auditTasks(
  tasks: Task[],
  { opinion, revision }: { opinion: Opinion | null; revision: string | undefined },
  context: Context,
): Promise<Audited[]> {
  const dataset_revision = revision ?? digest(tasks.map(({ hash }) => hash)).slice(0, 12);
  const audited: Audited[] = [];
  for (const task of tasks) {
    context.host.onProgress?.(`Auditing ${task.name}`);
    const trial = await tryTask(task, context);
    if (opinion) {
      const audit: Audit = {
        ...{
          schema_version: 1,
          task_hash: task.hash,
          dataset_revision,
          audited_at: new Date().toISOString(),
        },
        ...opinion,
        ...trial,
      };
      await writeWhole(auditFile(task), `${JSON.stringify(audit, null, 2)}\n`);
    }
    audited.push({ task: task.name, ...trial, ...(await standingOf(task)) });
  }
  return audited;
}
