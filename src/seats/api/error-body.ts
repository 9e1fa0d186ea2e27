import { z } from 'zod';

const text = z.string().optional().catch(undefined);
const detailSchema = z.object({
  retryDelay: text,
  violations: z.array(z.object({ quotaId: text })).catch([]),
});
const errorSchema = z.object({
  error: z.unknown().optional(),
  message: z.unknown().optional(),
  detail: z.unknown().optional(),
  msg: text,
  param: text,
  code: text,
  metadata: z.object({ raw: z.unknown() }).optional().catch(undefined),
  details: z.array(detailSchema).catch([]),
});

export interface ErrorBody {
  /** The innermost first, since a gateway's own message says only that its provider failed. */
  messages: string[];
  /** Codes, and the names of parameters and quotas. */
  labels: string[];
  waitsMs: number[];
}

/** Finds a provider's words wherever it put them: in a list, under a gateway's error, or in JSON inside a string. */
export function readErrorBody(body: unknown): ErrorBody {
  const found: ErrorBody = { messages: [], labels: [], waitsMs: [] };
  const visit = (value: unknown): void => {
    if (Array.isArray(value)) value.forEach(visit);
    if (typeof value === 'string') {
      const inner = objectIn(value);
      const known = found.messages.length;
      if (inner) visit(inner);
      if (found.messages.length === known && value.trim()) found.messages.push(withoutMarkup(value));
      return;
    }
    const fields = errorSchema.safeParse(value).data;
    if (!fields) return;
    const { metadata, error, message, detail, msg, param, code, details } = fields;
    [metadata?.raw, message, error, detail, msg].forEach(visit);
    const quotas = details.flatMap(({ violations }) => violations.map(({ quotaId }) => quotaId));
    found.labels.push(...[param, code, ...quotas].flatMap((label) => label ?? []));
    const waits = details.map(({ retryDelay = '' }) => Number.parseFloat(retryDelay) * 1000);
    found.waitsMs.push(...waits.filter(Number.isFinite));
  };
  visit(body);
  return found;
}

function objectIn(written: string): object | null {
  try {
    const value: unknown = JSON.parse(written);
    return typeof value === 'object' ? value : null;
  } catch {
    return null;
  }
}

/** A proxy answers with a web page. */
function withoutMarkup(said: string): string {
  return /^\s*<(!doctype|html)/i.test(said) ? said.replace(/<[^<>]*>/g, ' ') : said;
}
