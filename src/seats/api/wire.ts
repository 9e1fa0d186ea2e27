import { z } from 'zod';
import type { SeatRequest, TurnInput } from '../../ports/seat';
import type { Tokens } from '../cost';
import type { Endpoint } from '../endpoint';
import type { SeatSettings } from '../settings';
import type { Feature } from './features';

export interface Connection {
  settings: SeatSettings;
  endpoint: Endpoint;
  key: string | null;
  /** The key and every other secret value that a request carries. */
  secrets: string[];
  /** Shrinks when the server says that it takes less. */
  contextTokens: number;
  /** The longest reply to ask for, if any. */
  readonly outputTokens: number | undefined;
  fetch: typeof fetch;
}

/** A turn in which the model called tools: what it said, in its wire's own form, and the answers. */
export interface Exchange {
  said: unknown;
  results: TurnInput['results'];
}

export interface WireRequest {
  request: SeatRequest;
  history: Exchange[];
  /** The model may call a tool in this turn. */
  mayCall: boolean;
  /** Whether to send an optional feature. Asking counts as using it, so ask last. */
  uses: (feature: Feature) => boolean;
  signal: AbortSignal;
}

export interface WireReply {
  model: string | null;
  text: string;
  calls: { id: string; name: string; input: unknown }[];
  ending: 'done' | 'cut_off' | 'refused' | 'overflow';
  said: unknown;
  tokens: Tokens;
  /** What the server says that it charged. */
  cost?: number;
}

/** One protocol. It rejects with the SDK's error or a ServerError, and never tries twice. */
export type Wire = (request: WireRequest) => Promise<WireReply>;

/** Has the fields of the SDKs' own errors. */
export class ServerError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers?: Headers,
  ) {
    super(message);
  }
}

const errorBodySchema = z.object({
  error: z.union([z.string(), z.looseObject({ code: z.unknown().optional() })]),
});

const choicesSchema = z.object({ choices: z.array(z.unknown()) });

/** The SDKs trust a body to be what their types say. Gateways also send errors, and web pages, with status 200. */
export function readBody<Schema extends z.ZodType>(schema: Schema, body: unknown): z.output<Schema> {
  const choices = choicesSchema.safeParse(body).data?.choices ?? [];
  const error = [body, choices]
    .flat()
    .map((part) => errorBodySchema.safeParse(part).data?.error)
    .find((found) => found !== undefined);
  if (error === undefined) return schema.parse(body);
  const code = typeof error === 'string' ? null : error.code;
  throw new ServerError(typeof code === 'number' ? code : 502, JSON.stringify(error));
}

/** Arguments that are not JSON are passed on as text, so that the tool can tell the model what is wrong. */
export function callInput(written: unknown): unknown {
  if (typeof written !== 'string') return written ?? {};
  try {
    return JSON.parse(written || '{}');
  } catch {
    return written;
  }
}
