import path from 'node:path';
import { z } from 'zod';
import { askRoleSchema, type Plan, type Subject } from '../core/contract';
import { InputError } from '../core/errors';
import { severitySchema } from '../core/findings/finding';
import { outOfAttempts } from '../core/run/status';
import type { RunRequest, TaskSource } from '../runtime/request';
import { agentBrief } from '../views/agent-brief';
import { followUp } from '../views/follow-up';
import type { RunView } from '../views/run-view';
import type { Bench, Outcome } from './desk';

export const hostName = 'mcp';

/** No argument names a base, a command, a policy, a seat or a privacy mode: those choose the judge, or consent. */
interface Tool {
  description: string;
  input: z.ZodObject;
  readOnly: boolean;
  work(input: unknown, bench: Bench): Promise<Outcome>;
}

function tool<Shape extends z.ZodRawShape>(
  { description, readOnly = false }: { description: string; readOnly?: boolean },
  shape: Shape,
  work: (input: z.infer<z.ZodObject<Shape>>, bench: Bench) => Promise<Outcome>,
): Tool {
  const input = z.strictObject(shape);
  return { description, input, readOnly, work: (given, bench) => work(input.parse(given), bench) };
}

const text = (description: string): z.ZodOptional<z.ZodString> => z.string().describe(description).optional();

const pointer = {
  path: z.string().describe('From the repository root'),
  line_start: z.number(),
  line_end: z.number(),
  quote: z.string().describe('The exact code at those lines'),
  side: z.enum(['new', 'base']).describe('base for deleted code').optional(),
};

const taskFields = {
  task: text('What to change, in words'),
  plan_file: text('Or a plan in the repository'),
  task_file: text('Or a Panda task file (JSON)'),
};

export const tools: Record<string, Tool> = {
  check: tool(
    {
      description:
        'Is your change done? Call before you say so, and after each fix. Runs the tests, proves that none was deleted, skipped or loosened, then asks the independent reviewers, if any. Judges all work since this session began, committed or not. Never edits. Attempts are limited.',
    },
    {
      task: text('What the user asked for, for the reviewers'),
      kind: z
        .enum(['fix', 'feature'])
        .describe('Also demands a test that fails without the change')
        .optional(),
    },
    async (intent, { session, jobs }) => {
      const current = session.current();
      if (current !== null && (await jobs.isWorking(current))) return { run: current, drives: false };
      const { view, exhausted } = await session.attempt(intent);
      if (!exhausted) return { run: view.id, drives: true };
      const brief = agentBrief(view, session.attempts(view));
      return { answer: { run_id: view.id, ...outOfAttempts, next: brief.next } };
    },
  ),

  submit_review: tool(
    {
      description:
        'Hands in your own review of the last check, when Panda has no reviewers. Critical and major findings block until a review of a later snapshot resolves them. Labelled not independent: it never overrides a failed check or gives "ready". No findings is a good answer.',
    },
    {
      snapshot: z.string().describe('From the result of check'),
      summary: z.string().min(1),
      findings: z.array(
        z.strictObject({
          severity: severitySchema,
          title: z.string().min(1),
          detail: z.string(),
          ...pointer,
          same_as: text('The id of an open finding that this repeats'),
        }),
      ),
      resolved: z
        .array(z.strictObject({ id: z.string(), fixed: z.boolean() }))
        .describe('Your word on each open finding of an earlier snapshot')
        .optional(),
    },
    async ({ resolved = [], ...review }, { session }) => {
      const { view, dangling } = await session.review({ ...review, resolved });
      return { run: view.id, drives: true, also: dangling.length > 0 ? { dangling } : {} };
    },
  ),

  verify_anchors: tool(
    {
      description:
        'Checks that quoted code is really there, and corrects its lines. Use on research and findings before relying on them. Calls no model.',
      readOnly: true,
    },
    { anchors: z.array(z.strictObject(pointer)).min(1).max(200) },
    async ({ anchors }, { session }) => ({
      answer: {
        anchors: (await session.verify(anchors)).map(({ anchor, problem }) => {
          const { path: file, line_start, line_end, side, verified } = anchor;
          return verified
            ? { path: file, line_start, line_end, side, verified }
            : { path: file, verified, problem };
        }),
      },
    }),
  ),

  consult: tool(
    {
      description:
        'Asks independent models about a plan, a question or, with no arguments, the current change. Gives advice with verified anchors, never a verdict. Never edits.',
    },
    {
      plan: text('A plan to review'),
      plan_file: text('Or its path in the repository'),
      question: text('Or a question about the code'),
      role: askRoleSchema.describe('The kind of help with a question').optional(),
      follows: text('The run_id of the question that this one follows up'),
    },
    async ({ plan, plan_file, question, role, follows }, bench) => {
      const { session } = bench;
      atMostOne({ plan, plan_file, question });
      const earlier = follows === undefined ? null : followUp(await session.panda.inspect(follows));
      let subject: Subject = { type: 'change', plan: null };
      if (plan !== undefined) subject = { type: 'plan', plan: { text: plan, path: null, first_line: 1 } };
      if (plan_file !== undefined) subject = { type: 'plan', plan: await planAt(plan_file, bench) };
      if (question !== undefined) {
        const history = earlier?.history ?? [];
        subject = { type: 'question', question, role: role ?? earlier?.role ?? 'research', history };
      }
      const target = { type: 'pinned', base: await session.base() } as const;
      return begin({ workflow: 'consult', subject, target, options: session.options }, bench);
    },
  ),

  preflight: tool(
    {
      description:
        'Drafts the contract for a task and has it criticised, before run. Runs none of its commands and never edits.',
    },
    taskFields,
    async (fields, bench) => begin({ workflow: 'preflight', ...(await contractFor(fields, bench)) }, bench),
  ),

  run: tool(
    {
      description:
        "Has Panda's own implementer write and prove a change in a scratch copy. Only the user can approve the contract and apply the result. To judge a change that you wrote, use check.",
    },
    { ...taskFields, resume: text('Or the run_id of a run to carry on with') },
    async ({ resume, ...fields }, bench) => {
      atMostOne({ resume, ...fields });
      if (resume === undefined)
        return begin({ workflow: 'run', preflightFile: null, ...(await contractFor(fields, bench)) }, bench);
      const view = await ownRun(resume, bench);
      if (view.goal === 'verdict' && !view.contract.needs_approval)
        throw new InputError('usage', `Run ${view.id} is a check. Call check to carry on.`);
      if (await bench.jobs.isWorking(view.id)) return { run: view.id, drives: false };
      await bench.session.panda.act(view.id, { type: 'resume' });
      return { run: view.id, drives: true };
    },
  ),

  inspect: tool(
    {
      description: "A run's state and what to do next. Waits a while for one that is still running.",
      readOnly: true,
    },
    { run_id: text('The latest by default') },
    async ({ run_id = null }, { session }) => ({
      run: (await session.panda.inspect(run_id)).id,
      drives: false,
    }),
  ),

  abort: tool(
    { description: 'Ends a run that you started. A check is only stopped: its findings and attempts stand.' },
    { run_id: z.string(), reason: z.string().min(1) },
    async ({ run_id, reason }, bench) => {
      const { session, jobs } = bench;
      const view = await ownRun(run_id, bench);
      await jobs.stop(view.id);
      if (!session.attempts(view)) await session.panda.abort(view.id, `By the agent: ${reason}`);
      return {
        answer: agentBrief(await session.panda.inspect(view.id, { fresh: true }), session.attempts(view)),
      };
    },
  ),
};

async function begin(request: RunRequest, { session }: Bench): Promise<Outcome> {
  return { run: (await session.panda.create(request)).id, drives: true };
}

async function ownRun(id: string, { session }: Bench): Promise<RunView> {
  const view = await session.panda.inspect(id);
  if (view.host === hostName) return view;
  throw new InputError(
    'not_yours',
    `Run ${view.id} was not started through these tools. Leave it to the user.`,
  );
}

function atMostOne(fields: Record<string, string | undefined>): void {
  const given = Object.keys(fields).filter((name) => fields[name] !== undefined);
  if (given.length > 1) throw new InputError('usage', `Give only one of ${given.join(' and ')}.`);
}

async function contractFor(
  fields: { task?: string; plan_file?: string; task_file?: string },
  bench: Bench,
): Promise<Pick<Extract<RunRequest, { workflow: 'preflight' }>, 'task' | 'base' | 'options'>> {
  const { session } = bench;
  const { task, plan_file, task_file } = fields;
  atMostOne(fields);
  const taskOf = async (): Promise<TaskSource> => {
    if (task !== undefined) return { type: 'text', text: task };
    if (plan_file !== undefined) return { type: 'plan', plan: await planAt(plan_file, bench) };
    if (task_file !== undefined) return { type: 'file', path: path.resolve(session.panda.root, task_file) };
    throw new InputError('usage', 'Name the task with task, plan_file or task_file.');
  };
  // Only a task file can judge work that is already there; Panda's own change starts from the workspace as it is.
  const base = task_file === undefined ? null : (await session.base()).commit;
  return { task: await taskOf(), base, options: session.options };
}

async function planAt(file: string, { session }: Bench): Promise<Plan> {
  const { root } = session.panda;
  const name = path.relative(root, path.resolve(root, file)).split(path.sep).join('/');
  const content = await session.read(name);
  if (content !== null) return { text: content, path: name, first_line: 1 };
  throw new InputError(
    'bad_file',
    `${file} is not a text file of this repository, or git ignores it. Pass the plan's text instead.`,
  );
}
