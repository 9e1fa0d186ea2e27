import type { SeatIdentity } from '../core/contract';
import type { Seat } from './seat';

/** The editor's own language models, which only the extension can reach. */
export interface EditorModels {
  /** A model that is not there gives a seat whose turns fail with the cause. */
  seat(identity: SeatIdentity, timeoutSeconds: number): Promise<Seat>;
}
