// Loading undici sets the dispatcher that the whole process shares, so the editor never loads this file.
import { Agent, EnvHttpProxyAgent, fetch as undiciFetch, type RequestInit as UndiciInit } from 'undici';
import type { Endpoint } from '../endpoint';

/** Node's own fetch gives up after 300 s of silence, and a model can think for longer. */
const patience = { headersTimeout: 0, bodyTimeout: 0 };

/** Follows the usual proxy variables, unless the server is on this machine. */
export function terminalFetch({ local }: Endpoint, env: NodeJS.ProcessEnv): typeof fetch {
  const variable = (name: string): string | undefined => env[name] ?? env[name.toUpperCase()];
  const dispatcher = local
    ? new Agent(patience)
    : new EnvHttpProxyAgent({
        ...patience,
        httpProxy: variable('http_proxy') ?? '',
        httpsProxy: variable('https_proxy') ?? '',
        noProxy: variable('no_proxy') ?? '',
      });
  return async (url, init) => {
    const response = await undiciFetch(url as string, { ...(init as UndiciInit), dispatcher });
    return new Response(response.body, { status: response.status, headers: [...response.headers] });
  };
}
