import type { Plan, Subject } from '../../core/contract';
import type { Review } from '../../core/findings/review';
import type { StepOf } from '../../core/run/step';
import type { Seat } from '../../ports/seat';
import type { StepContext } from '../../ports/step-context';
import { planPath } from '../anchoring';
import { excerpts, likelyPlaces } from '../excerpts';
import { projectRules } from '../project-rules';
import { joined, type Material, records, section } from '../prompts/fence';
import { historySection, questionInstructions, roleSection } from '../prompts/question';
import { planInstructions, reviewerSection } from '../prompts/review';
import { accessNote, findingRecord, planSection, roomBeside, share, taskSection } from '../prompts/shared';
import { answerFormat, planReviewFormat } from '../reply-formats';
import { sendsSource, visibleTree } from '../visible-tree';
import { dismissedSection } from './history';
import { reviewInOneSitting } from './outcome';

export async function reviewPlan(
  context: StepContext,
  { snapshot, reviewer }: StepOf<'review'>,
  seat: Seat,
  plan: Plan,
): Promise<Review> {
  const { contract, plan_claims } = context.state;
  const seesSource = sendsSource(context);
  const code = await codeConcerned(context, snapshot, seat, plan.text, plan.path);
  const known = (plan_claims ?? []).slice(0, 20).map((claim) => findingRecord(claim, 0));
  const shared = joined([
    planInstructions,
    code.text,
    taskSection({ contract, folder: seesSource ? context.state.folder : '' }),
    planSection(plan),
    known.length > 0 &&
      section(
        'Already reported',
        'Code found these, and the user will see them. Weigh what follows from them, and do not repeat them.',
        records('found by code', known),
      ),
    dismissedSection(
      context,
      (path) => path === planPath(plan) || code.paths.includes(path),
      share(seat, 0.06, 16_000),
    ),
  ]);
  const evidence = ['plan'];
  const own = reviewerSection(contract, { ...reviewer, seat, seesSource }, evidence);
  return reviewInOneSitting(context, reviewer, {
    seat,
    role: 'review',
    prompt: { shared, own, paths: [...code.paths, ...(plan.path === null ? [] : [plan.path])] },
    evidence,
    tree: snapshot,
    format: planReviewFormat,
    sides: { new: snapshot, base: null, plan },
    mendsAnchors: seesSource,
  });
}

export async function answerQuestion(
  context: StepContext,
  { snapshot, reviewer }: StepOf<'review'>,
  seat: Seat,
  asked: Extract<Subject, { type: 'question' }>,
): Promise<Review> {
  const seesSource = sendsSource(context);
  const topic = [...asked.history.map(({ question }) => question), asked.question].join('\n');
  const code = await codeConcerned(context, snapshot, seat, topic, null);
  const own = joined([
    historySection(asked, reviewer.seat, share(seat, 0.3, 60_000)),
    section(
      "The user's own instructions",
      context.state.contract.review.instructions,
      reviewer.instructions ?? '',
    ),
    reviewer.axis !== null && `Answer from the standpoint of ${reviewer.axis}.`,
    reviewer.focus ?? '',
    reviewer.call !== undefined && `This is answer ${reviewer.call} of several, each given alone.`,
    accessNote(seat, seesSource),
    section('The question', asked.question),
  ]);
  return reviewInOneSitting(context, reviewer, {
    seat,
    role: 'ask',
    prompt: { shared: joined([questionInstructions, roleSection(asked), code.text]), own, paths: code.paths },
    evidence: [],
    tree: snapshot,
    format: answerFormat,
    sides: { new: snapshot, base: null, plan: null },
    mendsAnchors: seesSource,
  });
}

/** The rules and the code at the research anchors; without research, the files that rank first. */
async function codeConcerned(
  context: StepContext,
  snapshot: string,
  seat: Seat,
  topic: string,
  shownAlready: string | null,
): Promise<Material> {
  if (!sendsSource(context)) return { text: '', paths: [] };
  const tree = visibleTree(context, snapshot);
  const anchors = context.state.brief?.anchors ?? [];
  const places = anchors.length > 0 ? anchors : await likelyPlaces(tree, topic, 5);
  const others = places.filter(({ path }) => path !== shownAlready);
  const room = roomBeside(seat, [planInstructions, topic], share(seat, 0.3, 48_000));
  const code = await excerpts(tree, others, room);
  const rules = await projectRules(context, code.paths, share(seat, 0.12, 32_000));
  const pointers = anchors.slice(0, 20).map(({ path, line_start, why }) => ({ path, line_start, why }));
  const text = joined([
    rules.text,
    section('Code that may be concerned', records('what research found', pointers), code.text),
  ]);
  return { text, paths: [...rules.paths, ...code.paths] };
}
