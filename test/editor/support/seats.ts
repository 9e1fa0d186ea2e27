import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { expect } from 'vitest';
import { useProfile } from './window';

export interface Call {
  seat: string;
  role: string;
  prompt: string;
  evidence: string[];
  pid: number;
  /** A file of the scratch copy that the seat was given. */
  read: (file: string) => string;
}

/** A string is sent as it is. A review needs only what differs from a plain acceptance. */
type Reply = object | string;
export type Script = Partial<
  Record<'research' | 'review' | 'implement' | 'ask', (call: Call) => Reply | Promise<Reply>>
>;

export const never = () => new Promise<never>(() => undefined);

export const pointer = (file: string, line: number, quote: string) => ({
  path: file,
  line_start: line,
  line_end: line,
  quote,
});

/** Scripted seats, as real processes, whose replies a test decides. */
export async function scriptedSeats() {
  const server = createServer(async (request, response) => {
    const { folder, ...sent } = (await json(request)) as Call & { folder: string };
    const read = (file: string) =>
      existsSync(path.join(folder, file)) ? readFileSync(path.join(folder, file), 'utf8') : '';
    const call = { ...sent, read };
    seats.calls.push(call);
    const reply = (await seats.script[call.role as keyof Script]?.(call)) ?? {};
    const plain = {
      verdict: 'accept',
      summary: 'Nothing to add.',
      covered: call.evidence,
      findings: [],
      acceptance_criteria: ['The task is done.'],
      anchors: [],
    };
    response.end(typeof reply === 'string' ? reply : JSON.stringify({ ...plain, ...reply }));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const seat = (name: string) => ({
    name,
    backend: 'command',
    model: 'script',
    family: name,
    scripted: true,
    command: ['node', path.join(import.meta.dirname, 'relay-seat.mjs'), url, name],
  });
  const seats = {
    script: {} as Script,
    calls: [] as Call[],
    /** Waits for a call in this role, and forgets the calls so far. */
    async called(role: string) {
      await expect.poll(() => seats.calls.some((call) => call.role === role)).toBe(true);
      return seats.calls.splice(0).find((call) => call.role === role)!;
    },
    close: () => void server.close().closeAllConnections(),
  };
  useProfile({ agents: [seat('alpha')], implementer: seat('writer') });
  return seats;
}
