import { z } from 'zod';
import { digest } from '../../core/digest';
import type { Cache } from '../../ports/journal';
import { featureNames, type Feature } from './features';
import type { Connection } from './wire';

const memorySchema = z.object({ refused: z.array(z.enum(featureNames)), at: z.number() });
/** Servers are upgraded, so a refusal is put to the test again after a week. */
const memoryMs = 7 * 24 * 3600 * 1000;

export async function recallRefused(cache: Cache, connection: Connection): Promise<Set<Feature>> {
  const memory = memorySchema.safeParse(await cache.get(memoryKey(connection))).data;
  return new Set(memory && Date.now() - memory.at < memoryMs ? memory.refused : []);
}

export function rememberRefused(cache: Cache, connection: Connection, refused: Set<Feature>): Promise<void> {
  return cache.put(memoryKey(connection), { refused: [...refused], at: Date.now() });
}

function memoryKey({ endpoint, settings }: Connection): string {
  const { backend, model, api, effort, max_output_tokens, query } = settings;
  return digest([
    'refused-features',
    endpoint.baseUrl,
    query,
    backend,
    model,
    api,
    effort,
    max_output_tokens,
  ]);
}
