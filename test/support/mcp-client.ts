import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';

interface Options {
  args?: string[];
  env?: Record<string, string>;
  /** The person at the client's dialog. Without one, the client has no dialogs. */
  person?: (message: string) => boolean | Record<string, boolean>;
  /** The protocol revision in which a server returns its questions instead of sending them. */
  modern?: boolean;
}

/** The official client, connected over stdio to the built CLI in a scenario's repository. */
export async function connect(project: { root: string; env: object }, options: Options = {}) {
  const { args = [], env, person, modern } = options;
  const client = new Client(
    { name: 'test', version: '1' },
    {
      capabilities: person ? { elicitation: { form: {} } } : {},
      ...(modern && { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    },
  );
  const asked: string[] = [];
  if (person) {
    client.setRequestHandler('elicitation/create', ({ params }) => {
      asked.push(params.message);
      const answer = person(params.message);
      return {
        action: 'accept',
        content: typeof answer === 'boolean' ? { agreed: answer } : { agreed: false, ...answer },
      };
    });
  }
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [process.env.PANDA_TEST_CLI, 'mcp', '--wait', '100', ...args],
    cwd: project.root,
    env: { ...process.env, ...project.env, ...env },
  });
  await client.connect(transport);
  onTestFinished(() => client.close());

  /** The result, with the reasons' `codes`. */
  const call = async (name: string, input: object = {}, more: object = {}) => {
    const result = await client.callTool({ name, arguments: { ...input } }, { timeout: 110_000, ...more });
    const answer: any = result.structuredContent ?? { message: result.content[0].text };
    return {
      ...answer,
      isError: result.isError ?? false,
      codes: (answer.reasons ?? []).map(({ code }) => code),
    };
  };
  return { client, call, asked };
}
