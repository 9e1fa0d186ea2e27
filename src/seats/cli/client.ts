import { readFile } from 'node:fs/promises';
import type { z } from 'zod';
import type { SeatRequest } from '../../ports/seat';
import type { ProcessResult } from '../../system/process';
import type { Cost, Tokens } from '../cost';
import type { KeySources } from '../environment';
import type { Refusal } from '../refusal';
import type { SeatSettings } from '../settings';

export interface Job extends SeatRequest {
  folder: string;
  /** An empty folder that lasts as long as the run. */
  spare: string;
}

export interface Invocation {
  args: string[];
  cwd: string;
  input: string;
  /** Laid over the client's environment. */
  env?: NodeJS.ProcessEnv;
}

/** What a client's events amount to. */
export interface Transcript {
  /** Null when the events stop before the end of the run. */
  ending: { text: string } | { refusal: Refusal } | { unusable: string } | null;
  model: string | null;
  tokens: Tokens;
  cost: Cost | null;
  /** As the client wrote them. */
  readPaths: string[];
}

export type Login = 'subscription' | 'api_key' | 'signed_out' | 'unknown';

/** One coding CLI, set up for one seat. */
export interface Client {
  label: string;
  env: NodeJS.ProcessEnv;
  /** What to do when it is not signed in. */
  signIn: string;
  invoke(job: Job): Promise<Invocation>;
  read(events: unknown[]): Transcript;
  /** A command that tells how the client is signed in, without calling a model. Null if the profile settles that. */
  status: { args: string[]; env?: NodeJS.ProcessEnv; read(result: ProcessResult): Login } | null;
  /** The client sends its prompt even when it is signed out, and does not say who pays. */
  needsStatus?: boolean;
}

/** A string says why the client cannot be used. */
export type ClientMaker = (settings: SeatSettings, sources: KeySources) => Promise<Client | string>;

/** Clients add kinds of event with every release, so those that do not fit are passed over. */
export function eventsOf<Schema extends z.ZodType>(events: unknown[], schema: Schema): z.output<Schema>[] {
  return events.flatMap((event) => schema.safeParse(event).data ?? []);
}

/** A client's own settings. It reports a broken file better than Panda could. */
export async function userSettings<Schema extends z.ZodType>(
  file: string,
  parse: (text: string) => unknown,
  schema: Schema,
): Promise<z.output<Schema>> {
  try {
    return schema.parse(parse(await readFile(file, 'utf8')));
  } catch {
    return schema.parse({});
  }
}

export function paysPerToken({ billing, api_key_env }: SeatSettings): boolean {
  return billing === 'api_key' || (billing === undefined && api_key_env !== undefined);
}

export function missingKey({ name }: SeatSettings, variable: string): string {
  return `Seat "${name}" is set to pay by API key, and has none. Set ${variable}, or set its "billing" to "subscription".`;
}

export function option(flag: string, value: string | undefined): string[] {
  return value === undefined ? [] : [flag, value];
}
