import { draftSummary } from '../../core/contract/implementation-summary';
import type { Review } from '../../core/findings/review';
import type { StepOf } from '../../core/run/step';
import { clipped } from '../../core/wording';
import type { Seat } from '../../ports/seat';
import type { StepContext } from '../../ports/step-context';
import { planOf } from '../anchoring';
import { bullets, fenced, joined, section } from '../prompts/fence';
import { reviewerSection, summaryInstructions } from '../prompts/review';
import { checkRecords, evidenceOf, planSection, share, taskSection } from '../prompts/shared';
import { reviewFormat } from '../reply-formats';
import { exclusionOf } from '../visible-tree';
import { changesOf } from './change-text';
import { dismissedSection, openSection } from './history';
import { reviewInOneSitting } from './outcome';

/** Under `advisory-summary`, a bounded summary stands in for the diff. */
export async function reviewSummary(
  context: StepContext,
  step: StepOf<'review'>,
  seat: Seat,
): Promise<Review> {
  const { contract, base } = context.state;
  const excluded = exclusionOf(context);
  const all = await changesOf(context, step.snapshot);
  const changes = all.filter(({ path }) => !excluded(path));
  const summary = contract.summary?.content ?? draftSummary(contract.objective, changes, step.checks);
  const room = share(seat, 0.1, 8000);
  const field = (title: string, items: string[]): string =>
    items.length > 0 ? `${title}:\n${clipped(bullets(items, 100, 1000), room)}` : '';
  const text = joined([
    `Objective: ${clipped(summary.objective, 2000)}`,
    field('Changes', summary.behavior_changes),
    field(
      'Changed files',
      summary.changed_files.filter((path) => !excluded(path)),
    ),
    field('Tests', summary.tests),
    field('Risks', summary.risks),
    summary.no_code_change_reason && `Why no code changed: ${clipped(summary.no_code_change_reason, 2000)}`,
  ]);

  const plan = planOf(context);
  const paths = new Set(changes.map(({ path }) => path));
  const evidence = ['summary', ...evidenceOf(step.checks, step.open, plan)];
  const shared = joined([
    summaryInstructions,
    taskSection({ contract, folder: '' }),
    planSection(plan),
    section(
      'The summary',
      `It is about snapshot ${step.snapshot}, against ${base.tree}.`,
      contract.summary && `Its SHA-256 is ${contract.summary.sha256}.`,
      fenced('summary', text),
    ),
    section('Checks', checkRecords(step.checks) || 'No checks were run on this code.'),
    dismissedSection(context, (path) => paths.has(path), share(seat, 0.06, 8000)),
    openSection(context, step.open, 0),
  ]);
  const own = reviewerSection(contract, { ...step.reviewer, seat, seesSource: false }, evidence);
  const review = await reviewInOneSitting(context, step.reviewer, {
    seat,
    role: 'review',
    prompt: { shared, own, paths: [] },
    evidence,
    tree: null,
    format: reviewFormat,
    sides: { new: step.snapshot, base: base.tree, plan },
    mendsAnchors: false,
  });
  return {
    ...review,
    not_sent: all.map(({ path }) => ({ path, why: excluded(path) ? 'excluded' : 'advisory-summary' })),
  };
}
