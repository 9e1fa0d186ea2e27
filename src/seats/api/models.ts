import { z } from 'zod';
import type { SeatSettings } from '../settings';
import { connect, type ApiSources } from './api-seat';

const listSchema = z.object({
  data: z.array(z.object({ id: z.string(), owned_by: z.string().optional().catch(undefined) })),
});

const notForChat = /embed|rerank|whisper|tts|audio|realtime|transcribe|image|dall-e|moderation|guard/i;

interface Catalogue {
  models: string[];
  /** Who the server says owns its first model, which tells the local servers apart. */
  owner: string | undefined;
}

/** Asks a server for its models, and sends it nothing but its key. Null when it gives no list. */
export async function catalogueOf(
  settings: SeatSettings,
  sources: ApiSources,
  signal: AbortSignal,
): Promise<Catalogue | null> {
  const connection = await connect(settings, sources);
  if (typeof connection === 'string') return null;
  const { baseUrl, local } = connection.endpoint;
  const anthropic = settings.backend === 'anthropic';
  const get = async (address: string): Promise<unknown> => {
    const headers: Record<string, string> = anthropic ? { 'anthropic-version': '2023-06-01' } : {};
    const patience = AbortSignal.timeout(local ? 5000 : 20_000);
    try {
      return await (
        await connection.fetch(address, { headers, signal: AbortSignal.any([signal, patience]) })
      ).json();
    } catch {
      signal.throwIfAborted();
      return null;
    }
  };

  const list = listSchema.safeParse(await get(`${baseUrl}${anthropic ? '/v1' : ''}/models`)).data?.data;
  if (!list) return null;
  const owner = list[0]?.owned_by;
  return {
    models: list.map(({ id }) => id.replace(/^models\//, '')).filter((id) => !notForChat.test(id)),
    owner,
  };
}
