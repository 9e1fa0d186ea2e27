import { z } from 'zod';
import type { Connection } from './wire';

const size = z.int().min(1024);
const llamaCppSchema = z.object({ default_generation_settings: z.object({ n_ctx: size }) });
const lmStudioSchema = z.object({
  models: z.array(
    z.object({
      key: z.string(),
      loaded_instances: z
        .array(z.object({ id: z.string(), config: z.object({ context_length: size }) }))
        .catch([]),
    }),
  ),
});
const ollamaSchema = z.object({ model_info: z.record(z.string(), z.unknown()) });

const patienceMs = 5000;

/** The context that llama.cpp or LM Studio has loaded the model with, or the most that an Ollama model can take. */
export async function servedContext({ endpoint, settings, fetch }: Connection): Promise<number | undefined> {
  const [{ preset }, { model }] = [endpoint, settings];
  const ask = (path: string, init?: RequestInit): Promise<unknown> =>
    fetch(`${endpoint.baseUrl.replace(/\/(v1|api)$/, '')}/${path}`, {
      ...init,
      signal: AbortSignal.timeout(patienceMs),
    })
      .then((response) => response.json())
      // The request that follows reports a server that is down.
      .catch(() => null);

  if (preset === 'llamacpp') {
    return llamaCppSchema.safeParse(await ask('props')).data?.default_generation_settings.n_ctx;
  }
  if (preset === 'lmstudio') {
    return lmStudioSchema
      .safeParse(await ask('api/v1/models'))
      .data?.models.flatMap(({ key, loaded_instances }) =>
        loaded_instances.filter(({ id }) => [id, key].includes(model ?? '')),
      )[0]?.config.context_length;
  }
  if (preset !== 'ollama') return undefined;
  const headers = { 'content-type': 'application/json' };
  const shown = await ask('api/show', { method: 'POST', headers, body: JSON.stringify({ model }) });
  const facts = Object.entries(ollamaSchema.safeParse(shown).data?.model_info ?? {});
  return size.safeParse(facts.find(([name]) => /^[^.]+\.context_length$/.test(name))?.[1]).data;
}

/** The number of tokens that a server says it takes, when it refuses a request as too long. */
export function statedContext(said: string): number | undefined {
  const stated =
    /(?:\blimit:?|context (?:length|size|window)(?: is| of)?(?: only)?|n_ctx:) \(?(\d+)|> (\d+) maximum/i.exec(
      said,
    );
  return size.safeParse(Number(stated?.[1] ?? stated?.[2])).data;
}
