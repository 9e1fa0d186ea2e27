import { Agent, EnvHttpProxyAgent, fetch as undiciFetch, type RequestInit as UndiciInit } from 'undici';
import type { Endpoint } from '../endpoint';

/** Panda owns the deadline and the retries, and an SDK's log would spoil `--json`. */
export const clientOptions = {
  maxRetries: 0,
  timeout: 2 ** 31 - 1,
  logLevel: 'off',
  apiKey: 'unset',
} as const;

/** Node's own fetch gives up after 300 s of silence, and a local model can think for longer. */
const patience = { headersTimeout: 0, bodyTimeout: 0 };

const plainHeaders = ['accept', 'content-type', 'user-agent', 'anthropic-version'];

/**
 * A fetch for one seat. The SDKs add headers from the process's environment, which are meant for their own provider,
 * so another server gets only the plain ones and `credentials`. Redirects are not followed.
 */
export function seatFetch(
  endpoint: Endpoint,
  credentials: Record<string, string>,
  env: NodeJS.ProcessEnv,
): typeof fetch {
  const dispatcher = endpoint.local
    ? new Agent(patience)
    : new EnvHttpProxyAgent({
        ...patience,
        httpProxy: env.http_proxy ?? env.HTTP_PROXY ?? '',
        httpsProxy: env.https_proxy ?? env.HTTPS_PROXY ?? '',
        noProxy: env.no_proxy ?? env.NO_PROXY ?? '',
      });
  return async (url, init) => {
    const kept = [...new Headers(init?.headers)].filter(
      ([name]) => endpoint.official || plainHeaders.includes(name),
    );
    const headers = { ...Object.fromEntries(kept), ...credentials };
    const response = await undiciFetch(url as string, {
      ...(init as UndiciInit),
      headers,
      dispatcher,
      redirect: 'manual',
    });
    return new Response(response.body, { status: response.status, headers: [...response.headers] });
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
