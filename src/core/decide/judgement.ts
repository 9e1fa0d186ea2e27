import type { Reason } from '../reasons';
import type { Step } from '../run/step';

/** Either steps whose evidence is still missing, or, with none missing, the reasons against. */
export interface Judgement {
  steps: Step[];
  reasons: Reason[];
  /** What the verdict must disclose although it does not block. */
  notes: string[];
}

export function needs(...steps: Step[]): Judgement {
  return { steps, reasons: [], notes: [] };
}

export function against(...reasons: Reason[]): Judgement {
  return { steps: [], reasons, notes: [] };
}

export function noted(...notes: string[]): Judgement {
  return { steps: [], reasons: [], notes };
}

export function isClear({ steps, reasons }: Judgement): boolean {
  return steps.length === 0 && reasons.length === 0;
}

/** Takes the stages in order, up to the first that is not clear, so no evidence is bought after a failure. */
export function inTurn(...stages: (() => Judgement)[]): Judgement {
  const notes: string[] = [];
  for (const stage of stages) {
    const judgement = stage();
    notes.push(...judgement.notes);
    if (!isClear(judgement)) return { ...judgement, notes };
  }
  return noted(...notes);
}
