import { modelOf, type Contract } from '../core/contract';
import type { ClaimCheck, Finding } from '../core/findings/finding';
import type { TreeId } from '../core/snapshot';
import { clipped, listed } from '../core/wording';
import type { Seat } from '../ports/seat';
import type { StepContext } from '../ports/step-context';
import { checkPointer, planOf, type Sides } from './anchoring';
import { ask, type Question, seatNamed } from './ask';
import { excerpts } from './excerpts';
import { falsifyInstructions } from './prompts/falsify';
import { joined, records, section } from './prompts/fence';
import { accessNote, findingRecord, planSection, share, taskSection } from './prompts/shared';
import { type ClaimVerdict, falsifyFormat, findingId } from './reply-formats';
import { sendsSource, visibleTree } from './visible-tree';

type Report = (finding: Finding, check: ClaimCheck) => Promise<void>;

/** Reports each finding once, as soon as it is classified, so that a crash loses no answer that was paid for. */
export async function checkFindings(
  context: StepContext,
  snapshot: TreeId,
  findings: Finding[],
  report: Report,
): Promise<void> {
  const { contract } = context.state;
  const bySeat = new Map<string, Finding[]>();
  for (const finding of findings) {
    const name = sendsSource(context)
      ? (independentSeat(contract, finding) ?? contract.falsifier.seats[0])
      : undefined;
    if (name !== undefined) {
      bySeat.set(name, [...(bySeat.get(name) ?? []), finding]);
      continue;
    }
    const explanation = 'A claim cannot be checked without source, and advisory-summary sends none.';
    await report(finding, { outcome: 'unverifiable', seat: null, explanation, anchor: null });
  }
  for (const [name, own] of bySeat) {
    const seat = await seatNamed(context, name);
    const size = 'failure' in seat ? own.length : Math.max(1, share(seat, 0.0001, 10));
    for (let start = 0; start < own.length; start += size) {
      const batch = own.slice(start, start + size);
      const checks =
        'failure' in seat ? seat.failure.message : await classify(context, snapshot, seat, batch);
      for (const finding of batch) {
        const explanation = typeof checks === 'string' ? checks : `${name} did not classify this claim.`;
        const failed: ClaimCheck = { outcome: 'failed', seat: name, explanation, anchor: null };
        const check = typeof checks === 'string' ? undefined : checks.get(finding.id);
        const own = independentSeat(contract, finding) === null;
        await report(finding, check && own ? byOwnModel(check, finding) : (check ?? failed));
      }
    }
  }
}

/** A fresh call may confirm what its own model raised, but it cannot overrule several reviewers. */
function byOwnModel(check: ClaimCheck, { reviewers }: Finding): ClaimCheck {
  const overrules = reviewers.length > 1 && ['contradicted', 'not_found'].includes(check.outcome);
  const caveat = overrules
    ? ` It disputes the claim, and cannot overrule ${reviewers.length} reviewers.`
    : '';
  return {
    ...check,
    own_model: true,
    outcome: overrules ? 'unverifiable' : check.outcome,
    explanation: `No other model was left, so a fresh call to ${check.seat ?? ''} checked this.${caveat} ${check.explanation}`,
  };
}

/** Never a model that raised the claim, under whatever seat's name; another family where there is one. */
function independentSeat({ seats, falsifier }: Contract, finding: Finding): string | null {
  const authors = seats.filter(({ name }) => finding.seats.includes(name));
  const others = falsifier.seats
    .flatMap((wanted) => seats.filter(({ name }) => name === wanted))
    .filter((seat) =>
      authors.every((author) => author.name !== seat.name && modelOf(author) !== modelOf(seat)),
    );
  const stranger = others.find((seat) => authors.every(({ family }) => family !== seat.family));
  return (stranger ?? others[0])?.name ?? null;
}

/** The checks by finding id, or why there are none. */
async function classify(
  context: StepContext,
  snapshot: TreeId,
  seat: Seat,
  findings: Finding[],
): Promise<Map<string, ClaimCheck> | string> {
  const { contract, base } = context.state;
  const sides = { new: snapshot, base: base.tree, plan: planOf(context) };
  const question = await questionFor(context, sides, seat, findings);
  let answer = await ask(context, question);
  for (let run = 1; run < contract.falsifier.max_runs_per_evidence && 'failure' in answer; run++) {
    answer = await ask(context, question);
  }
  if ('failure' in answer) return answer.failure.message;
  const checks = new Map<string, ClaimCheck>();
  for (const verdict of answer.value.claims) {
    checks.set(findingId(verdict.id), {
      seat: seat.identity.name,
      ...(await weigh(context, sides, verdict)),
    });
  }
  return checks;
}

async function questionFor(
  context: StepContext,
  sides: Sides,
  seat: Seat,
  findings: Finding[],
): Promise<Question<{ claims: ClaimVerdict[] }>> {
  const { base } = context.state;
  const anchors = findings.map(({ anchor }) => anchor);
  const current = anchors.filter(({ side }) => side !== 'plan');
  const code = await excerpts(visibleTree(context, sides.new), current, share(seat, 0.3, 60_000));
  const removed = anchors.filter(({ side }) => side === 'base');
  const before = await excerpts(visibleTree(context, base.tree), removed, share(seat, 0.1, 20_000));
  const shared = joined([
    falsifyInstructions,
    taskSection(context.state),
    planSection(sides.plan),
    section('The code now', code.text),
    section('The code before the change', before.text),
    section(
      'The claims',
      records(
        'claims',
        findings.map((finding) => findingRecord(finding)),
      ),
    ),
  ]);
  return {
    seat,
    role: 'falsify',
    prompt: {
      shared,
      own: section('Now check', accessNote(seat, true)),
      paths: [...code.paths, ...before.paths],
    },
    evidence: findings.map(({ id }) => `finding:${id}`),
    tree: sides.new,
    format: falsifyFormat,
    fault: ({ claims }) => {
      const given = claims.map(({ id }) => findingId(id));
      const wrong = findings
        .map(({ id }) => id)
        .filter((id) => given.filter((other) => other === id).length !== 1);
      return wrong.length > 0 ? `it does not classify ${listed(wrong, 10)} exactly once` : null;
    },
  };
}

/** Refuting a claim takes evidence; without it, the claim merely stands unchecked. */
async function weigh(
  context: StepContext,
  sides: Sides,
  verdict: ClaimVerdict,
): Promise<Omit<ClaimCheck, 'seat'>> {
  // Code that the change removed proves nothing about the code now, unless the checker says that it means it.
  const pointed = verdict.anchor && (await checkPointer(context, sides, { side: 'new', ...verdict.anchor }));
  const anchor = pointed?.anchor.verified ? pointed.anchor : null;
  const scope = (verdict.searched ?? []).filter((place) => place.trim() !== '');
  let { outcome, explanation } = verdict;
  if (outcome === 'contradicted' && !anchor) {
    outcome = 'unverifiable';
    explanation = `The checker disputes this, but ${pointed?.problem ?? 'gave no anchor'}. ${explanation}`;
  } else if (outcome === 'not_found' && scope.length === 0) {
    outcome = 'unverifiable';
    explanation = `The checker did not find this, but did not say where it looked. ${explanation}`;
  } else if (outcome === 'not_found') {
    explanation = `${explanation} Searched: ${listed(scope, 10)}.`;
  }
  return { outcome, explanation: clipped(await context.redact(explanation), 4000), anchor };
}
