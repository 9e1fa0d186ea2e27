import { treePath } from '../../core/findings/anchors';
import { type Claim, severities } from '../../core/findings/finding';
import { clipped } from '../../core/wording';
import type { StepContext } from '../../ports/step-context';
import { checkPointer, type Sides } from '../anchoring';
import { findingId, type RawFinding } from '../reply-formats';
import { exclusionOf } from '../visible-tree';

/** `problem` says why the claim's anchor dangles. */
interface CheckedClaim {
  claim: Claim;
  problem: string | null;
}

export async function checkClaims(
  context: StepContext,
  sides: Sides,
  findings: RawFinding[],
): Promise<CheckedClaim[]> {
  const checked: CheckedClaim[] = [];
  for (const finding of findings) {
    const { anchor, problem } = await checkPointer(context, sides, finding);
    const claim: Claim = {
      severity: finding.severity,
      title: clipped(await context.redact(finding.title), 300),
      detail: clipped(await context.redact(finding.detail), 8000),
      anchor,
      reproduction: await reproductionOf(context, finding),
      needs_decision: finding.needs_decision ?? false,
      same_as: /^[\w-]{1,64}$/.exec(findingId(finding.same_as ?? ''))?.[0] ?? null,
    };
    checked.push({ claim, problem });
  }
  return checked;
}

async function reproductionOf(
  context: StepContext,
  { reproduction }: RawFinding,
): Promise<Claim['reproduction']> {
  const path = treePath(reproduction?.path ?? '');
  if (!reproduction || !path || exclusionOf(context)(path) || reproduction.content.trim() === '') return null;
  return { path, content: await context.redact(reproduction.content) };
}

/**
 * The claims after dangling ones went back. The second reply may mend and add, but a blocker that it drops or
 * plays down stays: asking for a better quote must never be what makes a review clean.
 */
export function afterSecondTry(
  first: Claim[],
  second: Claim[],
  isBlocker: (claim: Claim) => boolean,
): Claim[] {
  const unmatched = new Set(second);
  const take = (matches: (claim: Claim) => boolean): Claim | undefined => {
    const match = [...unmatched].find(matches);
    if (match) unmatched.delete(match);
    return match;
  };
  const sameTitle = first.map((claim) =>
    take(({ title }) => title.toLowerCase() === claim.title.toLowerCase()),
  );
  const samePlace = first.map(
    (claim, index) =>
      sameTitle[index] ??
      take(({ anchor }) => anchor.path === claim.anchor.path && anchor.quote === claim.anchor.quote),
  );
  const kept = first.flatMap((claim, index) => {
    if (claim.anchor.verified) return [claim];
    const again =
      samePlace[index] ??
      take(({ severity, anchor }) => severity === claim.severity && anchor.path === claim.anchor.path);
    if (!again) return isBlocker(claim) ? [claim] : [];
    const severity = severities.find((level) => level === claim.severity || level === again.severity);
    return [
      {
        ...again,
        severity: severity ?? claim.severity,
        reproduction: again.reproduction ?? claim.reproduction,
      },
    ];
  });
  return [...kept, ...unmatched];
}
