import path from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { homeFolder } from '../../system/executables';
import { anthropicTokensSchema, noTokens } from '../cost';
import { readKey, seatEnvironment } from '../environment';
import { withoutDialect } from '../schema';
import { claudeEffort } from '../settings';
import {
  eventsOf,
  missingKey,
  option,
  paysPerToken,
  userSettings,
  type ClientMaker,
  type Login,
  type Transcript,
} from './client';

const settingsSchema = z.object({
  model: z.string().optional(),
  apiKeyHelper: z.string().optional(),
  env: z.record(z.string(), z.coerce.string()).default({}),
});

/** No shell: a command that Claude Code is allowed to run is not confined to the copy. */
const toolsFor = { none: '', read: 'Read,Grep,Glob', write: 'Read,Grep,Glob,Edit,Write' };

const otherProvider = /^(ANTHROPIC_BASE_URL|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY))$/;

export const claudeClient: ClientMaker = async (settings, sources) => {
  // `--restricted` shuts out the repository's settings and the user's alike. The user's say where requests go.
  const folder = sources.env.CLAUDE_CONFIG_DIR ?? path.join(homeFolder(sources.env), '.claude');
  const own = await userSettings(path.join(folder, 'settings.json'), parse, settingsSchema);
  const inherited = { ...sources, env: { ...sources.env, ...own.env } };
  const gateway =
    settings.billing !== 'subscription' &&
    Object.entries(inherited.env).some(([name, value]) => value && otherProvider.test(name));
  const helper = settings.billing === 'subscription' || paysPerToken(settings) ? undefined : own.apiKeyHelper;
  const env = seatEnvironment(
    inherited,
    gateway
      ? ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN']
      : ['CLAUDE_CODE_OAUTH_TOKEN'],
  );
  // Set when Panda itself runs inside Claude Code, which then refuses to start.
  delete env.CLAUDECODE;

  const variable = settings.api_key_env ?? 'ANTHROPIC_API_KEY';
  if (paysPerToken(settings)) {
    const key = await readKey(settings, variable, inherited);
    if (!key) return missingKey(settings, variable);
    env.ANTHROPIC_API_KEY = key;
  }
  const metered = gateway || paysPerToken(settings) || helper !== undefined;

  return {
    label: 'Claude Code',
    env: { ...env, CLAUDE_CODE_MAX_RETRIES: '1', DISABLE_AUTOUPDATER: '1' },
    signIn: metered
      ? `Put a valid key in ${variable}.`
      : 'Run "claude auth login". To pay by API key instead, set the seat\'s "billing" to "api_key".',
    invoke: ({ access, folder, prompt, schema }) =>
      Promise.resolve({
        cwd: folder,
        input: prompt,
        args: [
          ...['-p', '--output-format', 'stream-json', '--verbose', '--no-session-persistence'],
          ...['--safe-mode', '--restricted', '--strict-mcp-config'],
          ...['--tools', toolsFor[access]],
          ...['--permission-mode', access === 'write' ? 'acceptEdits' : 'dontAsk'],
          ...['--permission-prompts', 'none'],
          ...['--json-schema', JSON.stringify(withoutDialect(schema))],
          ...option('--model', settings.model ?? own.model),
          ...option('--effort', settings.effort && claudeEffort(settings.effort)),
          ...option('--settings', helper && JSON.stringify({ apiKeyHelper: helper })),
        ],
      }),
    read: (events) => readEvents(events, metered),
    status: metered
      ? null
      : {
          args: ['auth', 'status'],
          env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
          read: ({ stdout }) => readStatus(stdout),
        },
  };
};

const resultSchema = z.object({
  type: z.literal('result'),
  subtype: z.string().default('success'),
  is_error: z.boolean().default(false),
  result: z.string().nullish(),
  structured_output: z.unknown().optional(),
  stop_reason: z.string().nullish(),
  api_error_status: z.number().nullish(),
  total_cost_usd: z.number().nullish(),
  usage: anthropicTokensSchema,
});
const initSchema = z.object({ type: z.literal('system'), apiKeySource: z.string() });
const assistantSchema = z.object({
  type: z.literal('assistant'),
  // Its own error messages come from the model "<synthetic>".
  message: z.object({ model: z.string().regex(/^[^<]/) }),
});
const readSchema = z.object({ tool_use_result: z.object({ file: z.object({ filePath: z.string() }) }) });

function readEvents(events: unknown[], metered: boolean): Transcript {
  const result = eventsOf(events, resultSchema).at(-1);
  const keyed = metered || eventsOf(events, initSchema).some(({ apiKeySource }) => apiKeySource !== 'none');
  // Claude Code works the figure out from list prices.
  const listPrice = result?.total_cost_usd ?? null;
  return {
    ending: result ? endingOf(result) : null,
    model: eventsOf(events, assistantSchema).at(-1)?.message.model ?? null,
    tokens: result?.usage ?? noTokens,
    cost: !keyed
      ? { cost_usd: null, billing: 'subscription' }
      : listPrice === null
        ? null
        : { cost_usd: listPrice, billing: 'estimated' },
    readPaths: eventsOf(events, readSchema).map((event) => event.tool_use_result.file.filePath),
  };
}

function endingOf(result: z.infer<typeof resultSchema>): Transcript['ending'] {
  const said = result.result ?? result.subtype;
  if (result.subtype === 'error_max_structured_output_retries')
    return { unusable: 'kept breaking the reply format' };
  if (result.stop_reason === 'max_tokens') return { unusable: 'was cut off before the end of its reply' };
  // An error comes with the subtype "success".
  if (result.is_error || result.subtype !== 'success' || result.stop_reason === 'refusal') {
    return {
      refusal: { status: result.api_error_status ?? (/not logged in/i.test(said) ? 401 : null), said },
    };
  }
  return {
    text: result.structured_output ? JSON.stringify(result.structured_output) : (result.result ?? ''),
  };
}

function readStatus(stdout: string): Login {
  const status = z
    .object({ loggedIn: z.boolean(), authMethod: z.string().optional() })
    .safeParse(parse(stdout)).data;
  if (!status) return 'unknown';
  if (!status.loggedIn) return 'signed_out';
  return /key/i.test(status.authMethod ?? '') ? 'api_key' : 'subscription';
}
