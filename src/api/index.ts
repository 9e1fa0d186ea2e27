// The npm package's API. Its declarations are made from this file alone, so no exported type may name an import.
import { InputError } from '../core/errors';
import type { Target } from '../ports/workspace';
import type * as Runtime from '../runtime/api';
import { openPanda as openRuntime } from '../runtime/panda';
import type { RunRequest } from '../runtime/request';
import { exitCode, jsonResult } from '../views/result';
import type { RunView } from '../views/run-view';

/** An entry of the profile. Any other setting of a seat may be given too. */
export interface Seat {
  name: string;
  backend: 'openai' | 'anthropic' | 'claude' | 'codex' | 'opencode' | 'acp' | 'command';
  model?: string;
  [setting: string]: unknown;
}

export interface Setup {
  /** The current folder by default. */
  workspace?: string;
  /** In place of the user's profile. */
  profile?: { agents: Seat[]; implementer?: Seat; researcher?: Seat; falsifier?: Seat };
  /** `process.env` by default. */
  env?: Record<string, string | undefined>;
}

export interface RunEvent {
  /** `waiting` is a step that stands still, as for a rate limit. Its label says why. */
  type: 'started' | 'waiting' | 'finished';
  run_id: string;
  phase: string;
  label: string;
  seat: string | null;
}

/** Each means what the flag of the same name does. */
export interface Options {
  /** `full-context` is your consent to send code to the seats. */
  privacyMode?: 'full-context' | 'advisory-summary';
  policy?: 'unanimous' | 'specialists' | 'panel' | 'threshold';
  threshold?: number;
  panelSize?: number;
  instructions?: string;
  /** Stops the run, which then resolves as `stopped`. */
  signal?: AbortSignal;
  onEvent?: (event: RunEvent) => void;
}

export interface CheckOptions extends Options {
  task?: string;
  base?: string;
  testCommands?: string[];
  noReview?: boolean;
}

export interface ReviewOptions extends Options {
  task?: string;
  /** Uncommitted work by default. */
  target?: 'staged' | { base: string } | { commit: string } | { pr: number };
}

export interface RunOptions extends Options {
  task: string;
  testCommands?: string[];
  /** Approves the contract unseen, and applies a change that passes. Without it the run ends awaiting approval. */
  yes?: boolean;
}

/** The object that `--json` prints, of which these fields are typed, and the CLI's exit code. */
export interface Result {
  run_id: string;
  status: string;
  exit_code: number;
  headline: string;
  reasons: { code: string; message: string }[];
  notes: string[];
  reviews: {
    reviewer: string;
    seat: string;
    outcome: 'accept' | 'revise' | 'abstain' | 'failed';
    summary: string;
  }[];
  findings: {
    id: string;
    severity: 'critical' | 'major' | 'minor' | 'nit';
    state: 'open' | 'fixed' | 'refuted' | 'dismissed';
    title: string;
    detail: string;
    path: string;
    line_start: number;
    line_end: number;
    seats: string[];
  }[];
  [field: string]: unknown;
}

/** Bad input rejects with an error whose `code` is the one that `--json` prints. */
export interface Panda {
  check(options?: CheckOptions): Promise<Result>;
  review(options?: ReviewOptions): Promise<Result>;
  run(options: RunOptions): Promise<Result>;
}

export async function openPanda(setup: Setup = {}): Promise<Panda> {
  const { workspace = process.cwd(), profile, env = process.env } = setup;
  const panda = await openRuntime(workspace, { name: 'api', env, profile });
  return {
    check({ task = null, base = null, testCommands, noReview, ...given } = {}) {
      const options = { ...shared(given), testCommands, noReview };
      return perform(
        panda,
        { workflow: 'check', target: { type: 'uncommitted', base }, task, options },
        given,
      );
    },
    review({ task, target, ...given } = {}) {
      const subject = { type: 'change', plan: null } as const;
      return perform(
        panda,
        { workflow: 'consult', subject, target: targetOf(target), task, options: shared(given) },
        given,
      );
    },
    run({ task: text, testCommands, yes, ...given }) {
      const options = { ...shared(given), testCommands, approvedBy: yes ? 'the API' : undefined };
      return perform(
        panda,
        { workflow: 'run', task: { type: 'text', text }, base: null, preflightFile: null, options },
        given,
      );
    },
  };
}

function shared({ privacyMode, policy, threshold, panelSize, instructions }: Options): RunRequest['options'] {
  return { privacyMode, policy, threshold, panelSize, instructions };
}

function targetOf(target: ReviewOptions['target']): Target {
  if (target === undefined) return { type: 'uncommitted', base: null };
  if (target === 'staged') return { type: 'staged' };
  if ('commit' in target) return { type: 'commit', ref: target.commit };
  return 'pr' in target
    ? { type: 'pull_request', number: target.pr, base: null }
    : { type: 'uncommitted', base: target.base };
}

async function perform(
  panda: Runtime.Panda,
  request: RunRequest,
  { signal, onEvent }: Options,
): Promise<Result> {
  const { directory } = await panda.create(request, (seats) => {
    const destinations = seats.map(({ destination }) => destination).join('; ');
    const message = `Nothing was sent. This workspace's code would go to ${destinations}. Allow that with privacyMode: "full-context".`;
    return Promise.reject(new InputError('no_consent', message));
  });
  const view = await panda.advance({ directory }, { signal, onChange: onEvent && eventsFrom(onEvent) });
  return { ...jsonResult(await panda.redacted(view)), exit_code: exitCode(view) } as Result;
}

function eventsFrom(onEvent: (event: RunEvent) => void): (view: () => RunView) => void {
  const told: { label: string; finished: boolean; waiting: string | null }[] = [];
  return (view) => {
    const { id: run_id, timeline } = view();
    for (const [index, { phase, label, seat, finished_at }] of timeline.entries()) {
      const tell = (type: RunEvent['type']): void => onEvent({ type, run_id, phase, label, seat });
      if (!told[index]) tell('started');
      const known = (told[index] ??= { label, finished: false, waiting: null });
      const waiting = label === known.label ? null : label;
      if (waiting !== null && waiting !== known.waiting) tell('waiting');
      if (finished_at !== null && !known.finished) tell('finished');
      Object.assign(known, { waiting, finished: finished_at !== null });
    }
  };
}
