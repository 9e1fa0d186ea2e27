import { z } from 'zod';
import type { Host } from '../runtime/host';

/** What the terminal lends to an evaluation. */
export interface Context {
  host: Host;
  signal: AbortSignal;
  /** One line about work that is done. */
  say: (line: string) => void;
}

/** Who or what gave a judgement. A report never passes a model's labels off as a person's. */
export const judgeKindSchema = z.enum(['human', 'model', 'program']);
