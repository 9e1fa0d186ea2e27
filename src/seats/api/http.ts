import type { Endpoint } from '../endpoint';

/**
 * An SDK's own retries would repeat a spent quota, miss a delay that is given in the body, and sleep where neither a
 * stop nor the deadline reaches them. Its log would spoil `--json`.
 */
export const clientOptions = {
  maxRetries: 0,
  timeout: 2 ** 31 - 1,
  logLevel: 'off',
  apiKey: 'unset',
} as const;

const plainHeaders = ['accept', 'content-type', 'user-agent', 'anthropic-version'];

/** What the profile adds to every request. */
export interface Extras {
  headers: Record<string, string>;
  query: Record<string, string>;
}

/**
 * A fetch for one seat. The SDKs add headers from the process's environment, which are meant for their own provider,
 * so another server gets only the plain ones and the extras. Redirects are not followed.
 */
export function seatFetch(endpoint: Endpoint, extras: Extras, send: typeof fetch): typeof fetch {
  return async (address, init) => {
    const headers = new Headers(
      [...new Headers(init?.headers)].filter(([name]) => endpoint.official || plainHeaders.includes(name)),
    );
    for (const [name, value] of Object.entries(extras.headers)) headers.set(name, value);
    const url = new URL(address);
    for (const [name, value] of Object.entries(extras.query)) url.searchParams.set(name, value);
    const response = await send(url.href, { ...init, headers: [...headers], redirect: 'manual' });
    if (response.ok) return response;
    // The SDKs keep only an error's "error" field, so the whole body goes there.
    const body = JSON.stringify({ error: await response.text() });
    return new Response(body, { status: response.status, headers: response.headers });
  };
}

export function retryAfterMs(headers: Headers | undefined): number | undefined {
  const after = headers?.get('retry-after') ?? '';
  const waits = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
  ];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}
