import { digest } from '../../core/digest';
import type { CheckRequest } from '../../core/gate/check-run';
import type { CommandOutcome } from '../../ports/checks';
import type { StepContext } from '../../ports/step-context';
import { checkLabel } from '../describe-step';

/** A quicker run is over before its line could be read. */
const worthShowingMs = 2000;

/** The runs of this sitting, and how long the longest took. The ports are opened once for each. */
const sittings = new WeakMap<object, { runs: number; longest: number }>();

const seconds = (ms: number): string => (ms < 1000 ? 'under a second' : `${Math.round(ms / 1000)} s`);

/** Says which run is under way and how long it took last time. One step can hold many runs. */
export async function withProgress<Ran extends { outcomes: CommandOutcome[] }>(
  request: CheckRequest,
  purpose: string | undefined,
  context: StepContext,
  run: () => Promise<Ran>,
): Promise<Ran> {
  const { state, cache, workspace } = context;
  const sitting = sittings.get(workspace) ?? { runs: 0, longest: 0 };
  sittings.set(workspace, sitting);
  sitting.runs++;
  const label = purpose ?? checkLabel(request, state);
  const key = `run-duration:${digest([state.folder, state.contract.checks.commands, label, request.only !== null])}`;
  const last = await cache.get(key);
  const time =
    typeof last === 'number'
      ? `${seconds(last)} last time`
      : `the longest so far took ${seconds(sitting.longest)}`;
  const isShown = Math.max(sitting.longest, typeof last === 'number' ? last : 0) >= worthShowingMs;
  if (isShown) await context.record({ type: 'step_waiting', why: `${label} (run ${sitting.runs}; ${time})` });

  const ran = await run();
  const took = ran.outcomes.reduce((sum, { duration_ms }) => sum + duration_ms, 0);
  sitting.longest = Math.max(sitting.longest, took);
  if (ran.outcomes.length > 0) await cache.put(key, took);
  return ran;
}
