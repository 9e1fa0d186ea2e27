import { randomUUID } from 'node:crypto';
import type { CallToolResult, InputRequiredResult, ServerContext } from '@modelcontextprotocol/server';
import { acceptedContent, inputRequired } from '@modelcontextprotocol/server';
import { InputError, messageOf } from '../core/errors';
import type { Redacted } from '../core/secrets';
import type { AgentSession } from '../runtime/agent/agent-session';
import { agentBrief } from '../views/agent-brief';
import type { Json } from '../views/result';
import { openJobs, type Jobs } from './jobs';
import { answerTo, boxesOf, questionFor, type Question } from './questions';

/** A plain answer, or a run to follow. A call that is cancelled stops the run only if it `drives` it. */
export type Outcome = { answer: Json } | { run: string; drives: boolean; also?: Json };

export interface Bench {
  session: AgentSession;
  jobs: Jobs;
}

type Reply = CallToolResult | InputRequiredResult;
type Work = (bench: Bench) => Promise<Outcome>;

/** Sees each tool call through: the work, the wait, the person's answer and the reply. */
export interface Desk {
  serve(work: Work, context: ServerContext, canAsk: boolean): Promise<Reply>;
  close(): Promise<void>;
}

export function openDesk(opening: Promise<AgentSession>, waitMs: number): Desk {
  const ready = opening.then((session): Bench => ({ session, jobs: openJobs(session.panda) }));
  ready.catch(() => undefined);
  /** An answer counts only with the token of a question that this process put, and only once. */
  const pending = new Map<string, { run: string; question: Question; until: number }>();
  const refused = new Set<string>();
  let queue: Promise<unknown> = Promise.resolve();

  async function takeAnswer(token: string, { mcpReq }: ServerContext, bench: Bench): Promise<Outcome> {
    const asked = pending.get(token);
    pending.delete(token);
    if (!asked) throw new InputError('outdated', 'That question is no longer open. Call inspect.');
    const { run, question } = asked;
    const answer = answerTo(question, acceptedContent(mcpReq.inputResponses, 'answer'));
    if (!answer?.isWhole) refused.add(question.key);
    if (!answer)
      return { run, drives: false, also: { user: `Was asked, and did not agree to: ${question.label}.` } };
    await bench.session.panda.act(run, answer.action);
    return {
      run,
      drives: true,
      ...(!answer.isWhole && { also: { user: 'Was asked, and accepted only some of the changed tests.' } }),
    };
  }

  async function follow(work: Work, context: ServerContext, canAsk: boolean): Promise<Reply> {
    const { signal } = context.mcpReq;
    const token = context.mcpReq.requestState<string>();
    // An answer continues the call that asked, whose client may still be counting towards its timeout.
    const until = pending.get(token ?? '')?.until ?? Date.now() + waitMs;
    const bench = await ready;
    const { session, jobs } = bench;
    // Agents send calls in parallel. They wait side by side, but start their runs in turn.
    const starting = queue.then(async () => {
      const started = await (token === undefined ? work(bench) : takeAnswer(token, context, bench));
      if ('run' in started && started.drives) jobs.start(started.run);
      return started;
    });
    queue = starting.catch(() => undefined);
    const outcome = await starting;
    if ('answer' in outcome) return reply(await session.panda.redacted(outcome.answer));

    const { run, drives, also } = outcome;
    // At once, so that the client's next call does not join a run that is about to stop.
    const stop = (): void => void (drives && jobs.stop(run));
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    const view = await jobs
      .wait(run, { until, signal, onProgress: progressOf(context) })
      .finally(() => signal.removeEventListener('abort', stop));
    const question = canAsk && view.status !== 'running' ? await questionFor(view, session.panda) : null;
    if (!question || refused.has(question.key))
      return reply(
        await session.panda.redacted({
          ...agentBrief(await session.panda.redacted(view), session.attempts(view)),
          ...also,
        }),
      );

    const requestState = randomUUID();
    pending.set(requestState, { run, question, until });
    const answer = inputRequired.elicit({
      message: question.message,
      requestedSchema: { type: 'object', properties: boxesOf(question), required: ['agreed'] },
    });
    return inputRequired({ inputRequests: { answer }, requestState });
  }

  return {
    serve: (work, context, canAsk) =>
      follow(work, context, canAsk).catch(async (error: unknown) => {
        const code = error instanceof InputError ? error.code : 'internal_error';
        const answer: Json = { status: 'error', code, message: messageOf(error) };
        const bench = await ready.catch(() => null);
        // Without a session, no text of the project or of the agent has been read yet.
        return {
          ...reply(bench ? await bench.session.panda.redacted(answer) : (answer as Redacted<Json>)),
          isError: true,
        };
      }),
    close: async () => (await ready.catch(() => null))?.jobs.stopAll(),
  };
}

function reply(answer: Redacted<Json>): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(answer) }], structuredContent: answer };
}

function progressOf({ mcpReq }: ServerContext): (message: string) => void {
  const progressToken = mcpReq._meta?.progressToken;
  let progress = 0;
  return (message) => {
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++progress, message };
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => undefined);
  };
}
