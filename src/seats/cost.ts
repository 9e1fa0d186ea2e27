import { z } from 'zod';
import type { TurnUsage } from '../ports/seat';
import type { SeatSettings } from './settings';

export interface Tokens {
  /** All of them, the two kinds below included. */
  input: number;
  cached: number;
  cacheWrite: number;
  output: number;
}

/** Seats leave counts out, or send null. */
export const amount = z.number().nonnegative().catch(0).default(0);

export const noTokens: Tokens = { input: 0, cached: 0, cacheWrite: 0, output: 0 };

/** Anthropic counts cached tokens apart from the rest of the input, in its API and in Claude Code. */
export const anthropicTokensSchema = z
  .object({
    input_tokens: amount,
    output_tokens: amount,
    cache_read_input_tokens: amount,
    cache_creation_input_tokens: amount,
  })
  .transform((usage): Tokens => ({
    input: usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens,
    cached: usage.cache_read_input_tokens,
    cacheWrite: usage.cache_creation_input_tokens,
    output: usage.output_tokens,
  }))
  .catch(noTokens)
  .default(noTokens);

export function addTokens(a: Tokens, b: Tokens): Tokens {
  return {
    input: a.input + b.input,
    cached: a.cached + b.cached,
    cacheWrite: a.cacheWrite + b.cacheWrite,
    output: a.output + b.output,
  };
}

export type Cost = Pick<TurnUsage, 'cost_usd' | 'billing'>;

/** Panda holds no price list, which would soon be wrong: a cost comes from the seat or from the user's prices. */
export function usageOf(
  { prices }: SeatSettings,
  model: string | null,
  tokens: Tokens,
  reported: Cost | null,
): TurnUsage {
  const counts = { model, input_tokens: tokens.input, output_tokens: tokens.output };
  if (reported && (reported.billing !== 'estimated' || !prices)) return { ...counts, ...reported };
  if (!prices || tokens.input + tokens.output === 0) return { ...counts, cost_usd: null, billing: 'unknown' };
  const perMillion =
    (tokens.input - tokens.cached - tokens.cacheWrite) * prices.input +
    tokens.cached * (prices.cached_input ?? prices.input) +
    tokens.cacheWrite * (prices.cache_write ?? prices.input) +
    tokens.output * prices.output;
  return { ...counts, cost_usd: perMillion / 1e6, billing: 'estimated' };
}
