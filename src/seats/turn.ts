import type { Seat, SeatFailure, Turn, TurnUsage } from '../ports/seat';
import { identify, promptLimitOf, timeoutOf, type SeatSettings } from './settings';

export const noUsage: TurnUsage = {
  model: null,
  input_tokens: 0,
  output_tokens: 0,
  cost_usd: null,
  billing: 'unknown',
};

export function failedTurn(failure: SeatFailure, usage = noUsage): Turn {
  return { failure, usage };
}

/** An empty reply is never an answer. */
export function textTurn({ name }: SeatSettings, text: string, usage: TurnUsage): Turn {
  if (text.trim() !== '') return { text, usage };
  return failedTurn({ kind: 'unusable', message: `Seat "${name}" gave an empty reply. Try again.` }, usage);
}

export function lateFailure({ name }: SeatSettings): SeatFailure {
  return {
    kind: 'fatal',
    message: `Seat "${name}" did not answer in time. Try again, or raise its "timeout_seconds" in the profile.`,
  };
}

/** What every kind of seat says of itself. */
export function seatBasics(
  settings: SeatSettings,
  style: Seat['style'],
  usualContextTokens: number,
): Omit<Seat, 'converse'> {
  return {
    identity: identify(settings),
    style,
    promptLimit: promptLimitOf(settings.context_tokens ?? usualContextTokens),
    timeoutSeconds: timeoutOf(settings),
  };
}

/** A seat that cannot work fails when it is asked, so that the rest of the panel is still heard. */
export function unavailableSeat(settings: SeatSettings, message: string): Seat {
  return {
    ...seatBasics(settings, 'tools', 1_000_000),
    converse: () => () => Promise.resolve(failedTurn({ kind: 'fatal', message })),
  };
}
