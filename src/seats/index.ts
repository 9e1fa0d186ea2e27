import type { EditorModels } from '../ports/editor-models';
import type { Cache } from '../ports/journal';
import type { Seat } from '../ports/seat';
import type { ApiSources } from './api/api-seat';
import { commandSeat } from './command';
import type { ProgramSources } from './program';
import { identify, tierEfforts, timeoutOf, type SeatSettings, type Tier } from './settings';
import { unavailableSeat } from './turn';

export { standInSeat } from './stand-in';

export interface SeatOptions extends ApiSources, ProgramSources {
  editorModels?: EditorModels;
  /** Overrides the seat's own effort. */
  tier?: Tier;
  /** Remembers what a server has refused. */
  cache: Cache;
}

/** Asks only a local server, for its context size. A seat that lacks its key or its program is still made, and its turns fail with the remedy. */
export async function createSeat(settings: SeatSettings, options: SeatOptions): Promise<Seat> {
  const tuned = options.tier ? { ...settings, effort: tierEfforts[options.tier] } : settings;
  return Object.assign(await backendSeat(tuned, options), { identity: identify(settings) });
}

async function backendSeat(settings: SeatSettings, options: SeatOptions): Promise<Seat> {
  switch (settings.backend) {
    case 'openai':
    case 'anthropic':
      return (await import('./api/api-seat')).apiSeat(settings, options);
    case 'command':
      return commandSeat(settings, options);
    case 'acp':
      return (await import('./acp/acp-seat')).acpSeat(settings, options);
    case 'vscode-lm':
      return (
        options.editorModels?.seat(identify(settings), timeoutOf(settings)) ??
        unavailableSeat(
          settings,
          `Seat "${settings.name}" is one of VS Code's models, which only the editor can reach. Run this from ` +
            'VS Code, or choose other seats with "panda setup".',
        )
      );
    case 'claude':
    case 'codex':
    case 'opencode':
      return (await import('./cli/cli-seat')).cliSeat(settings, settings.backend, options);
  }
}
