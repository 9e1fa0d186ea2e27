import { ZodError } from 'zod';
import { messageOf } from '../../core/errors';
import type { SeatFailure } from '../../ports/seat';
import { refusalFailure, type Refusal } from '../refusal';
import { extraSecrets } from '../settings';
import { readErrorBody } from './error-body';
import { isBadGeneration } from './features';
import { retryAfterMs } from './http';
import type { Connection, WireReply } from './wire';

interface HttpError {
  status?: number;
  headers?: Headers;
  /** The body's error, from an SDK. */
  error?: unknown;
}

/** Null when no server's answer is behind the error. */
export function refusalOf(thrown: unknown, { secrets }: Connection): Refusal | null {
  const { status, headers, error } = thrown as HttpError;
  if (status === undefined && !error) return null;
  const { messages, labels, waitsMs } = readErrorBody(error ?? messageOf(thrown));
  const said = [...new Set([...messages, ...labels.map((label) => `[${label}]`)])].join(' ');
  return {
    // An error in the middle of a stream has no status of its own.
    status: status ?? 500,
    // A placeholder such as "x" is no secret, and hiding it would garble the message.
    said: secrets
      .filter(({ length }) => length >= 8)
      .reduce((rest, secret) => rest.replaceAll(secret, '[key]'), said),
    retryAfterMs: retryAfterMs(headers) ?? waitsMs[0],
  };
}

export function errorFailure(thrown: unknown, connection: Connection): SeatFailure {
  const { settings, endpoint } = connection;
  const seat = `Seat "${settings.name}"`;
  const refusal = refusalOf(thrown, connection);
  if (refusal && isBadGeneration(refusal.said)) {
    return {
      kind: 'unusable',
      message: `${seat} wrote a malformed reply. Try again, or use a stronger model.`,
    };
  }
  if (refusal) return refusalFailure(settings.name, refusal, keyRemedy(connection));
  if (thrown instanceof ZodError || thrown instanceof SyntaxError) {
    const message = `${seat} got an answer from ${endpoint.baseUrl} that is not a model's reply. Check its "base_url", which usually ends in /v1.`;
    return { kind: 'unusable', message };
  }
  const remedy = endpoint.local ? 'Start the server' : 'Check the network and your proxy';
  return {
    kind: 'transient',
    cause: rootCause(thrown),
    trouble: { cause: `"${settings.name}" could not reach ${endpoint.host}`, key: false },
    retries: endpoint.local ? 1 : 3,
    message: `${seat} could not reach ${endpoint.host}, or lost the connection (${rootCause(thrown)}). ${remedy}, or correct the seat's "base_url".`,
  };
}

/** Why a reply that arrived cannot be used. `sent` is the text that the model should have read. */
export function replyFailure(reply: WireReply, sent: string, connection: Connection): SeatFailure | null {
  const seat = `Seat "${connection.settings.name}"`;
  if (reply.ending === 'overflow' || wasTruncated(reply.tokens.input, sent, connection)) {
    return {
      kind: 'fatal',
      message:
        `${seat} had room for only ${reply.tokens.input} tokens, so its prompt or reply was truncated. Give the ` +
        `server a larger context, or set the seat's "context_tokens" to the real size so that changes are split.`,
    };
  }
  if (reply.ending === 'refused') {
    return { kind: 'fatal', message: `${seat} refused to answer. Use another model for this change.` };
  }
  if (reply.ending === 'cut_off') {
    const message = `${seat} was cut off before the end of its reply. Raise its "max_output_tokens", or lower its "effort".`;
    return { kind: 'unusable', message };
  }
  return null;
}

export function keyRemedy({
  settings,
  endpoint,
  key,
}: Pick<Connection, 'settings' | 'endpoint' | 'key'>): string {
  const [extra] = extraSecrets(settings);
  if (!endpoint.keyVariable && extra)
    return `Put a valid value in ${extra.variable}, or use "Panda: Set API Key" in the editor.`;
  if (!endpoint.keyVariable)
    return 'Use "Panda: Set API Key" in the editor, or name a variable that holds the key in its "api_key_env".';
  return `${key ? 'Put a valid key in' : 'Set'} ${endpoint.keyVariable}, or use "Panda: Set API Key" in the editor.`;
}

/** Some servers drop what does not fit and answer anyway. Only the count of tokens that they read gives it away. */
export function wasTruncated(read: number, sent: string, { endpoint }: Connection): boolean {
  // No tokenizer makes fewer than this.
  const fewest = Math.max((sent.match(/[a-z\d]+/gi)?.length ?? 0) * 0.7, sent.replace(/\s/g, '').length / 12);
  if (read === 0 || read >= fewest) return false;
  // Other servers may leave cached tokens out of the count, so there it must also look like a context size.
  return (
    endpoint.preset === 'ollama' || (read > 1000 && Math.abs(read - Math.round(read / 1024) * 1024) <= 8)
  );
}

function rootCause(error: unknown): string {
  if (error instanceof AggregateError && error.errors.length > 0) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : messageOf(error);
}
