import type { Seat, SeatRequest, Turn } from '../ports/seat';
import { widenPath } from '../system/executables';
import { runProcess } from '../system/process';
import { readKey, seatEnvironment, type KeySources } from './environment';
import { inEmptyFolder, locateProgram, processFailure, type ProgramSources } from './program';
import type { SeatSettings } from './settings';
import { failedTurn, noUsage, seatBasics, textTurn, unavailableSeat } from './turn';

/** Half of what `runProcess` keeps, so a reply within it has lost nothing. */
const replyLimit = 8 * 2 ** 20;

/** Any program: one JSON request on its stdin, and the reply on its stdout. */
export async function commandSeat(
  settings: SeatSettings,
  sources: KeySources & ProgramSources,
): Promise<Seat> {
  const program = await locateProgram(settings, sources);
  if ('missing' in program) return unavailableSeat(settings, program.missing);
  const { command } = program;
  const env = widenPath(seatEnvironment(sources));
  const key = await readKey(settings, settings.api_key_env, sources);
  if (settings.api_key_env && key) env[settings.api_key_env] = key;

  async function run(request: SeatRequest, cwd: string, signal: AbortSignal): Promise<Turn> {
    const { role, prompt, schema, evidence, deadline } = request;
    const { model, effort } = settings;
    const input = `${JSON.stringify({ role, prompt, schema, evidence, model, effort })}\n`;
    const result = await runProcess({ command, cwd, env, input, deadline, signal });
    const failure = processFailure(settings, result);
    if (failure) return failedTurn(failure);
    if (result.stdout.length > replyLimit) {
      const message = `Seat "${settings.name}" printed too much to be a reply. Make it print only the JSON.`;
      return failedTurn({ kind: 'unusable', message });
    }
    return textTurn(settings, result.stdout, noUsage);
  }

  return {
    ...seatBasics(settings, 'folder', 500_000),
    converse: (request) => (_input, signal) =>
      request.folder === null
        ? inEmptyFolder((folder) => run(request, folder, signal))
        : run(request, request.folder, signal),
  };
}
