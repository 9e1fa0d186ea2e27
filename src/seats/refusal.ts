import { clipped } from '../core/wording';
import type { SeatFailure } from '../ports/seat';

/** A provider's error, as an API gave it or a coding CLI passed it on. */
export interface Refusal {
  status: number | null;
  said: string;
  retryAfterMs?: number;
}

export const contextOverflow =
  /context.{0,20}(length|window|size|limit)|(prompt|input|request) (is )?too (long|large)|maximum context/i;
const spentQuota = /insufficient_quota|credit balance|usage limit|hit your .*limit|PerDay|limit: 0\b/i;

/** A limit on requests or tokens is usually for a minute, which six tries with backoff outlast. */
const retries = { rateLimit: 6, serverFault: 3 };

export function isTooLong({ status, said }: Refusal): boolean {
  return status === 413 || (status === 429 ? /request too large/i : contextOverflow).test(said);
}

/** Says whether another try can help, and what the user can do. `signIn` is the remedy for a refused key. */
export function refusalFailure(seat: string, refusal: Refusal, signIn: string): SeatFailure {
  const { status, retryAfterMs = waitIn(refusal.said) } = refusal;
  const said = clipped(refusal.said.replace(/\s+/g, ' ').trim(), 400);
  const detail = [status === null ? '' : `HTTP ${status}`, said].filter(Boolean).join(': ');
  const failure = (kind: SeatFailure['kind'], what: string, remedy: string): SeatFailure => ({
    kind,
    message: `Seat "${seat}" ${what} (${detail}). ${remedy}`,
    trouble: { cause: `"${seat}" ${what}`, key: false },
    ...(kind === 'transient' && {
      cause: detail,
      retries: status === 429 ? retries.rateLimit : retries.serverFault,
      retryAfterMs,
    }),
  });

  if (status === 401 || status === 403) {
    const trouble = { cause: `the server refused the key for "${seat}"`, key: true };
    return {
      kind: 'fatal',
      message: `The server refused the key for "${seat}" (${detail}). ${signIn}`,
      trouble,
    };
  }
  // Gemini words its limit for a minute as others word a spent quota, and says how long to wait.
  const exceeded = /exceeded your current quota/i.test(said) && retryAfterMs === undefined;
  if (status === 402 || exceeded || spentQuota.test(refusal.said)) {
    return failure('fatal', 'is unavailable: its quota is spent', 'Add credit, wait, or use another seat.');
  }
  if (isTooLong(refusal)) {
    const remedy =
      'Set its "context_tokens" in the profile to what the model takes, so that changes are split.';
    return failure('fatal', 'cannot take a prompt this long', remedy);
  }
  if (status === 429) {
    const when = retryAfterMs ? `in ${duration(retryAfterMs)}` : 'later';
    return failure(
      'transient',
      'is unavailable: it is rate limited',
      `Try again ${when}, or use another seat.`,
    );
  }
  if (status === 404) {
    return failure('fatal', 'has no such model or address', 'Check its "model" and address in the profile.');
  }
  if (status === 408 || status === 409 || (status ?? 0) >= 500) {
    return failure('transient', 'is unavailable: its server failed', 'Try again later.');
  }
  if (status !== null && status >= 300 && status < 400) {
    return failure('fatal', 'was sent to another address', 'If you trust that one, make it the "base_url".');
  }
  return failure('fatal', 'failed', 'Check its settings in the profile; "panda doctor" tests them.');
}

function waitIn(said: string): number | undefined {
  const [, amount, unit] = /(?:retry|try again) (?:in|after) (\d[\d.]*) ?(ms|s)/i.exec(said) ?? [];
  return amount ? Number.parseFloat(amount) * (unit === 'ms' ? 1 : 1000) : undefined;
}

function duration(milliseconds: number): string {
  return milliseconds < 120_000
    ? `${Math.ceil(milliseconds / 1000)} s`
    : `${Math.ceil(milliseconds / 60_000)} min`;
}
