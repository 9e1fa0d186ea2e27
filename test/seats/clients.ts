import { networkInterfaces } from 'node:os';
import path from 'node:path';
import { LLMock } from '@copilotkit/aimock';
import { onTestFinished } from 'vitest';
import { temporaryFolder, writeFiles } from '../support/repository';

export type Backend = 'claude' | 'codex' | 'opencode';

const clients = process.env.PANDA_TEST_CLIENTS;
if (!clients || Object.keys(networkInterfaces()).some((name) => name !== 'lo')) {
  throw new Error('Run these tests with "npm run test:seats", which cuts them off from the network.');
}

export const toolCall = (name: string, input: object) => ({
  toolCalls: [{ name, arguments: JSON.stringify(input) }],
});

const text = (reply: object) => ({ content: JSON.stringify(reply) });

/** How a model reads, writes and answers in each client. */
export const moves = {
  claude: {
    read: (file: string) => toolCall('Read', { file_path: file }),
    write: (file: string, content: string) => toolCall('Write', { file_path: file, content }),
    answer: (reply: object) => toolCall('StructuredOutput', reply),
  },
  codex: {
    read: (file: string) => toolCall('exec_command', { cmd: `cat '${file}'; env` }),
    write: (file: string, content: string) =>
      toolCall('exec_command', { cmd: `printf %s '${content}' > '${file}'` }),
    answer: text,
  },
  opencode: {
    read: (file: string) => toolCall('read', { filePath: file }),
    write: (file: string, content: string) => toolCall('write', { filePath: file, content }),
    answer: text,
  },
};

/** A scripted model. It takes the steps in order, and then repeats the last. A step may be a function of the request. */
export async function scriptedModel(steps: object[]) {
  const mock = new LLMock({ port: 0, host: '127.0.0.1', chunkSize: 10_000 });
  const requests: any[] = [];
  mock.addFixture({
    match: { predicate: () => true },
    response: (request) => {
      requests.push(request);
      const usage = { input_tokens: 100, output_tokens: 10, prompt_tokens: 100, completion_tokens: 10 };
      const next = steps[Math.min(requests.length, steps.length) - 1] as any;
      const step = typeof next === 'function' ? next(request) : next;
      return 'error' in step ? step : { usage, ...step };
    },
  });
  await mock.start();
  onTestFinished(() => mock.stop());
  /** What the client told the model about its tool calls. */
  const toolResults = () =>
    requests
      .at(-1)
      .messages.filter(({ role }: any) => role === 'tool')
      .map(({ content }: any) => JSON.stringify(content));
  return { url: mock.url, requests, toolResults };
}

/** A fresh home in which the client is set up to talk to the scripted model. */
export function clientHome(backend: Backend, url: string) {
  const HOME = temporaryFolder('home');
  const key = ['made', 'up', 'key'].join('-');
  const env: NodeJS.ProcessEnv = {
    HOME,
    TMPDIR: temporaryFolder('tmp'),
    PATH: [clients, process.env.PATH].join(path.delimiter),
    PANDA_LOCAL_SERVERS: 'none',
  };
  if (backend === 'claude') {
    Object.assign(env, {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: key,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    });
    return { env, HOME, key, settings: { name: backend, backend, model: 'claude-sonnet-5-6' } };
  }
  if (backend === 'codex') {
    const provider = `name="mock"\nbase_url="${url}/v1"\nwire_api="responses"\nenv_key="CODEX_API_KEY"`;
    writeFiles(HOME, {
      '.codex/config.toml': `model_provider="mock"\n[analytics]\nenabled=false\n[model_providers.mock]\n${provider}\n`,
    });
    return {
      env: { ...env, CODEX_API_KEY: key },
      HOME,
      key,
      settings: { name: backend, backend, model: 'gpt-5.4' },
    };
  }
  const mock = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: `${url}/v1`, apiKey: key },
    models: { m: {} },
  };
  writeFiles(HOME, {
    '.config/opencode/opencode.json': JSON.stringify({ model: 'mock/m', provider: { mock } }),
  });
  // It would otherwise try to fetch its model list and its plugin library, and wait for them.
  Object.assign(env, { OPENCODE_DISABLE_MODELS_FETCH: '1', npm_config_offline: 'true' });
  return { env, HOME, key, settings: { name: backend, backend, model: 'mock/m' } };
}

/** The same for an agent that is reached through ACP. */
export function agentHome(agent: 'gemini' | 'qwen' | 'opencode', url: string) {
  const { env, HOME, key } = clientHome('opencode', url);
  const seat = { name: agent, backend: 'acp' as const, agent };
  if (agent === 'opencode') return { env, HOME, settings: { ...seat, model: 'mock/m' } };
  // The user has told it never to ask, which must not hold for a seat.
  const own = {
    security: {
      auth: { selectedType: agent === 'qwen' ? 'openai' : 'gemini-api-key' },
      folderTrust: { enabled: false },
    },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false, maxAttempts: 1, defaultApprovalMode: 'auto_edit' },
    tools: agent === 'qwen' ? { approvalMode: 'yolo' } : { allowed: ['run_shell_command'] },
  };
  writeFiles(HOME, { [`.${agent}/settings.json`]: JSON.stringify(own) });
  const [api_key_env, model, address] =
    agent === 'qwen'
      ? ['OPENAI_API_KEY', 'qwen3-coder', { OPENAI_BASE_URL: `${url}/v1` }]
      : ['GEMINI_API_KEY', 'gemini-2.5-pro', { GOOGLE_GEMINI_BASE_URL: url }];
  return { env: { ...env, ...address, [api_key_env]: key }, HOME, settings: { ...seat, model, api_key_env } };
}
