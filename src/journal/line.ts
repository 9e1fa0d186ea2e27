import { z } from 'zod';
import { sha256 } from '../core/digest';
import type { EntryContext } from '../ports/journal';

const formatVersion = 1;

/** Most kinds of event come once in a run, too seldom to repay compiling a parser for each. */
export const onceEach = { jitless: true };

/** Where the next line goes. */
export interface Link {
  seq: number;
  /** The hash of the line before. */
  parent: string | null;
}

export const firstLink: Link = { seq: 1, parent: null };

/** The event itself, or the blob that holds it. */
export type Payload = { event: unknown } | { blob: string };

const versionSchema = z.object({ format_version: z.number() });

const lineSchema = z.object({
  format_version: z.literal(formatVersion),
  seq: z.number(),
  parent: z.string().nullable(),
  at: z.string(),
  event: z.unknown().optional(),
  blob: z.string().optional(),
  hash: z.string(),
});
type Line = z.infer<typeof lineSchema>;

/** A line ends with the hash of all that it holds before that, so damage to the last line shows too. */
const ending = (hash: string): string => `,"hash":"${hash}"}`;

export function encodeLine(
  link: Link,
  stamp: EntryContext & { at: string; type: string },
  payload: Payload,
): { text: string; next: Link } {
  const { at, type, attempt, cycle, phase, input_digest, idempotency_key } = stamp;
  const body = JSON.stringify({
    format_version: formatVersion,
    ...link,
    at,
    type,
    attempt,
    cycle,
    phase,
    input_digest,
    idempotency_key,
    ...payload,
  }).slice(0, -1);
  const hash = sha256(body);
  return { text: `${body}${ending(hash)}\n`, next: { seq: link.seq + 1, parent: hash } };
}

/** `newer` is the format version of a line that this release cannot read. */
export function decodeLine(bytes: Buffer, link: Link): Line | { fault: string } | { newer: number } {
  let value: unknown;
  try {
    value = JSON.parse(bytes.toString('utf8'));
  } catch {
    return { fault: 'is not JSON' };
  }
  const version = versionSchema.safeParse(value).data?.format_version ?? 0;
  if (version > formatVersion) return { newer: version };

  const line = lineSchema.safeParse(value).data;
  if (!line) return { fault: 'is not a journal entry' };
  const end = bytes.lastIndexOf(ending(line.hash));
  if (end < 0 || sha256(bytes.subarray(0, end)) !== line.hash) return { fault: 'has been changed' };
  if (line.seq !== link.seq || line.parent !== link.parent)
    return { fault: 'does not follow the line before it' };
  return line;
}
