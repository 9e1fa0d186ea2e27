import type { TestRecord } from '../../reporting/report';

/** A test can throw anything, so none of these is certain. */
export interface Thrown {
  message?: unknown;
  name?: unknown;
  code?: unknown;
  stack?: unknown;
}

export function failureOf(thrown: unknown): Pick<TestRecord, 'status' | 'failure' | 'message'> {
  const error = thrown as Thrown | null | undefined;
  const said: unknown = error?.message || thrown || '';
  const message = String(said).slice(0, 2000);
  const kind = error ? String(error.name) + String(error.code) : '';
  const asserted = /assert/i.test(kind) || /^(Error: )?(expect\(|Snapshot )/.test(message);
  return { status: 'failed', failure: asserted ? 'assertion' : 'error', message };
}
