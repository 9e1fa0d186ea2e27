import { decide } from '../core/decide';
import { digest } from '../core/digest';
import type { RunEvent } from '../core/run/events';
import { fold, foldEntry } from '../core/run/fold';
import type { RunState } from '../core/run/state';
import type { Step } from '../core/run/step';
import type { Ports } from '../ports';
import type { EntryContext, Journal } from '../ports/journal';
import { describeStep } from './describe-step';
import { perform } from './perform';

/** A journal with its fold kept current. */
export interface Recorder {
  readonly state: RunState;
  record(event: RunEvent, context?: Partial<EntryContext>): Promise<void>;
}

export function recorderOf(journal: Journal, onState?: (state: RunState) => void): Recorder {
  let state = fold(journal.entries);
  return {
    get state() {
      return state;
    },
    async record(event, context) {
      const cycle = state.rounds.at(-1)?.cycle ?? 0;
      const outside = { phase: null, attempt: 1, input_digest: null, idempotency_key: null };
      const entry = await journal.append(event, { cycle, ...outside, ...context });
      state = foldEntry(state, entry);
      onState?.(state);
    },
  };
}

/**
 * Fold, decide, perform, append, until the run waits, finishes or is stopped. The ports are opened only when there
 * is a step to perform, so a run can be brought to rest without a workspace or a profile.
 */
export async function drive(
  openPorts: () => Promise<Ports>,
  recorder: Recorder,
  signal: AbortSignal,
): Promise<void> {
  try {
    await recorder.record(await work(openPorts, recorder, signal));
  } catch (error) {
    // If the journal itself has failed, the first error is the one to report.
    await recorder.record({ type: 'run_stopped' }).catch(() => undefined);
    if (!signal.aborted) throw error;
  }
}

async function work(
  openPorts: () => Promise<Ports>,
  recorder: Recorder,
  signal: AbortSignal,
): Promise<RunEvent> {
  let opened: Ports | undefined;
  let previous = '';
  for (;;) {
    const decision = decide(recorder.state);
    if (decision.type === 'wait') return { type: 'run_waiting', on: decision.on };
    if (decision.type === 'finish')
      return { type: 'run_finished', status: decision.status, reasons: decision.reasons };
    signal.throwIfAborted();
    const ports = (opened ??= await openPorts());

    const batch = digest(decision.steps);
    if (batch === previous)
      throw new Error(`The step "${decision.steps[0]?.type ?? ''}" recorded no result.`);
    previous = batch;

    const started = ports.now();
    const { contract, spent_ms } = recorder.state;
    const deadline = started + contract.limits.wall_seconds * 1000 - spent_ms;
    // One step's error must not discard what its siblings have been paid for.
    const results = await Promise.allSettled(
      decision.steps.map((step) => performStep(step, ports, recorder, deadline)),
    );
    await recorder.record({ type: 'time_spent', ms: ports.now() - started });
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }
}

export async function performStep(
  step: Step,
  ports: Ports,
  recorder: Recorder,
  deadline: number,
): Promise<void> {
  const { phase, label, seat } = describeStep(step, recorder.state);
  const input_digest = digest(step);
  const key = `${step.type}:${input_digest.slice(0, 16)}`;
  const attempt = recorder.state.steps.filter((earlier) => earlier.key === key).length + 1;
  const record = (event: RunEvent): Promise<void> =>
    recorder.record(
      event.type === 'seat_called' || event.type === 'step_waiting' ? { ...event, step: key } : event,
      {
        phase,
        attempt,
        input_digest,
        idempotency_key: key,
      },
    );

  await record({ type: 'step_started', key, phase, label, seat });
  await perform(step, {
    ...ports,
    get state() {
      return recorder.state;
    },
    deadline,
    paidFor: [...(recorder.state.open_calls[key] ?? [])],
    record,
  });
  await record({ type: 'step_finished', key });
}
