import { text } from 'node:stream/consumers';
import { Argument } from 'commander';
import { z } from 'zod';
import { messageOf } from '../../core/errors';
import type { Ruling } from '../../runtime/agent/stop-hook';
import { agentHosts, hookSeconds, type AgentHost } from '../../runtime/plugin/agent-hosts';
import type { Register } from '../command';
import { plain } from '../render/style';
import type { Terminal } from '../terminal';

const hookInputSchema = z.object({
  session_id: z.string().optional(),
  conversation_id: z.string().optional(),
  cwd: z.string().optional(),
  workspace_roots: z.array(z.string()).optional(),
  source: z.string().optional(),
  /** Cursor also calls its hook when the user has stopped the agent. */
  status: z.string().optional(),
});

const hookEvents = ['session', 'prompt', 'stop'] as const;
type HookEvent = (typeof hookEvents)[number];

/** Only the installed plugins call this. It always exits 0, since a host takes other codes as a block or a fault. */
export const registerHook: Register = (program, { terminal }) => {
  program
    .command('hook', { hidden: true })
    .addArgument(new Argument('<host>').choices(agentHosts))
    .addArgument(new Argument('<event>').choices(hookEvents))
    .action(async (host: AgentHost, event: HookEvent) => {
      if (terminal.env.PANDA_SEAT) return;
      const ruling = await runHook(host, event, terminal).catch((error: unknown): Ruling =>
        event === 'stop' ? { notice: `Panda could not check this work. ${messageOf(error)}` } : null,
      );
      if (ruling === null) return;
      if ('block' in ruling) {
        const reason = ruling.block;
        const notice = ruling.notice === undefined ? {} : { systemMessage: plain(ruling.notice) };
        terminal.json(
          host === 'cursor' ? { followup_message: reason } : { decision: 'block', reason, ...notice },
        );
      } else if (host === 'cursor') terminal.say(plain(ruling.notice));
      else terminal.json({ systemMessage: plain(ruling.notice) });
    });
};

async function runHook(name: AgentHost, event: HookEvent, terminal: Terminal): Promise<Ruling> {
  const { env } = terminal;
  // On Windows, Cursor's input can start with more than one byte order mark.
  const input = hookInputSchema.parse(JSON.parse((await text(process.stdin)).trim()));
  const session = input.conversation_id ?? input.session_id ?? '';
  // Claude Code's cwd follows the agent's shell, even out of the project. Cursor writes `C:` as `/c:`.
  const root =
    name === 'claude' ? env.CLAUDE_PROJECT_DIR : input.workspace_roots?.[0]?.replace(/^\/(?=[a-z]:)/i, '');
  const project = root ?? input.cwd ?? process.cwd();
  const where = { project, cwd: input.cwd ?? project };
  if (input.source === 'compact' || (input.status ?? 'completed') !== 'completed') return null;

  const { pinBase, ruleOnFinish } = await import('../../runtime/agent/stop-hook');
  const host = { name: 'hook', env };
  if (event !== 'stop') return pinBase(where, host, session, event === 'prompt').then(() => null);
  const inTime = AbortSignal.timeout((hookSeconds.stop - 30) * 1000);
  return ruleOnFinish(where, host, session, AbortSignal.any([terminal.interrupt(), inTime]));
}
