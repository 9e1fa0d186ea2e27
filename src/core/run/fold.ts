import { isAnswer, type Entry, type RunEvent } from './events';
import { changeByAnswer } from './fold-answers';
import { changeByEvidence } from './fold-evidence';
import { initialState } from './initial-state';
import { forgetOutages } from './outages';
import type { RunState } from './state';

/** The only way to a run's state. */
export function fold(entries: readonly Entry[]): RunState {
  const [first, ...rest] = entries;
  if (first?.event.type !== 'run_started') throw new Error('A journal begins with run_started.');
  return rest.reduce(foldEntry, initialState(first.event, first.at));
}

export function foldEntry(state: RunState, { at, event }: Entry): RunState {
  return { ...state, ...changeBy(event, state, at), updated_at: at };
}

function changeBy(event: RunEvent, state: RunState, at: string): Partial<RunState> {
  switch (event.type) {
    case 'run_started':
      throw new Error('A run starts once.');

    case 'step_started': {
      const { key, phase, label, seat } = event;
      const cycle = (state.rounds.at(-1)?.cycle ?? 0) + (phase === 'write' ? 1 : 0);
      const record = {
        key,
        phase,
        label,
        seat,
        cycle,
        started_at: at,
        finished_at: null,
        interrupted: false,
      };
      return { steps: [...endSteps(state, key, true, at), record], rest: null };
    }
    case 'step_waiting':
      return {
        steps: state.steps.map((step) =>
          step.key === event.step && step.finished_at === null ? { ...step, waiting: event.why } : step,
        ),
      };
    case 'step_finished':
      return {
        steps: endSteps(state, event.key, false, at),
        open_calls: Object.fromEntries(Object.entries(state.open_calls).filter(([key]) => key !== event.key)),
      };
    case 'time_spent':
      return { spent_ms: state.spent_ms + event.ms };
    case 'run_waiting':
      return {
        steps: endSteps(state, null, true, at),
        rest: { type: 'waiting', on: event.on },
        just_checked: [],
      };
    case 'run_stopped':
      return { steps: endSteps(state, null, true, at), rest: { type: 'stopped' } };
    case 'run_resumed':
      return forgetOutages(state);
    case 'run_finished':
      return {
        steps: endSteps(state, null, true, at),
        rest: { type: 'finished', status: event.status, reasons: event.reasons, at },
        // A look at the workspace serves one verdict. The next one needs its own.
        observed: {},
        just_checked: [],
      };
    default:
      return isAnswer(event) ? changeByAnswer(event, state) : changeByEvidence(event, state);
  }
}

/** Ends the open step with this key, or all of them. */
function endSteps(
  { steps }: RunState,
  key: string | null,
  interrupted: boolean,
  at: string,
): RunState['steps'] {
  return steps.map((step) =>
    step.finished_at === null && (key === null || step.key === key)
      ? { ...step, finished_at: at, interrupted }
      : step,
  );
}
