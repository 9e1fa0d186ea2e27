// Runs one step against a real repository, with scripted in-process seats and a journal in memory.
import type { Contract } from '../../src/core/contract';
import { sha256 } from '../../src/core/digest';
import type { Finding } from '../../src/core/findings/finding';
import { eventSchema, type EventOf, type RunEvent } from '../../src/core/run/events';
import { fold } from '../../src/core/run/fold';
import type { Seat, SeatRequest, Turn, TurnInput } from '../../src/ports/seat';
import type { StepContext } from '../../src/ports/step-context';
import { locateWorkspace, openWorkspace } from '../../src/workspace';
import { createRedactor } from '../../src/workspace/redaction';
import { checkRules, realChecks } from './checks';
import { type Files, repository, temporaryFolder } from './repository';

/** Text is sent as it is, `{ calls }` and `{ failure }` are turns, and any other object is the reply. */
type Line = string | object;
export type Script =
  Line | ((request: SeatRequest, input: TurnInput, signal: AbortSignal) => Line | Promise<Line>);

/** Plays one entry of the script for each turn, and repeats the last. */
export function scriptedSeat(
  script: Script[],
  { name = 'a', model = `model-${name}`, family = name, ...settings }: Partial<Seat & Seat['identity']> = {},
) {
  const requests: SeatRequest[] = [];
  const inputs: TurnInput[] = [];
  const usage = { model, input_tokens: 100, output_tokens: 10, cost_usd: 0.01, billing: 'known' as const };
  const seat: Seat = {
    identity: {
      name,
      backend: 'command',
      model,
      family,
      destination: 'a test',
      scripted: true,
      settings: name,
    },
    style: 'tools',
    promptLimit: 200_000,
    timeoutSeconds: 100,
    ...settings,
    converse(request) {
      requests.push(request);
      return async (input, signal) => {
        const entry = script[inputs.push(input) - 1] ?? script.at(-1);
        const line = typeof entry === 'function' ? await entry(request, input, signal) : entry;
        if (typeof line === 'object' && ('calls' in line || 'failure' in line))
          return { ...line, usage } as Turn;
        return { text: typeof line === 'string' ? line : JSON.stringify(line), usage };
      };
    },
  };
  return { ...seat, requests, inputs, heard: () => JSON.stringify([requests, inputs]) };
}

/** A review that covers all the evidence. */
export const reviewing =
  (fields: object = {}) =>
  ({ evidence }: SeatRequest) => ({
    verdict: 'accept',
    summary: 'Read it.',
    covered: evidence,
    findings: [],
    ...fields,
  });

export const madeUpToken = () => ['ghp', 'Zq8'.repeat(12)].join('_');

export function openFinding(fields: Partial<Finding> & { path: string; quote: string }): Finding {
  const { path, quote, ...rest } = fields;
  return {
    id: 'f1',
    severity: 'major',
    title: 'Subtracts',
    detail: 'It should add.',
    anchor: { path, quote, line_start: 1, line_end: 1, side: 'new', verified: true },
    reproduction: null,
    needs_decision: false,
    seats: ['a'],
    reviewers: ['a'],
    state: 'open',
    raised_on: [],
    claim_check: null,
    reproduction_result: null,
    dismissal_reason: null,
    ...rest,
  };
}

type Terms = {
  [Key in keyof Contract]?: Contract[Key] extends unknown[] ? Contract[Key] : Partial<Contract[Key]>;
};

function contractFor(seats: Seat[], terms: Terms): Contract {
  const names = seats.map(({ identity }) => identity.name);
  const usual: Contract = {
    goal: 'verdict',
    subject: { type: 'change', plan: null },
    objective: 'Make add return the sum',
    non_goals: [],
    constraints: [],
    plan_reminders: [],
    acceptance_criteria: [],
    kind: null,
    required_files: [],
    checks: checkRules({ commands: ['npm test'] }),
    excluded_paths: [],
    accept: { test_changes: [], baseline_failures: [], flaky_tests: [], weak_evidence: false },
    privacy_mode: 'full-context',
    seats: seats.map(({ identity }) => identity),
    researcher: names[0] ?? null,
    write: {
      seat: names[0] ?? null,
      first_draft: false,
      repair_checks: true,
      repair_findings: true,
      steps: [],
    },
    review: {
      policy: 'unanimous',
      reviewers: [],
      reviews_needed: 1,
      accepts_needed: 1,
      veto: 'open',
      adversarial: false,
      blocking: ['critical', 'major'],
      instructions: '',
      scores: false,
      score_threshold: 8,
      stand_in: false,
    },
    review_contract: false,
    falsifier: { mode: 'off', seats: names, max_runs_per_evidence: 1 },
    proof: { run_reproductions: false, probe: false, try_candidates: true, sandbox: 'off', allow_ports: [] },
    summary: null,
    mutation_policy: {
      allowed_paths: ['src/'],
      max_changed_files: 20,
      max_changed_lines: 1000,
      allow_binary_changes: false,
      allow_symlink_changes: false,
    },
    limits: { cycles: 2, wall_seconds: 600, cost_usd: null, tokens: null },
    needs_approval: false,
    branch: null,
  };
  const merged = Object.entries(terms).map(([key, value]) => {
    const isGroup = typeof value === 'object' && value !== null && !Array.isArray(value);
    return [key, isGroup ? { ...(usual as any)[key], ...value } : value];
  });
  return { ...usual, ...Object.fromEntries(merged) };
}

/** A repository with `base` committed and `change` on top. Each `run` is a new run on it; they share a cache. */
export async function stepBench(base: Files, change: Files = {}) {
  const repo = repository(base);
  repo.write(change);
  const { signal } = new AbortController();
  const workspace = await openWorkspace(await locateWorkspace(repo.root, process.env), {
    home: temporaryFolder('home'),
    env: process.env,
    signal,
  });
  const resolved = await workspace.resolve({ type: 'uncommitted', base: null });
  const redact = createRedactor({ root: repo.root, secrets: [] });
  const cache = new Map<string, unknown>();

  function run(seats: Seat[], terms: Terms = {}, { fresh = false, signal: stop = signal } = {}) {
    const events: RunEvent[] = [
      {
        type: 'run_started',
        run_id: crypto.randomUUID(),
        root: repo.root,
        folder: '',
        host: 'test',
        contract: contractFor(seats, terms),
        ...resolved,
        fresh,
        notes: [],
      },
    ];
    const blobs = new Map<string, Buffer>();
    const context: StepContext = {
      get state() {
        return fold(events.map((event) => ({ at: new Date().toISOString(), event })));
      },
      workspace,
      writer: { write: () => Promise.reject(new Error('These steps never write to the workspace.')) },
      checks: realChecks(),
      journal: {
        entries: [],
        append: () => Promise.reject(new Error('Steps use record.')),
        putBlob: async (content) => (blobs.set(sha256(content), Buffer.from(content)), sha256(content)),
        getBlob: async (hash) => blobs.get(hash)!,
      },
      cache: {
        get: async (key) => cache.get(key),
        put: async (key, value) => void cache.set(key, structuredClone(value)),
      },
      seat: async (name) => seats.find(({ identity }) => identity.name === name)!,
      redact,
      now: Date.now,
      signal: stop,
      deadline: Date.now() + 600_000,
      record: async (event) => void events.push(eventSchema.parse(event)),
    };
    const all = <Type extends RunEvent['type']>(type: Type) =>
      events.filter((event): event is EventOf<Type> => event.type === type);
    return { context, events, all, saved: () => JSON.stringify(events) + [...blobs.values()].join('\n') };
  }
  return { repo, workspace, base: resolved.base.tree, snapshot: resolved.snapshot.tree, run };
}
