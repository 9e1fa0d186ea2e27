import type { Entry, Phase, RunEvent } from '../core/run/events';
import type { Redacted } from '../core/secrets';

/** Stored on each line beside the format version, the sequence number and the parent's hash. */
export interface EntryContext {
  cycle: number;
  phase: Phase | null;
  /** How many times the step has been started. */
  attempt: number;
  input_digest: string | null;
  idempotency_key: string | null;
}

/** A run's log, held by its one writer. */
export interface Journal {
  readonly entries: readonly Entry[];
  /** On disk when it resolves. Concurrent appends are written in the order of the calls. */
  append(event: RunEvent, context: EntryContext): Promise<Entry>;
  /** On disk when it resolves. Returns the content's SHA-256. */
  putBlob(content: Redacted | Uint8Array): Promise<string>;
  getBlob(hash: string): Promise<Uint8Array>;
}

/** JSON values that outlive a run, for one workspace. Losing one costs only time. */
export interface Cache {
  get(key: string): Promise<unknown>;
  put(key: string, value: unknown): Promise<void>;
}
