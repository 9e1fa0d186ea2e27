import type { SeatCall } from '../core/findings/review';
import type { RunEvent } from '../core/run/events';
import type { RunState } from '../core/run/state';
import type { Ports } from './index';

export interface StepContext extends Ports {
  /** Includes whatever the step has recorded so far. */
  readonly state: RunState;
  /** When the run's wall time ends, in milliseconds since the epoch. */
  deadline: number;
  /** Calls that an interrupted attempt at this step has paid for. Whoever uses one takes it out. */
  paidFor?: SeatCall[];
  /** On disk when it resolves. */
  record(event: RunEvent): Promise<void>;
}
