import { z } from 'zod';
import { backendSchema, type SeatIdentity } from '../core/contract';
import { digest } from '../core/digest';
import { clipped } from '../core/wording';
import { agentPresets, agentSchema } from './acp/agents';
import { endpointOf } from './endpoint';
import { familyOf } from './family';
import { presetSchema } from './presets';

type Backend = z.infer<typeof backendSchema>;

const effortSchema = z.enum(['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']);

type Effort = z.infer<typeof effortSchema>;

/** Claude's scale starts at `low`. */
export function claudeEffort(effort: Effort): Exclude<Effort, 'none' | 'minimal'> {
  return effort === 'none' || effort === 'minimal' ? 'low' : effort;
}

export const tierEfforts = { fast: 'low', balanced: 'medium', deep: 'high' } as const;
export type Tier = keyof typeof tierEfforts;

// Each message follows the name of the setting that it is about.
const keyRemedy = 'Put the key in an environment variable, and name that variable in "api_key_env".';
const refusedKey = z
  .never({ error: `is refused: keys are never kept in the profile. ${keyRemedy}` })
  .optional()
  .describe(`Not allowed. ${keyRemedy}`);
const text = z.string().trim().min(1);
const price = z.number().nonnegative();

const variableName = z
  .string()
  .refine(isVariableName, `must be the name of a variable, such as "MY_KEY". ${keyRemedy}`);
const secretName = /key|token|secret|auth|passw|cookie|credential|^sig|^code$/i;
const extras = z
  .record(
    z.string().regex(/^[\w.-]+$/),
    z.union([z.string().regex(/^[ -~]*$/), z.strictObject({ env: variableName })], {
      error: 'must be one line of plain text, or { "env": "VARIABLE" } for a secret.',
    }),
  )
  .superRefine((given, context) => {
    for (const [name, value] of Object.entries(given)) {
      if (typeof value !== 'string' || !(secretName.test(name) || /^(bearer|basic) /i.test(value))) continue;
      const message =
        'is refused: secrets are never kept in the profile. Put the value in an environment variable, and write { "env": "VARIABLE" }.';
      context.addIssue({ code: 'custom', path: [name], message });
    }
  })
  .optional();

const entrySchema = z.strictObject({
  name: text.max(64).describe('How the seat is shown and chosen.'),
  backend: backendSchema.describe(
    'What runs the model: an API, a coding CLI, an ACP agent, the editor or your own program.',
  ),
  model: text.optional().describe('The model id. Claude Code and Codex use their own default without one.'),
  family: text
    .optional()
    .describe('Who trained the model, to keep a panel independent. Inferred from the model by default.'),
  effort: effortSchema.optional().describe('How hard the model thinks, where it can be set.'),
  axis: text
    .optional()
    .describe(
      'What this seat reviews under the specialists policy: "security", or "NAME: what to look for".',
    ),
  instructions: text.optional().describe("Added to this seat's prompt when it reviews or answers."),
  preset: presetSchema.optional().describe('A well-known server for the openai backend.'),
  agent: agentSchema.optional().describe('A well-known agent for the acp backend.'),
  base_url: z
    .url({
      protocol: /^https?$/,
      error: 'must be a full address, such as "http://127.0.0.1:8080/v1".',
      abort: true,
    })
    .refine(holdsNoKey, `cannot hold a password or a query. Put parameters in "query". ${keyRemedy}`)
    .optional()
    .describe("The server's address, if it is not the provider's or the preset's."),
  api: z
    .enum(['responses', 'chat'])
    .optional()
    .describe('Responses by default for OpenAI itself, and Chat Completions for every other server.'),
  api_key_env: variableName.optional().describe('The name of the environment variable that holds the key.'),
  headers: extras.describe('Sent with every request. Write a secret value as { "env": "VARIABLE" }.'),
  query: extras.describe(
    'Parameters added to every address, such as "api-version". Secrets as in "headers".',
  ),
  command: z
    .array(z.string().min(1))
    .min(1)
    .optional()
    .describe(
      'The program and its arguments. For a coding CLI or a well-known agent, needed only if Panda cannot find it.',
    ),
  billing: z
    .enum(['subscription', 'api_key'])
    .optional()
    .describe('For claude and codex. By default they use their login, and API keys are withheld from them.'),
  prices: z
    .strictObject({
      input: price,
      output: price,
      cached_input: price.optional(),
      cache_write: price.optional(),
    })
    .optional()
    .describe('US dollars for a million tokens. With these, cost is estimated where the seat reports none.'),
  timeout_seconds: z
    .number()
    .positive()
    .max(86_400)
    .optional()
    .describe('The time allowed for one request with all its turns.'),
  context_tokens: z
    .int()
    .min(1024)
    .optional()
    .describe("The model's context window. A larger change is split to fit."),
  max_output_tokens: z.int().positive().optional().describe('The longest reply, reasoning included.'),
  scripted: z.boolean().optional().describe('Marks a seat that is not a model, wherever it shows.'),
  api_key: refusedKey,
  apiKey: refusedKey,
  key: refusedKey,
  token: refusedKey,
});
export type SeatSettings = z.infer<typeof entrySchema>;

const requiredBy: Partial<Record<keyof SeatSettings, Backend[]>> = {
  // Without a model, OpenCode picks a hosted one that the user never chose.
  model: ['openai', 'anthropic', 'opencode'],
  command: ['command'],
};

/** A setting that a backend would ignore is refused: ignoring `base_url` would send code somewhere else. */
const onlyFor: Partial<Record<keyof SeatSettings, Backend[]>> = {
  preset: ['openai'],
  agent: ['acp'],
  api: ['openai'],
  base_url: ['openai', 'anthropic'],
  headers: ['openai', 'anthropic'],
  query: ['openai', 'anthropic'],
  max_output_tokens: ['openai', 'anthropic'],
  command: ['command', 'claude', 'codex', 'opencode', 'acp'],
  billing: ['claude', 'codex'],
};

export const seatSettingsSchema = entrySchema.superRefine((settings, context) => {
  const { backend } = settings;
  for (const key of entrySchema.keyof().options) {
    const refuse = (message: string): void => context.addIssue({ code: 'custom', path: [key], message });
    if (settings[key] === undefined) {
      if (requiredBy[key]?.includes(backend)) refuse(`is missing. The ${backend} backend needs it.`);
    } else if (onlyFor[key]?.includes(backend) === false) {
      refuse(`means nothing to the ${backend} backend. Remove it, or use ${onlyFor[key].join(' or ')}.`);
    }
  }
  const lacks = (key: string, why: string): void =>
    context.addIssue({ code: 'custom', path: [key], message: `is missing. ${why}` });
  if (backend === 'acp' && !settings.agent && !settings.command) {
    lacks('command', `The acp backend needs it, or an "agent": ${agentSchema.options.join(', ')}.`);
  }
  if (settings.agent === 'opencode' && !settings.model) lacks('model', 'OpenCode would pick a hosted one.');
});

export function identify(settings: SeatSettings): SeatIdentity {
  const { name, backend, model } = settings;
  const ownFamily = settings.agent && agentPresets[settings.agent].family;
  const maker =
    backend === 'claude' ? 'anthropic' : backend === 'codex' ? 'openai' : (ownFamily ?? 'unknown');
  return {
    name,
    backend,
    model: model ?? 'default',
    family: settings.family?.toLowerCase() ?? (model === 'default' ? null : familyOf(model ?? '')) ?? maker,
    destination: destinationOf(settings),
    scripted: settings.scripted ?? false,
    settings: digest(settings),
  };
}

/** The variables that a seat's headers and query name. The editor can store a value in place of each. */
export function extraSecrets({
  name,
  headers,
  query,
}: SeatSettings): { variable: string; storedAs: string }[] {
  return [headers, query]
    .flatMap((given) => Object.values(given ?? {}))
    .flatMap((value) =>
      typeof value === 'string' ? [] : { variable: value.env, storedAs: `${name} (${value.env})` },
    );
}

export function timeoutOf(settings: SeatSettings): number {
  return settings.timeout_seconds ?? 900;
}

/** Code runs to about three characters a token, and the reply and tool results need the rest of the window. */
export function promptLimitOf(contextTokens: number): number {
  return contextTokens * 2;
}

function destinationOf(settings: SeatSettings): string {
  const billing = settings.billing === 'api_key' || settings.api_key_env ? 'an API key' : 'its own login';
  switch (settings.backend) {
    case 'openai':
    case 'anthropic':
      return endpointOf(settings).host;
    case 'claude':
      return `Claude Code, with ${billing}`;
    case 'codex':
      return `Codex, with ${billing}`;
    case 'opencode':
      return `OpenCode's provider ${settings.model?.split('/')[0] ?? ''}`;
    case 'acp': {
      const { agent, command = [], model = '' } = settings;
      const label = agent ? agentPresets[agent].label : `the agent ${clipped(command.join(' '), 200)}`;
      const provider = model.includes('/') ? ` ${model.slice(0, model.indexOf('/'))}` : '';
      return `${label} and its provider${provider}, with ${billing}`;
    }
    case 'vscode-lm':
      return "the editor's language model provider";
    case 'command':
      return `the local program ${clipped(settings.command?.join(' ') ?? '', 200)}`;
  }
}

function holdsNoKey(address: string): boolean {
  const { username, password, search } = new URL(address);
  return username + password + search === '';
}

/** Some keys are valid names too, but only they mix both cases with digits at such length. */
function isVariableName(name: string): boolean {
  const keyLike = name.length >= 30 && /[a-z]/.test(name) && /[A-Z]/.test(name) && /\d/.test(name);
  return /^[A-Za-z_]\w*$/.test(name) && !keyLike;
}
