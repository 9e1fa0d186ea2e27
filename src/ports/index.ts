import type { Redact } from '../core/secrets';
import type { Checks } from './checks';
import type { Cache, Journal } from './journal';
import type { Seat } from './seat';
import type { Workspace, Writer } from './workspace';

/** Adapters are made for one run with its AbortSignal, and reject with its reason once it fires. */
export interface Ports {
  workspace: Workspace;
  writer: Writer;
  checks: Checks;
  journal: Journal;
  cache: Cache;
  /** One of the contract's seats. */
  seat(name: string): Promise<Seat>;
  redact: Redact;
  /** Milliseconds since the epoch. */
  now(): number;
  signal: AbortSignal;
}
