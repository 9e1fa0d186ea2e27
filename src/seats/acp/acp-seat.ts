import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { PassThrough, Readable, Writable } from 'node:stream';
import { ndJsonStream, RequestError } from '@agentclientprotocol/sdk';
import { messageOf } from '../../core/errors';
import { clipped, listed } from '../../core/wording';
import type { Seat, SeatFailure, SeatRequest, Turn } from '../../ports/seat';
import { widenPath } from '../../system/executables';
import { runProcess, type ProcessRequest, type ProcessResult } from '../../system/process';
import { readErrorBody } from '../api/error-body';
import { noTokens, usageOf } from '../cost';
import { readKey, seatEnvironment, type KeySources } from '../environment';
import { inEmptyFolder, locateProgram, processFailure, type ProgramSources } from '../program';
import { refusalFailure } from '../refusal';
import { promptWithSchema } from '../schema';
import type { SeatSettings } from '../settings';
import { failedTurn, seatBasics, textTurn, unavailableSeat } from '../turn';
import { agentPresets } from './agents';
import { filesOf, pathInCopy, writingKinds } from './permission';
import { holdSession, UnfitAgent, type Errand, type Transcript } from './session';

const signIn =
  'Sign in with the agent itself, or name the variable that holds its key in the seat\'s "api_key_env".';

/** Any agent that speaks the Agent Client Protocol, started once for each request. */
export async function acpSeat(settings: SeatSettings, sources: KeySources & ProgramSources): Promise<Seat> {
  const preset = settings.agent && agentPresets[settings.agent];
  const program = await locateProgram(
    { ...settings, command: settings.command ?? [preset?.program ?? ''] },
    sources,
  );
  if ('missing' in program) return unavailableSeat(settings, program.missing);
  const { model, effort, api_key_env: variable } = settings;
  const env = widenPath({ ...seatEnvironment(sources), ...preset?.env });
  const key = variable && (await readKey(settings, variable, sources));
  if (variable && key) env[variable] = key;
  const byFlag = preset?.modelFlag && model ? [preset.modelFlag, model] : [];
  const start = [...program.command, ...(preset?.args ?? []), ...byFlag];

  async function work(request: SeatRequest, spare: string, signal: AbortSignal): Promise<Turn> {
    const { access, deadline } = request;
    const copy = access === 'none' ? null : request.folder;
    // An agent runs the hooks, plugins and servers that its working folder names, so it starts one level above.
    const cwd = copy === null ? path.join(spare, 'empty') : path.dirname(copy);
    await mkdir(cwd, { recursive: true });
    const command = [...start];
    if (preset?.policy) {
      const file = path.join(spare, preset.policy.file);
      await writeFile(file, preset.policy.text);
      command.push(preset.policy.flag, file);
    }
    const place = `\n\nThe project is in ${copy ?? ''}. Give tools absolute paths under it, and give paths in your reply from there. You cannot run commands.`;
    const errand: Errand = {
      ...{ access, cwd, folder: copy ?? cwd, effort },
      model: byFlag.length > 0 ? undefined : model,
      prompt: promptWithSchema(request) + (copy === null ? '' : place),
    };
    const outcome = await converse({ command, cwd, env: { ...env, PWD: cwd }, deadline, signal }, errand);
    return 'error' in outcome ? failedTurn(failureOf(settings, outcome)) : turnOf(settings, outcome, errand);
  }

  return {
    ...seatBasics(settings, 'agent', 128_000),
    converse: (request) => (_input, signal) => inEmptyFolder((spare) => work(request, spare, signal)),
  };
}

interface Breakdown {
  error: unknown;
  /** Null if the agent was still running. */
  ended: ProcessResult | null;
}

async function converse(launch: ProcessRequest, errand: Errand): Promise<Transcript | Breakdown> {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const done = new AbortController();
  const running = runProcess({
    ...launch,
    input,
    signal: AbortSignal.any([launch.signal, done.signal]),
    // Agents mix warnings in with their messages.
    onLine(line) {
      if (line.startsWith('{')) output.write(`${line}\n`);
    },
  })
    .catch(() => null)
    .finally(() => output.end());
  const stream = ndJsonStream(Writable.toWeb(input), Readable.toWeb(output) as ReadableStream<Uint8Array>);
  const outcome = await holdSession(stream, errand).catch((error: unknown) => ({ error }));
  done.abort();
  const ended = await running;
  launch.signal.throwIfAborted();
  return 'error' in outcome ? { ...outcome, ended } : outcome;
}

function failureOf(settings: SeatSettings, { error, ended }: Breakdown): SeatFailure {
  const { name } = settings;
  if (error instanceof UnfitAgent) return { kind: 'fatal', message: `Seat "${name}" ${error.message}` };
  if (error instanceof RequestError) {
    const data = typeof error.data === 'object' ? Object.values(error.data ?? {}) : error.data;
    const { messages } = readErrorBody([data, error.message]);
    const said = [...new Set(messages)].join(' ');
    if (error.code === RequestError.authRequired().code) {
      return { kind: 'fatal', message: `Seat "${name}" is not signed in (${clipped(said, 400)}). ${signIn}` };
    }
    // Agents pass a provider's status on as their own code, or in front of its words.
    const statuses = [error.code, Number.parseInt(said)];
    const status = statuses.find((code) => code >= 400 && code < 600) ?? null;
    return { ...refusalFailure(name, { status, said }, signIn), retries: undefined };
  }
  const message = `Seat "${name}" ended without an answer (${messageOf(error)}). Check that its "command" starts an agent that speaks ACP.`;
  return (ended && processFailure(settings, ended)) ?? { kind: 'fatal', message };
}

function turnOf(settings: SeatSettings, transcript: Transcript, errand: Errand): Turn {
  const { stopReason, text, model, costUsd } = transcript;
  const { name } = settings;
  const completed = transcript.calls.filter(({ status }) => status === 'completed');
  const forbidden = ['execute', 'fetch', ...(errand.access === 'write' ? [] : writingKinds)];
  const unasked = completed.filter(({ kind, asked }) => !asked && forbidden.includes(kind ?? ''));
  const titles = listed(unasked.map(({ title, kind }) => clipped(title ?? kind ?? '', 80)));
  const read = completed.filter(({ kind }) => kind === 'read').flatMap(filesOf);
  const usage = {
    ...usageOf(settings, model, noTokens, costUsd ? { cost_usd: costUsd, billing: 'estimated' } : null),
    read_paths: [...new Set(read.flatMap((file) => pathInCopy(file, errand) ?? []))].filter(Boolean),
    ...(unasked.length > 0 && {
      notes: [`${name} acted without asking, which Panda cannot prevent: ${titles}.`],
    }),
  };
  if (stopReason === 'end_turn') return textTurn(settings, text, usage);
  const failure: SeatFailure =
    stopReason === 'refusal'
      ? { kind: 'fatal', message: `Seat "${name}" refused to answer. Use another model for this change.` }
      : {
          kind: 'unusable',
          message: `Seat "${name}" stopped before the end of its reply (${stopReason}). Try again.`,
        };
  return failedTurn(failure, usage);
}
