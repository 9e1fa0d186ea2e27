import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { addTokens, amount, noTokens } from '../cost';
import { readKey, seatEnvironment } from '../environment';
import { promptWithSchema } from '../schema';
import { eventsOf, option, type ClientMaker, type Job, type Transcript } from './client';

const switches = ['PROJECT_CONFIG', 'CLAUDE_CODE', 'EXTERNAL_SKILLS', 'LSP_DOWNLOAD', 'AUTOUPDATE'];

export const opencodeClient: ClientMaker = async (settings, sources) => {
  const { model, api_key_env: variable } = settings;
  const env = seatEnvironment(sources);
  for (const name of switches) env[`OPENCODE_DISABLE_${name}`] = '1';
  const key = variable && (await readKey(settings, variable, sources));
  if (variable && key) env[variable] = key;
  const config = z
    .looseObject({})
    .catch({})
    .parse(parse(env.OPENCODE_CONFIG_CONTENT ?? '{}'));

  return {
    label: 'OpenCode',
    env,
    signIn:
      'Run "opencode auth login", or name the variable that holds the provider\'s key in the seat\'s "api_key_env".',
    invoke(job) {
      const permission = permissionFor(job);
      const place = `\n\nThe project is in ${job.folder}, not in your working folder. Give tools absolute paths under it.`;
      return Promise.resolve({
        // OpenCode runs the plugins in its working folder whatever it is told, so it never starts in the copy.
        cwd: job.spare,
        input: promptWithSchema(job) + (job.access === 'none' ? '' : place),
        args: [
          ...['run', '--format', 'json', '--pure', '--title', 'Panda', '--agent', 'panda'],
          ...option('-m', model),
          ...option('--variant', settings.effort),
        ],
        env: {
          // Should the agent not be found, OpenCode falls back to one that writes. This binds that one too.
          OPENCODE_PERMISSION: JSON.stringify({ ...permission, external_directory: 'deny' }),
          OPENCODE_CONFIG_CONTENT: JSON.stringify({
            ...config,
            share: 'disabled',
            snapshot: false,
            lsp: false,
            formatter: false,
            agent: { panda: { mode: 'primary', permission } },
          }),
        },
      });
    },
    read: readEvents,
    status: {
      args: ['models', '--pure'],
      env: { OPENCODE_DISABLE_MODELS_FETCH: '1' },
      read({ exitCode, stdout }) {
        const listed = stdout.split(/\s+/).includes(model ?? '');
        return exitCode === 0 && !listed ? 'signed_out' : 'unknown';
      },
    },
  };
};

/** The last rule that matches decides. */
function permissionFor({ access, folder }: Job): object {
  if (access === 'none') return { '*': 'deny' };
  const edit = { '*': 'allow', '*/.git': 'deny', '*/.git/*': 'deny' };
  return {
    '*': 'deny',
    read: 'allow',
    grep: 'allow',
    glob: 'allow',
    ...(access === 'write' && { edit }),
    external_directory: { '*': 'deny', [`${folder.replaceAll('\\', '/')}/*`]: 'allow' },
  };
}

const textSchema = z.object({ type: z.literal('text'), part: z.object({ text: z.string() }) });
const stepSchema = z.object({
  type: z.literal('step_finish'),
  part: z.object({
    reason: z.string().default('stop'),
    cost: amount,
    tokens: z
      .object({
        input: amount,
        output: amount,
        reasoning: amount,
        cache: z.object({ read: amount, write: amount }).prefault({}),
      })
      .prefault({}),
  }),
});
const readSchema = z.object({
  part: z.object({
    tool: z.literal('read'),
    state: z.object({ status: z.literal('completed'), input: z.object({ filePath: z.string() }) }),
  }),
});
const errorSchema = z.object({
  type: z.literal('error'),
  error: z
    .object({
      name: z.string().default('error'),
      data: z.object({ message: z.string().optional(), statusCode: z.number().optional() }).optional(),
    })
    .catch({ name: 'error' }),
});

function readEvents(events: unknown[]): Transcript {
  const steps = eventsOf(events, stepSchema).map(({ part }) => part);
  const listPrice = steps.reduce((sum, { cost }) => sum + cost, 0);
  return {
    ending: endingOf(events, steps.at(-1)?.reason),
    model: null,
    tokens: steps
      .map(({ tokens: { input, output, reasoning, cache } }) => ({
        input: input + cache.read + cache.write,
        cached: cache.read,
        cacheWrite: cache.write,
        output: output + reasoning,
      }))
      .reduce(addTokens, noTokens),
    cost: listPrice > 0 ? { cost_usd: listPrice, billing: 'estimated' } : null,
    readPaths: eventsOf(events, readSchema).map(({ part }) => part.state.input.filePath),
  };
}

function endingOf(events: unknown[], lastReason: string | undefined): Transcript['ending'] {
  const error = eventsOf(events, errorSchema).at(-1)?.error;
  if (error) {
    // This is all that it says of a provider with no login.
    const hint =
      error.name === 'UnknownError' ? 'Is the model in "opencode models", and its provider signed in? ' : '';
    return {
      refusal: { status: error.data?.statusCode ?? null, said: hint + (error.data?.message ?? error.name) },
    };
  }
  if (lastReason === undefined) return null;
  if (lastReason !== 'stop') return { unusable: `stopped before the end of its reply (${lastReason})` };
  return { text: eventsOf(events, textSchema).at(-1)?.part.text ?? '' };
}
