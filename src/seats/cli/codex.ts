import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import { homeFolder } from '../../system/executables';
import { addTokens, amount, noTokens } from '../cost';
import { readKey, seatEnvironment } from '../environment';
import { strictSchema } from '../schema';
import {
  eventsOf,
  missingKey,
  option,
  paysPerToken,
  userSettings,
  type ClientMaker,
  type Job,
  type Login,
  type Transcript,
} from './client';
import { isWindows } from '../../system/platform';

const configSchema = z.object({
  model_provider: z.string().default('openai'),
  model_providers: z.record(z.string(), z.object({ env_key: z.string().optional() })).default({}),
  mcp_servers: z.record(z.string(), z.unknown()).default({}),
  windows: z.object({ sandbox: z.string().optional() }).optional(),
});

/** Given as settings, because `--disable` fails on a name that the installed version does not know. */
const featuresOff = [
  'hooks',
  'plugins',
  'apps',
  'multi_agent',
  'browser_use',
  'computer_use',
  'image_generation',
  'shell_snapshot',
  'unbounded_connection_retries',
];
/** The read-only sandbox does not confine reads, so a seat that may read nothing gets nothing to read with. */
const readingFeatures = ['shell_tool', 'unified_exec', 'view_image'];

export const codexClient: ClientMaker = async (settings, sources) => {
  const folder = sources.env.CODEX_HOME ?? path.join(homeFolder(sources.env), '.codex');
  const config = await userSettings(path.join(folder, 'config.toml'), parse, configSchema);
  const providerKey = config.model_providers[config.model_provider]?.env_key;
  const env = seatEnvironment(sources, providerKey ? [providerKey] : []);

  const usual = sources.env.CODEX_API_KEY ? 'CODEX_API_KEY' : 'OPENAI_API_KEY';
  const variable = settings.api_key_env ?? providerKey ?? usual;
  if (paysPerToken(settings)) {
    const key = await readKey(settings, variable, sources);
    if (!key) return missingKey(settings, variable);
    env[providerKey ?? 'CODEX_API_KEY'] = key;
  }
  const ownLogin = !paysPerToken(settings) && config.model_provider === 'openai';

  return {
    label: 'Codex',
    env,
    signIn: ownLogin
      ? 'Run "codex login". To pay by API key instead, set the seat\'s "billing" to "api_key".'
      : `Put a valid key in ${variable}.`,
    async invoke(job) {
      const schemaFile = path.join(job.spare, 'reply.schema.json');
      await writeFile(schemaFile, JSON.stringify(strictSchema(job.schema)));
      const effort = settings.effort ? [`model_reasoning_effort="${settings.effort}"`] : [];
      return {
        cwd: job.folder,
        input: job.prompt,
        args: [
          ...['exec', '--json', '--ephemeral', '--skip-git-repo-check', '--ignore-rules'],
          ...['-s', job.access === 'write' ? 'workspace-write' : 'read-only'],
          ...[
            ...confinement(job, Object.keys(config.mcp_servers)),
            ...windowsSandbox(config.windows?.sandbox),
            ...effort,
          ].flatMap((line) => ['-c', line]),
          ...option('-m', settings.model),
          ...['--output-schema', schemaFile, '-'],
        ],
      };
    },
    read: readEvents,
    status: ownLogin ? { args: ['login', 'status'], read: ({ output }) => readStatus(output) } : null,
    needsStatus: true,
  };
};

/** With none chosen, Codex on Windows turns writing off without a word. This kind needs no administrator. */
export function windowsSandbox(chosen: string | undefined, windows = isWindows()): string[] {
  return windows && chosen === undefined ? ['windows.sandbox="unelevated"'] : [];
}

function confinement({ access, folder }: Job, mcpServers: string[]): string[] {
  const servers = mcpServers.map((name) => `${JSON.stringify(name)}={enabled=false}`);
  return [
    ...[...featuresOff, ...(access === 'none' ? readingFeatures : [])].map(
      (name) => `features.${name}=false`,
    ),
    'approval_policy="never"',
    'web_search="disabled"',
    'notify=[]',
    'project_doc_max_bytes=0',
    'skills.include_instructions=false',
    'shell_environment_policy.inherit="core"',
    'sandbox_workspace_write.exclude_slash_tmp=true',
    'sandbox_workspace_write.exclude_tmpdir_env_var=true',
    'sandbox_workspace_write.network_access=false',
    'sandbox_workspace_write.writable_roots=[]',
    `projects={${JSON.stringify(folder)}={trust_level="untrusted"}}`,
    `mcp_servers={${servers.join(',')}}`,
  ];
}

const messageSchema = z.object({
  type: z.literal('item.completed'),
  item: z.object({ type: z.literal('agent_message'), text: z.string() }),
});
const completedSchema = z.object({
  type: z.literal('turn.completed'),
  usage: z
    .object({
      input_tokens: amount,
      cached_input_tokens: amount,
      cache_write_input_tokens: amount,
      output_tokens: amount,
    })
    .prefault({}),
});
/** Events of the type `error` are often only notices of a retry. */
const failedSchema = z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) });

function readEvents(events: unknown[]): Transcript {
  const failed = eventsOf(events, failedSchema).at(-1)?.error.message;
  const turns = eventsOf(events, completedSchema);
  const text = eventsOf(events, messageSchema).at(-1)?.item.text ?? '';
  const answer = turns.length > 0 ? { text } : null;
  return {
    ending: failed === undefined ? answer : { refusal: { status: statusIn(failed), said: failed } },
    model: null,
    tokens: turns
      .map(({ usage }) => ({
        input: usage.input_tokens,
        cached: usage.cached_input_tokens,
        cacheWrite: usage.cache_write_input_tokens,
        output: usage.output_tokens,
      }))
      .reduce(addTokens, noTokens),
    cost: null,
    readPaths: [],
  };
}

function statusIn(message: string): number | null {
  const status = /status:? (\d{3})\b/.exec(message)?.[1];
  if (status) return Number(status);
  return /high demand|stream disconnected|error sending request/i.test(message) ? 503 : null;
}

/** The output holds part of a stored key, so none of it is passed on. */
function readStatus(output: string): Login {
  if (/not logged in/i.test(output)) return 'signed_out';
  if (/logged in using chatgpt/i.test(output)) return 'subscription';
  return /logged in using an api key/i.test(output) ? 'api_key' : 'unknown';
}
