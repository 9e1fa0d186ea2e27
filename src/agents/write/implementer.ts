import type { Reason } from '../../core/reasons';
import type { StepOf } from '../../core/run/step';
import type { TreeId } from '../../core/snapshot';
import { clipped } from '../../core/wording';
import type { StepContext } from '../../ports/step-context';
import type { Edit, EditOutcome } from '../../ports/workspace';
import { ask, type Question, seatNamed, sentBack } from '../ask';
import type { Failure } from '../conversation';
import { joined, records } from '../prompts/fence';
import { editsFormat, workFormat } from '../reply-formats';
import { sendsSource } from '../visible-tree';
import { briefing } from './briefing';
import { applyEdits, vetWork } from './edit-rules';
import { withReproducedTests } from './reproduced-tests';

export type Written = { tree: TreeId; summary: string } | { reason: Reason };

const tries = 3;

export async function implement(context: StepContext, step: StepOf<'write'>, name: string): Promise<Written> {
  if (!sendsSource(context)) {
    const message = `${name} cannot write without source, and advisory-summary sends none. Use --privacy-mode full-context, or make the change yourself.`;
    return { reason: { code: 'write_failed', message } };
  }
  const seat = await seatNamed(context, name);
  if ('failure' in seat) return failed(seat.failure);

  const { workspace } = context;
  const from = await withinLimits(context, step);
  const { seeded, locked } = await withReproducedTests(context, { ...step, from });
  const prompt = await briefing(context, { ...step, from }, seat, seeded);
  const call = { seat, role: 'implement' as const, prompt, evidence: [], tree: seeded };
  const opening: Question<{ summary: string; edits?: Edit[] }> =
    seat.style === 'agent'
      ? { ...call, format: workFormat, fallback: (summary) => ({ summary }) }
      : { ...call, format: editsFormat };

  let question = opening;
  for (let attempt = 1; ; attempt++) {
    const answer = await ask(context, question);
    if ('failure' in answer) return failed(answer.failure);
    const { summary, edits } = answer.value;
    const outcome = edits
      ? await applyEdits(context, seeded, edits)
      : await vetWork(context, seeded, answer.after ?? seeded);
    if ('tree' in outcome) {
      const restored = locked.map((path) => ({ path, from: seeded }));
      const tree = restored.length > 0 ? await workspace.compose(outcome.tree, restored) : outcome.tree;
      // Panda's own tests are no repair.
      return {
        tree: tree === seeded ? from : tree,
        summary: clipped(await context.redact(summary), 4000),
      };
    }
    if (attempt === tries) return refused(context, name, outcome.problems);
    const objection = joined([
      'Your work was refused, and none of it was applied. Do all of it again, against the files as they were, mending these problems:',
      records(
        'problems',
        await Promise.all(
          outcome.problems
            .slice(0, 20)
            .map(async ({ path, message }) => ({ path, problem: await context.redact(message) })),
        ),
      ),
    ]);
    question = sentBack(opening, JSON.stringify(answer.value), objection);
  }
}

/** The writer has not seen what the files that it may not change held before, so Panda puts them back. */
async function withinLimits({ workspace, state }: StepContext, step: StepOf<'write'>): Promise<TreeId> {
  const barred = step.reasons.flatMap(({ code, paths = [] }) => (code === 'mutation_limit' ? paths : []));
  const restored = [...new Set(barred)].map((path) => ({ path, from: state.start.tree }));
  return restored.length > 0 ? workspace.compose(step.from, restored) : step.from;
}

function failed({ kind, message }: Failure): Written {
  return { reason: { code: kind === 'budget' ? 'budget_exhausted' : 'write_failed', message } };
}

async function refused(
  context: StepContext,
  name: string,
  problems: Extract<EditOutcome, { problems: unknown }>['problems'],
): Promise<Written> {
  const details = await context.redact(problems.map(({ path, message }) => `${path}: ${message}`).join('\n'));
  return {
    reason: {
      code: problems.some(({ outside }) => outside) ? 'mutation_limit' : 'write_failed',
      message: `The edits by ${name} were refused ${tries} times, and nothing was changed. ${clipped(details, 1200)}`,
      paths: [...new Set(problems.map(({ path }) => path))],
    },
  };
}
