import type { z } from 'zod';
import { digest } from '../../core/digest';
import { reviewSchema } from '../../core/findings/review';
import type { ChangedTest } from '../../core/gate/changed-tests';
import { clipped, listed } from '../../core/wording';
import type { StepContext } from '../../ports/step-context';
import type { Sides } from '../anchoring';
import { aliasWarning, ask, type Question, sentBack } from '../ask';
import type { Failure } from '../conversation';
import { joined, records } from '../prompts/fence';
import { findingId, type ReviewReply } from '../reply-formats';
import { opinionsOn } from './changed-tests';
import { afterSecondTry, checkClaims } from './claims';
import { redactAll } from '../../core/secrets';

const opinionSchema = reviewSchema.omit({ reviewer: true, seat: true, not_sent: true });
/** What a reviewer said in one sitting, checked and fit to be saved. */
export type Opinion = z.infer<typeof opinionSchema>;

/** One prompt's worth of review: a plan, a question, a contract, or a part of a change. */
export interface Sitting extends Omit<Question<ReviewReply>, 'fault'> {
  sides: Sides;
  /** Whether the reviewer saw what it points at, and so can mend a dangling anchor. */
  mendsAnchors: boolean;
  /** The changed tests on which it asks for an opinion. */
  tests?: ChangedTest[];
}

export async function sit(context: StepContext, sitting: Sitting): Promise<Opinion | { failure: Failure }> {
  const { seat, role, prompt, sides } = sitting;
  const { name, settings, model } = seat.identity;
  const { excluded_paths } = context.state.contract;
  const key = `review-${digest([name, settings, model, role, sides, excluded_paths, prompt])}`;
  const cached = context.state.fresh ? null : opinionSchema.safeParse(await context.cache.get(key));
  if (cached?.success) return { ...cached.data, cached: true };

  // A seat can name a file only as the prompt shows it.
  const heard = await hear(context, {
    ...sitting,
    evidence: await redactAll(sitting.evidence, context.redact),
  });
  if ('failure' in heard) return heard;
  // An abstention or an interrupted second try settles nothing, so the next run asks again.
  if (heard.whole && heard.opinion.outcome !== 'abstain') await context.cache.put(key, heard.opinion);
  return heard.opinion;
}

async function hear(
  context: StepContext,
  sitting: Sitting,
): Promise<{ opinion: Opinion; whole: boolean } | { failure: Failure }> {
  const question = { ...sitting, fault: (reply: ReviewReply) => uncovered(reply, sitting.evidence) };
  const first = await ask(context, question);
  if ('failure' in first) return first;
  const checked = await checkClaims(context, sitting.sides, first.value.findings);
  const opinion: Opinion = {
    ...(await opinionOf(context, first.value, sitting)),
    claims: checked.map(({ claim }) => claim),
  };
  opinion.notes.push(...first.notes, ...aliasWarning(sitting.seat, first.model));

  const dangling = checked.flatMap(({ claim, problem }) =>
    problem ? [{ title: claim.title, problem }] : [],
  );
  if (dangling.length === 0 || !sitting.mendsAnchors) return { opinion, whole: true };
  const objection = joined([
    'These findings point at text that could not be verified. Read the files, and give each again under the same title with its true path, lines and an exact quote. Keep the rest of your review as it was.',
    records('dangling anchors', dangling.slice(0, 40)),
  ]);
  const second = await ask(context, sentBack(sitting, JSON.stringify(first.value), objection));
  if ('failure' in second) {
    if (second.failure.kind === 'void') return second;
    opinion.notes.push(`Dangling anchors were not mended: ${second.failure.message}`);
    return { opinion, whole: false };
  }
  const mended = await checkClaims(context, sitting.sides, second.value.findings);
  const { blocking } = context.state.contract.review;
  const claims = afterSecondTry(
    opinion.claims,
    mended.map(({ claim }) => claim),
    ({ severity }) => blocking.includes(severity),
  );
  const outcome = second.value.verdict === 'revise' ? 'revise' : opinion.outcome;
  return { opinion: { ...opinion, outcome, claims }, whole: true };
}

function resolutionsOf({ resolved = [] }: ReviewReply): Opinion['resolved'] {
  return resolved.map((entry) =>
    typeof entry === 'string' ? { id: findingId(entry), fixed: true } : { ...entry, id: findingId(entry.id) },
  );
}

function uncovered(reply: ReviewReply, evidence: string[]): string | null {
  if (reply.verdict === 'abstain') return null;
  const covered = new Set([
    ...reply.covered.map((id) => id.trim()),
    ...resolutionsOf(reply).map(({ id }) => `finding:${id}`),
  ]);
  const missing = evidence.filter((id) => !covered.has(id) && !covered.has(id.trim()));
  return missing.length > 0 ? `it does not cover ${listed(missing, 30)}` : null;
}

async function opinionOf(
  context: StepContext,
  reply: ReviewReply,
  { evidence, tests = [] }: Sitting,
): Promise<Omit<Opinion, 'claims'>> {
  const saved = async (text: string, limit = 2000): Promise<string> =>
    clipped(await context.redact(text), limit);
  const savedAll = (texts: string[] = []): Promise<string[]> =>
    Promise.all(texts.slice(0, 30).map((text) => saved(text)));
  const criteria = await Promise.all(
    (reply.criteria ?? []).map(async ({ criterion, met, why }) => ({
      criterion: await saved(criterion),
      met,
      why: await saved(why),
    })),
  );
  const notes: string[] = [];
  const overruled = reply.verdict === 'accept' && criteria.some(({ met }) => !met);
  if (overruled) notes.push('The vote to accept counts as "revise", since it finds a criterion not met.');
  const score = typeof reply.score === 'number' && reply.score >= 0 && reply.score <= 10 ? reply.score : null;
  if (score === null && reply.score !== undefined) {
    notes.push(
      `The score ${await saved(JSON.stringify(reply.score), 40)} is not a number from 0 to 10, and was dropped.`,
    );
  }
  const { recommendation, alternatives, risks, verification } = reply;
  const advises = recommendation ?? alternatives ?? risks ?? verification;
  return {
    outcome: overruled ? 'revise' : reply.verdict,
    summary: await saved(reply.summary, 40_000),
    resolved: resolutionsOf(reply).filter(({ id }) => evidence.includes(`finding:${id}`)),
    missing_checks: await savedAll(reply.missing_checks),
    criteria,
    ...(tests.length > 0 && {
      changed_tests: await Promise.all(
        opinionsOn(tests, reply).map(async (each) => ({ ...each, why: await saved(each.why, 500) })),
      ),
    }),
    score,
    advice:
      advises === undefined
        ? null
        : {
            recommendation: await saved(recommendation ?? ''),
            alternatives: await savedAll(alternatives),
            risks: await savedAll(risks),
            verification: await savedAll(verification),
          },
    notes,
    cached: false,
  };
}
