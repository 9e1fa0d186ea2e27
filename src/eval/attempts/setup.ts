import { z } from 'zod';
import { policySchema } from '../../core/contract';

/** Attempts can be pooled when all of this is equal. */
export const setupSchema = z.object({
  panda_version: z.string(),
  seats: z.array(
    z.object({
      job: z.string(),
      name: z.string(),
      backend: z.string(),
      model: z.string(),
      effort: z.string().nullable(),
      scripted: z.boolean(),
    }),
  ),
  max_writes: z.number(),
  policy: policySchema,
  threshold: z.number().nullable(),
});
export type Setup = z.infer<typeof setupSchema>;
