import type { SeatRequest, TurnInput } from '../../src/ports/seat';
import { createSeat, type SeatOptions } from '../../src/seats';
import { seatSettingsSchema } from '../../src/seats/settings';

export const replySchema = {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  type: 'object',
  properties: {
    verdict: { type: 'string', enum: ['accept', 'revise'] },
    note: { type: 'string', minLength: 1 },
  },
  required: ['verdict'],
  additionalProperties: false,
};
export const accepted = '{"verdict":"accept"}';

export function memoryCache() {
  const values = new Map<string, unknown>();
  return {
    get: async (key: string) => values.get(key),
    put: async (key: string, value: unknown) => void values.set(key, value),
  };
}

export const seatFor = (settings: object, options: Partial<SeatOptions> = {}) =>
  createSeat(seatSettingsSchema.parse({ name: 'a', ...settings }), {
    env: process.env,
    cache: memoryCache(),
    ...options,
  });

/** Opens a conversation with a real seat. Each call of the result takes one turn. */
export async function talkTo(
  settings: object,
  request: Partial<SeatRequest> = {},
  options: Partial<SeatOptions> = {},
) {
  const conversation = (await seatFor(settings, options)).converse({
    role: 'review',
    prompt: 'Review this change. Mind security.',
    sharedLength: 'Review this change.'.length,
    schema: replySchema,
    evidence: ['file:a.ts'],
    tools: [],
    folder: null,
    access: 'read',
    deadline: Date.now() + 280_000,
    ...request,
  });
  return (input: Partial<TurnInput> = {}, signal = new AbortController().signal): Promise<any> =>
    conversation({ results: [], last: false, ...input }, signal);
}
