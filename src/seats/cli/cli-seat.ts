import path from 'node:path';
import type { Seat, SeatFailure, Turn } from '../../ports/seat';
import { widenPath } from '../../system/executables';
import { runProcess, type ProcessResult } from '../../system/process';
import { usageOf } from '../cost';
import type { KeySources } from '../environment';
import { inEmptyFolder, locateProgram, processFailure, type ProgramSources } from '../program';
import { refusalFailure } from '../refusal';
import type { SeatSettings } from '../settings';
import { failedTurn, seatBasics, textTurn, unavailableSeat } from '../turn';
import { claudeClient } from './claude';
import type { Client, Invocation, Job, Login, Transcript } from './client';
import { codexClient } from './codex';
import { opencodeClient } from './opencode';

const clientMakers = { claude: claudeClient, codex: codexClient, opencode: opencodeClient };
type CliBackend = keyof typeof clientMakers;

/** Real runs, set-up and the doctor all start a client through this, so what works in one works in all. */
interface Launcher {
  client: Client;
  /** Runs the client's status command, away from any repository. */
  status(signal: AbortSignal): Promise<ProcessResult | null>;
  login(signal: AbortSignal): Promise<Login>;
  run(
    call: Invocation,
    deadline: number,
    signal: AbortSignal,
    onLine?: (line: string) => void,
  ): Promise<ProcessResult>;
}

const statusMs = 60_000;

/** A string says why the client cannot be started. */
export async function launcherFor(
  settings: SeatSettings,
  backend: CliBackend,
  sources: KeySources & ProgramSources,
): Promise<Launcher | string> {
  const program = await locateProgram(settings, sources);
  if ('missing' in program) return program.missing;
  const client = await clientMakers[backend](settings, sources);
  if (typeof client === 'string') return client;

  const run: Launcher['run'] = ({ args, cwd, input, env }, deadline, signal, onLine) =>
    runProcess({
      command: [...program.command, ...args],
      // OpenCode believes PWD rather than its real working folder.
      env: widenPath({ ...client.env, ...env, PWD: cwd }),
      cwd,
      input,
      deadline,
      signal,
      onLine,
    });
  const query = client.status;
  const status: Launcher['status'] = async (signal) =>
    query && inEmptyFolder((cwd) => run({ ...query, cwd, input: '' }, Date.now() + statusMs, signal));
  const login: Launcher['login'] = async (signal) => {
    const result = await status(signal);
    return query && result ? query.read(result) : 'api_key';
  };
  return { client, run, status, login };
}

export function signedOut({ label, signIn }: Client): string {
  return `${label} is not signed in. ${signIn}`;
}

/** A coding CLI, confined to its copy and with the repository's hooks, plugins and servers off. */
export async function cliSeat(
  settings: SeatSettings,
  backend: CliBackend,
  sources: KeySources & ProgramSources,
): Promise<Seat> {
  const launcher = await launcherFor(settings, backend, sources);
  if (typeof launcher === 'string') return unavailableSeat(settings, launcher);
  return {
    ...seatBasics(settings, 'agent', 160_000),
    converse: (request) => (_input, signal) =>
      inEmptyFolder((spare) =>
        work(settings, launcher, { ...request, folder: request.folder ?? spare, spare }, signal),
      ),
  };
}

async function work(
  settings: SeatSettings,
  launcher: Launcher,
  job: Job,
  signal: AbortSignal,
): Promise<Turn> {
  const { client } = launcher;
  const login = client.needsStatus ? await launcher.login(signal) : 'unknown';
  if (login === 'signed_out') {
    return failedTurn({ kind: 'fatal', message: `Seat "${settings.name}": ${signedOut(client)}` });
  }

  const events: unknown[] = [];
  const result = await launcher.run(await client.invoke(job), job.deadline, signal, (line) => {
    try {
      events.push(JSON.parse(line));
    } catch {
      // Clients mix warnings in with their events.
    }
  });
  const { ending, model, tokens, cost, readPaths } = client.read(events);
  const usage = {
    ...usageOf(settings, model, tokens, login === 'subscription' ? { cost_usd: null, billing: login } : cost),
    read_paths: insideFolder(readPaths, job.folder),
  };
  const failure = endingFailure(settings, client, ending) ?? processFailure(settings, result);
  if (failure) return failedTurn(failure, usage);
  return textTurn(settings, ending && 'text' in ending ? ending.text : '', usage);
}

function endingFailure(
  { name }: SeatSettings,
  client: Client,
  ending: Transcript['ending'],
): SeatFailure | null {
  if (ending === null || 'text' in ending) return null;
  // A client has retried by itself, and another try starts its work anew, so it gets only the usual one.
  if ('refusal' in ending)
    return { ...refusalFailure(name, ending.refusal, client.signIn), retries: undefined };
  return { kind: 'unusable', message: `Seat "${name}" ${ending.unusable}. Try again.` };
}

function insideFolder(files: string[], folder: string): string[] {
  const relative = files.map((file) =>
    path.relative(folder, path.resolve(folder, file)).split(path.sep).join('/'),
  );
  return [...new Set(relative)].filter(
    (file) => file !== '' && !file.startsWith('../') && !path.isAbsolute(file),
  );
}
