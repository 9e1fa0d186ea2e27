// `panda hook HOST EVENT`, which only the installed plugins call. It loads a library only when there is work to do.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { messageOf } from '../core/errors';
import type { HookCall, Ruling } from '../runtime/agent/hook-call';
import { answerAtOnce } from '../runtime/agent/idle-hook';
import { defaultQuickFrom, hookSeconds } from '../runtime/plugin/agent-hosts';
import { plain } from '../views/plain-text';

type Input = Partial<Record<string, unknown>>;

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

/** It exits 0 whatever happens, since a host takes other codes as a block or a fault. */
export async function runAgentHook([host = '', event = '', ...flags]: string[]): Promise<void> {
  if (process.env.PANDA_SEAT) return;
  const ruling = await rule(host, event, flags).catch((error: unknown): Ruling => {
    const subject = event === 'plan' ? 'review this plan' : 'check this work';
    return ['stop', 'plan'].includes(event)
      ? { notice: `Panda could not ${subject}. ${messageOf(error)}` }
      : null;
  });
  if (ruling) answer(host, event, ruling);
}

async function rule(host: string, event: string, flags: string[]): Promise<Ruling> {
  // On Windows, Cursor's input can start with more than one byte order mark.
  const input = JSON.parse((await text(process.stdin)).trim()) as Input;
  // Cursor also calls its hook when the user has stopped the agent.
  if (input.source === 'compact' || (input.status ?? 'completed') !== 'completed') return null;
  const call = callOf(host, input, flags);
  const atOnce = event === 'prompt' || event === 'stop' ? await answerAtOnce(call, event) : undefined;
  if (atOnce !== undefined) return atOnce;

  switch (event) {
    case 'session':
    case 'prompt':
      return (await import('../runtime/agent/begin-turn')).beginTurn(call, event === 'prompt');
    case 'stop':
      return (await import('../runtime/agent/stop-hook')).ruleOnFinish(call, await inTime(hookSeconds.stop));
    case 'plan': {
      const plan = textOf((input.tool_input as Input | undefined)?.plan) ?? '';
      const { ruleOnPlan } = await import('../runtime/agent/hook-review');
      return ruleOnPlan(call, plan, await inTime(hookSeconds.plan));
    }
    case 'follow': {
      const { followUp } = await import('../runtime/agent/stop-hook');
      const letGo = (): void => (process.connected ? process.disconnect() : undefined);
      await followUp(call, textOf(input.run) ?? '', await inTime(hookSeconds.wake), letGo).finally(letGo);
      return null;
    }
    default:
      return null;
  }
}

async function inTime(seconds: number): Promise<AbortSignal> {
  const { openTerminal } = await import('./terminal');
  return AbortSignal.any([openTerminal().interrupt(), AbortSignal.timeout((seconds - 30) * 1000)]);
}

function callOf(name: string, input: Input, flags: string[]): HookCall {
  const { env } = process;
  const options = { review: { type: 'boolean' }, 'quick-from': { type: 'string' } } as const;
  const { values } = parseArgs({ args: flags, options });
  const session = textOf(input.conversation_id) ?? textOf(input.session_id) ?? '';
  // Claude Code's cwd follows the agent's shell, even out of the project. Cursor writes `C:` as `/c:`.
  const root =
    name === 'claude'
      ? env.CLAUDE_PROJECT_DIR
      : textOf([input.workspace_roots].flat()[0])?.replace(/^\/(?=[a-z]:)/i, '');
  const project = root ?? textOf(input.cwd) ?? process.cwd();
  return {
    host: { name: 'hook', env },
    session,
    project,
    cwd: textOf(input.cwd) ?? project,
    review: values.review ?? false,
    quickFrom: Number(values['quick-from'] ?? defaultQuickFrom),
    async inBackground(cwd, run) {
      // The host waits for whatever holds the hook's output open, so the child gets none of it.
      const child = spawn(process.execPath, [process.argv[1] ?? '', 'hook', 'self', 'follow'], {
        detached: true,
        windowsHide: true,
        stdio: ['pipe', 'ignore', 'ignore', 'ipc'],
      });
      child.stdin?.on('error', () => undefined).end(JSON.stringify({ session_id: session, cwd, run }));
      await once(child, 'disconnect');
      child.unref();
    },
  };
}

function answer(host: string, event: string, { block, notice }: NonNullable<Ruling>): void {
  const print = (value: object): void => void process.stdout.write(`${JSON.stringify(value)}\n`);
  const systemMessage = notice && plain(notice);
  if (host === 'cursor') {
    if (systemMessage) process.stderr.write(`${systemMessage}\n`);
    if (block) print(event === 'stop' ? { followup_message: block } : { additional_context: block });
  } else if (block === undefined) print({ systemMessage });
  else if (event === 'stop') print({ decision: 'block', reason: block, systemMessage });
  else {
    const hookSpecificOutput =
      event === 'plan'
        ? { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: block }
        : {
            hookEventName: event === 'prompt' ? 'UserPromptSubmit' : 'SessionStart',
            additionalContext: block,
          };
    print({ hookSpecificOutput, systemMessage });
  }
}
