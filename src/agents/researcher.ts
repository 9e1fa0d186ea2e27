import { mayWrite } from '../core/contract';
import type { Brief } from '../core/findings/review';
import { clipped, count } from '../core/wording';
import type { Seat } from '../ports/seat';
import type { StepContext } from '../ports/step-context';
import { describesProject } from '../toolchains/files';
import { checkPointer, planOf } from './anchoring';
import { ask, type Question, seatNamed, sentBack } from './ask';
import { excerpts, likelyPlaces } from './excerpts';
import { projectRules } from './project-rules';
import { bullets, fenced, joined, type Prompt, records, section } from './prompts/fence';
import { researchInstructions } from './prompts/research';
import { accessNote, planSection, roomBeside, share, taskSection } from './prompts/shared';
import { researchFormat, type ResearchReply } from './reply-formats';
import { folderEntries } from './tools';
import { sendsSource, visibleTree, type VisibleTree } from './visible-tree';

const tries = 3;
const mostAnchors = 40;
const emptyBrief: Brief = { kind: null, acceptance_criteria: [], anchors: [], dangling: 0, failure: null };
/** Files that a new project has before it has any code. */
const scaffolding = /(^|\/)(\.|licen[cs]e|copying)|\.(md|txt|rst|json|toml|ya?ml|lock|ini|cfg)$/i;

export async function researchBrief(context: StepContext): Promise<Brief> {
  const { contract, start } = context.state;
  if (contract.researcher === null) throw new Error('Research was asked of a contract with no researcher.');
  if (!sendsSource(context)) {
    const failure =
      'Research needs source, and advisory-summary sends none. Use --privacy-mode full-context.';
    return {
      ...emptyBrief,
      failure: contract.write.first_draft || contract.goal === 'advice' ? failure : null,
    };
  }
  const seat = await seatNamed(context, contract.researcher);
  if ('failure' in seat) return { ...emptyBrief, failure: seat.failure.message };

  const tree = visibleTree(context, start.tree);
  const paths = await tree.list();
  const greenfield =
    paths.length <= 20 && paths.every((path) => scaffolding.test(path) || describesProject(path));
  const prompt = await promptFor(context, seat, tree);
  const opening = {
    seat,
    role: 'research' as const,
    prompt,
    evidence: [],
    tree: start.tree,
    format: researchFormat,
  };
  let question: Question<ResearchReply> = opening;
  let brief = emptyBrief;
  let lack: string | null = null;
  for (let attempt = 1; attempt <= tries; attempt++) {
    const answer = await ask(context, question);
    if ('failure' in answer) {
      // What an earlier try verified is still good.
      if (attempt === 1 || lack || answer.failure.kind === 'void')
        return { ...brief, failure: answer.failure.message };
      break;
    }
    const { next, problems } = await addReply(context, brief, answer.value);
    brief = next;
    lack = lackOf(context, brief, greenfield);
    if (problems.length === 0 && !lack) break;
    const objection = joined([
      problems.length > 0 &&
        'These anchors could not be verified. Read the files and quote them exactly, or leave them out.',
      records('dangling anchors', problems),
      lack && `The brief has ${lack}, and needs one.`,
    ]);
    question = sentBack(opening, JSON.stringify(answer.value), objection);
  }
  if (!lack) return brief;
  const dangled = brief.dangling > 0 ? ` (${count(brief.dangling, 'quote')} could not be found)` : '';
  const failure = `Research by ${seat.identity.name} gave ${lack} in ${tries} tries${dangled}. Name the files or functions in the task, or choose another researcher.`;
  return { ...brief, failure };
}

/** Only a brief that Panda will write from has to be whole. */
function lackOf({ state: { contract } }: StepContext, brief: Brief, greenfield: boolean): string | null {
  if (contract.review.stand_in) return null;
  const writes = mayWrite(contract);
  if (brief.anchors.length === 0 && !greenfield && (writes || brief.dangling > 0))
    return 'no verified anchor';
  const criteria = brief.acceptance_criteria.length + contract.acceptance_criteria.length;
  return writes && criteria === 0 ? 'no acceptance criterion' : null;
}

async function addReply(
  context: StepContext,
  brief: Brief,
  reply: ResearchReply,
): Promise<{ next: Brief; problems: object[] }> {
  const sides = { new: context.state.start.tree, base: null, plan: null };
  const anchors = [...brief.anchors];
  const problems: object[] = [];
  for (const pointer of reply.anchors.slice(0, mostAnchors)) {
    const { anchor, problem } = await checkPointer(context, sides, pointer);
    if (problem) problems.push({ path: anchor.path, quote: clipped(anchor.quote, 200), problem });
    else if (
      !anchors.some(({ path, line_start }) => path === anchor.path && line_start === anchor.line_start)
    ) {
      anchors.push({ ...anchor, why: clipped(await context.redact(pointer.why), 600) });
    }
  }
  const given = [...new Set(reply.acceptance_criteria.map((text) => text.trim()).filter(Boolean))].slice(
    0,
    30,
  );
  const criteria = await Promise.all(given.map(async (text) => clipped(await context.redact(text), 1000)));
  const next = {
    kind: reply.kind ?? brief.kind,
    acceptance_criteria: criteria.length > 0 ? criteria : brief.acceptance_criteria,
    anchors,
    dangling: problems.length,
    failure: null,
  };
  return { next, problems };
}

/** Every part is bounded, so the prompt does not grow with the repository. */
async function promptFor(context: StepContext, seat: Seat, tree: VisibleTree): Promise<Prompt> {
  const { contract } = context.state;
  const plan = planOf(context);
  const question = contract.subject.type === 'question' ? contract.subject.question : '';
  const topic = [contract.objective, ...contract.acceptance_criteria, plan?.text ?? question].join('\n');
  const ranked = (await likelyPlaces(tree, topic, 20)).filter(({ path }) => path !== plan?.path);
  const room = roomBeside(seat, [researchInstructions, topic], share(seat, 0.3, 30_000));
  const code = await excerpts(tree, ranked.slice(0, 6), room);
  const rules = await projectRules(context, code.paths, share(seat, 0.1, 12_000));
  const layout = folderEntries(await tree.list(), '');
  const shared = joined([
    researchInstructions,
    rules.text,
    section(
      'The repository',
      layout.length > 0 ? fenced('top level', bullets(layout, 50, 120)) : 'It is empty.',
    ),
    ranked.length > 0 &&
      section(
        'Likely files',
        fenced(
          'best first',
          bullets(
            ranked.map(({ path }) => path),
            20,
            200,
          ),
        ),
        code.text,
      ),
    taskSection(context.state),
    planSection(plan),
    section('The question', question),
  ]);
  return {
    shared,
    own: section('Now research', accessNote(seat, true)),
    paths: [...rules.paths, ...code.paths],
  };
}
