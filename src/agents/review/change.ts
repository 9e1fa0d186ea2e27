import { describeChange } from '../../core/contract/implementation-summary';
import type { Finding } from '../../core/findings/finding';
import type { Review } from '../../core/findings/review';
import { openHints } from '../../core/findings/hints';
import type { ChangedTest } from '../../core/gate/changed-tests';
import type { Hint } from '../../core/gate/check-run';
import { faultText, linesText, rangeText, testedLines } from '../../core/gate/tested-lines';
import type { StepOf } from '../../core/run/step';
import { isSecretFile } from '../../core/secrets';
import { count, listed } from '../../core/wording';
import type { Seat } from '../../ports/seat';
import type { StepContext } from '../../ports/step-context';
import { planOf } from '../anchoring';
import { projectRules } from '../project-rules';
import { bullets, fenced, joined, type Material, records, section } from '../prompts/fence';
import {
  adversarialInstructions,
  changeInstructions,
  driftInstructions,
  reviewerSection,
} from '../prompts/review';
import {
  checkRecords,
  evidenceOf,
  messagesSection,
  planSection,
  share,
  taskSection,
} from '../prompts/shared';
import { reviewFormat } from '../reply-formats';
import { exclusionOf } from '../visible-tree';
import { type ChangeText, changeText } from './change-text';
import { changedTestsSection } from './changed-tests';
import { dismissedSection, openSection } from './history';
import { failedReview, mergedReview } from './outcome';
import { fits, partShowing, type Piece, splitIntoParts } from './parts';
import { type Opinion, sit, type Sitting } from './sitting';

/** What one prompt shows beside the background that all share. */
interface Part {
  pieces: Piece[];
  open: Finding[];
  hints: (Hint & { id: string })[];
  tests: ChangedTest[];
  /** "2 of 3"; null when the change is whole. */
  position: string | null;
}

/** The rest of a seat's limit is for tool results, redaction markers and a reply that is sent back. */
const promptShare = 0.85;
const smallestPart = 1000;

export async function reviewChange(
  context: StepContext,
  step: StepOf<'review'>,
  seat: Seat,
): Promise<Review> {
  const { reviewer, snapshot } = step;
  const change = await changeText(context, snapshot);
  const { not_sent, omitted, patches } = change;
  if (omitted.length > 0) {
    const files = listed(omitted.map(({ path, why }) => `${path} (${why})`));
    const summary = `${reviewer.id} could not be shown ${files}. Review a smaller change, or put such files in excluded_paths.`;
    return failedReview(reviewer, summary, [...omitted, ...not_sent]);
  }

  // That a change holds only files of secrets is worth a reviewer's word, with none of their text.
  const isUnshowable = patches.length === 0 && not_sent.some(({ path }) => !isSecretFile(path));
  if (context.state.contract.goal === 'advice' && isUnshowable) {
    const files = listed(not_sent.map(({ path, why }) => `${path} (${why})`));
    return failedReview(reviewer, `No part of the change can be shown to a reviewer: ${files}.`, not_sent);
  }

  const background = await backgroundOf(context, step, seat, change);
  const hints = hintsOf(context, step);
  const excluded = exclusionOf(context);
  const tests = (step.changed_tests ?? []).filter(({ path }) => !excluded(path));
  const bare = sittingFor(context, step, seat, background, {
    pieces: [],
    open: step.open,
    hints,
    tests,
    position: '1 of 1',
  });
  const room =
    Math.floor(seat.promptLimit * promptShare) - bare.prompt.shared.length - bare.prompt.own.length;
  if (room < smallestPart) {
    const summary = `The task and its evidence leave no room for the change in the ${seat.promptLimit} characters that ${reviewer.seat} takes. Use a seat with a larger context.`;
    return failedReview(reviewer, summary, [
      ...patches.map(({ path }) => ({ path, why: 'no room' })),
      ...not_sent,
    ]);
  }
  for (const patch of patches) {
    // A cut through a secret would hide it from the filter.
    if (!fits(patch, room)) patch.text = await context.redact(patch.text);
  }

  const parts = splitIntoParts(patches, room);
  const opinions: Opinion[] = [];
  for (const [index, pieces] of parts.entries()) {
    const part: Part = {
      pieces,
      open: step.open.filter(
        ({ anchor: { path, line_start, side } }) =>
          partShowing(parts, path, line_start, side === 'base' ? 'old' : 'new') === index,
      ),
      hints: hints.filter(({ path, line }) => partShowing(parts, path, line, 'new') === index),
      tests: tests.filter(({ path, line }) => partShowing(parts, path, line, 'new') === index),
      position: parts.length > 1 ? `${index + 1} of ${parts.length}` : null,
    };
    const opinion = await sit(context, sittingFor(context, step, seat, background, part));
    if ('failure' in opinion) {
      const unread = part.position
        ? [
            ...new Set(
              parts
                .slice(index)
                .flat()
                .map(({ path }) => path),
            ),
          ]
        : [];
      const summary = `${opinion.failure.message}${part.position ? ` From part ${part.position} on, these were not reviewed: ${listed(unread)}.` : ''}`;
      return failedReview(reviewer, summary, [
        ...unread.map((path) => ({ path, why: 'not reviewed' })),
        ...not_sent,
      ]);
    }
    opinions.push(opinion);
  }
  return mergedReview(reviewer, opinions, not_sent);
}

function hintsOf(context: StepContext, { snapshot }: StepOf<'review'>): Part['hints'] {
  const excluded = exclusionOf(context);
  return openHints(context.state, snapshot)
    .map((hint, index) => ({ ...hint, id: `hint:${index + 1}` }))
    .filter(({ path }) => !excluded(path));
}

async function backgroundOf(
  context: StepContext,
  step: StepOf<'review'>,
  seat: Seat,
  { changes, not_sent }: ChangeText,
): Promise<Material> {
  const { contract, probes } = context.state;
  const excluded = exclusionOf(context);
  const paths = new Set(changes.map(({ path }) => path));
  const rules = await projectRules(context, [...paths], share(seat, 0.12, 32_000));
  const plan = planOf(context);
  const unsent = new Map(not_sent.map(({ path, why }) => [path, why]));
  // The list may be cut, and it is the only place that names a file with no diff.
  const unsentFirst = changes.toSorted((a, b) => Number(unsent.has(b.path)) - Number(unsent.has(a.path)));
  const files = unsentFirst.map((change) => {
    const why = unsent.get(change.path);
    return `${describeChange(change)}${why ? `, not shown: ${why}` : ''}`;
  });
  const withheld = not_sent.filter(({ path }) => excluded(path)).length;
  const unproven = (probes[step.snapshot] ?? [])
    .filter(({ outcome, path }) => outcome === 'unproven' && !excluded(path))
    .map(({ path, line_start, line_end }) => `${path}, lines ${line_start}-${line_end}`);
  const lines = testedLines(context.state, step.checks);
  const unrun = lines.unrun.filter(({ path }) => !excluded(path)).map(rangeText);
  const survivors = (lines.mutants?.survivors ?? [])
    .filter(({ path }) => !excluded(path))
    .map((mutant) => `${mutant.path}:${mutant.line} ${faultText(mutant)}`);
  const text = joined([
    changeInstructions,
    rules.text,
    taskSection(context.state),
    messagesSection(contract, share(seat, 0.06, 12_000)),
    planSection(plan),
    plan && driftInstructions,
    section(
      'Checks',
      step.checks ? 'Panda ran these on this very code.' : 'No checks were run on this code.',
      checkRecords(step.checks),
      step.gate_notes.length > 0 && fenced('what the cross-check found', bullets(step.gate_notes, 20, 600)),
      unrun.length > 0 &&
        `${linesText(lines)}. No test runs these, so read them with most care:\n${fenced('unrun lines', bullets(unrun, 30))}`,
      survivors.length > 0 &&
        `No test fails on any one of these faults:\n${fenced('surviving mutants', bullets(survivors, 30))}`,
      unproven.length > 0 &&
        `Reverting any one of these hunks made no test fail, so read them with most care:\n${fenced('unproven hunks', bullets(unproven, 30))}`,
    ),
    dismissedSection(context, (path) => paths.has(path), share(seat, 0.06, 16_000)),
    contract.review.adversarial && step.cycle > 1 && adversarialInstructions,
    section(
      'Changed files',
      files.length > 0 && fenced('changed files', bullets(files, share(seat, 0.0008, 300), 200)),
      withheld > 0 && `The user keeps ${count(withheld, 'more changed file')} from you.`,
      not_sent.some(({ path }) => isSecretFile(path)) &&
        'The change holds a file whose name marks it as secret, such as `.env` or a private key.',
      files.length + withheld === 0 && 'Nothing differs from the base.',
    ),
  ]);
  return { text, paths: rules.paths };
}

function sittingFor(
  context: StepContext,
  step: StepOf<'review'>,
  seat: Seat,
  background: Material,
  { pieces, open, hints, tests, position }: Part,
): Sitting {
  const { contract, base } = context.state;
  const plan = planOf(context);
  const paths = [...new Set(pieces.map(({ path }) => path))];
  const evidence = [
    ...paths.map((path) => `file:${path}`),
    ...hints.map(({ id }) => id),
    ...evidenceOf(step.checks, open, plan),
  ];
  const shared = joined([
    background.text,
    section(
      position ? `The diff, part ${position}` : 'The diff',
      position &&
        'The other parts are reviewed separately. Judge this one, read the repository before you call anything missing, and leave out the criteria that this part does not bear on.',
      ...pieces.map(({ label, text }) => fenced(label, text)),
    ),
    hints.length > 0 &&
      section(
        'Hints',
        'Code found these patterns, which are sometimes a way to pass tests without doing the work and often innocent. Examine each, and raise a finding if it is real.',
        records('hints', hints),
      ),
    changedTestsSection(tests),
    openSection(context, open, share(seat, 0.15, 60_000)),
  ]);
  const own = reviewerSection(contract, { ...step.reviewer, seat, seesSource: true }, evidence);
  return {
    seat,
    role: 'review',
    prompt: { shared, own, paths: [...background.paths, ...paths] },
    evidence,
    tree: step.snapshot,
    format: reviewFormat,
    sides: { new: step.snapshot, base: base.tree, plan },
    mendsAnchors: true,
    tests,
  };
}
