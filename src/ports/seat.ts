import type { SeatIdentity } from '../core/contract';
import type { Role, SeatCall } from '../core/findings/review';
import type { Redacted } from '../core/secrets';

export type JsonSchema = Record<string, unknown>;

export interface Tool {
  name: string;
  description: string;
  parameters: JsonSchema;
}

export interface SeatRequest {
  role: Role;
  /** Starts with fixed text of Panda's. */
  prompt: Redacted;
  /** How many leading characters every seat of the panel shares, for prompt caching. */
  sharedLength: number;
  /** Of the reply. Closed objects whose optional fields are not in `required`; a seat adapts it to its wire. */
  schema: JsonSchema;
  evidence: string[];
  /** For `tools` seats; empty under `advisory-summary`. */
  tools: Tool[];
  /** For `folder` and `agent` seats: a scratch copy with nothing beside it, or an empty folder under `advisory-summary`. */
  folder: string | null;
  /** What an `agent` seat may do there. */
  access: 'none' | 'read' | 'write';
  /** Milliseconds since the epoch. */
  deadline: number;
}

export interface TurnInput {
  /** Answers to the last turn's calls; empty on the first turn. */
  results: { id: string; output: Redacted }[];
  /** The tool budget is spent: the seat must answer now. */
  last: boolean;
}

export type TurnUsage = Pick<
  SeatCall,
  'model' | 'input_tokens' | 'output_tokens' | 'cost_usd' | 'billing'
> & {
  /** Files that an agent CLI reported reading. */
  read_paths?: string[];
  /** What the seat had to do without, such as file access. */
  notes?: string[];
};

export interface SeatFailure {
  /** `transient` is tried again; `unusable` (cut off, empty) is asked again once; `fatal` is neither. */
  kind: 'transient' | 'unusable' | 'fatal';
  /** Names the seat, the cause and the next step. */
  message: string;
  /** For a headline. */
  trouble?: SeatCall['trouble'];
  /** The server's own words, to show while Panda waits. */
  cause?: string;
  /** How many more tries a transient failure is worth. One by default. */
  retries?: number;
  retryAfterMs?: number;
}

export type Turn = { usage: TurnUsage } & (
  { text: string } | { calls: { id: string; name: string; input: unknown }[] } | { failure: SeatFailure }
);

/** Takes one turn. After a failure it can be called again with the same input. Rejects only when aborted. */
export type Conversation = (input: TurnInput, signal: AbortSignal) => Promise<Turn>;

export interface Seat {
  identity: SeatIdentity;
  /**
   * `tools`: an API that reads through Panda's tools. `folder`: a program that runs in a copy and replies with
   * edits. `agent`: a coding CLI whose work is whatever its copy differs by.
   */
  style: 'tools' | 'folder' | 'agent';
  /** The largest prompt that it takes, in characters. It falls when the server says that it takes less. */
  readonly promptLimit: number;
  /** For one request with all its turns. */
  timeoutSeconds: number;
  converse(request: SeatRequest): Conversation;
}
