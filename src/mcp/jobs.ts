import type { Panda } from '../runtime/api';
import type { RunView } from '../views/run-view';

interface Job {
  done: Promise<RunView>;
  stopping: AbortController;
  steps: string[];
}

interface Waiting {
  /** Milliseconds since the epoch. */
  until: number;
  signal: AbortSignal;
  onProgress: (message: string) => void;
}

/** The runs that this server is working on. They outlive the calls that started them. */
export interface Jobs {
  /** Does nothing if the run is already being worked on here. */
  start(id: string): void;
  /** Whether this or any other process is working on the run. Waits for one that is stopping here. */
  isWorking(id: string): Promise<boolean>;
  /** The run once it rests, or as it stands when the time is up. Also follows a run that another process drives. */
  wait(id: string, waiting: Waiting): Promise<RunView>;
  stop(id: string): Promise<void>;
  stopAll(): Promise<void>;
}

const tickMs = 250;
const heartbeatMs = 10_000;

export function openJobs(panda: Panda): Jobs {
  const jobs = new Map<string, Job>();
  // An error that no call was waiting for is kept for the next one that asks.
  const failed = new Map<string, Promise<RunView>>();

  const stop = async (id: string): Promise<void> => {
    const job = jobs.get(id);
    job?.stopping.abort();
    await job?.done.catch(() => undefined);
  };

  return {
    start(id) {
      if (jobs.has(id)) return;
      failed.delete(id);
      const stopping = new AbortController();
      const done = panda.advance(id, { signal: stopping.signal, onSteps: (steps) => (job.steps = steps) });
      const job: Job = { done, stopping, steps: [] };
      jobs.set(id, job);
      done.then(
        () => jobs.delete(id),
        () => jobs.delete(id) && failed.set(id, done),
      );
    },
    async isWorking(id) {
      if (jobs.get(id)?.stopping.signal.aborted) await stop(id);
      return jobs.has(id) || (await panda.inspect(id).catch(() => null))?.status === 'running';
    },
    async wait(id, { until, signal, onProgress }) {
      let told = { message: '', at: 0 };
      for (;;) {
        const failure = failed.get(id);
        if (failure && failed.delete(id)) return failure;
        const job = jobs.get(id);
        const over = signal.aborted || Date.now() >= until;
        const view = job && !over ? null : await panda.inspect(id, { fresh: !job, starting: Boolean(job) });
        if (view && (over || view.status !== 'running')) return view;

        const message = view?.headline ?? job?.steps.join(' · ') ?? '';
        if (message && (message !== told.message || Date.now() - told.at > heartbeatMs)) {
          told = { message, at: Date.now() };
          onProgress(message);
        }
        const tick = new Promise((resolve) => setTimeout(resolve, job ? tickMs : 4 * tickMs));
        await Promise.race([tick, job?.done.catch(() => undefined) ?? tick]);
      }
    },
    stop,
    async stopAll() {
      await Promise.all([...jobs.keys()].map(stop));
    },
  };
}
