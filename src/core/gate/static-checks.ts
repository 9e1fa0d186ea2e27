import type { Judgement } from '../decide/judgement';
import { needs, noted } from '../decide/judgement';
import type { Reason } from '../reasons';
import type { RunState } from '../run/state';
import { listed } from '../wording';
import type { CheckRun } from './check-run';
import { copyGap } from './weak-evidence';

/** The type check, the linter and the build that the project declares. Only what the change breaks counts. */
export function judgeStaticChecks(state: RunState, current: CheckRun | null): Judgement {
  const commands = state.contract.checks.static_commands ?? [];
  if (!current || commands.length === 0) return noted();
  if (copyGap(state) !== null)
    return noted(`Not run, since there is no copy of the earlier code to compare with: ${listed(commands)}.`);
  const results = state.static_checks[current.tree];
  if (!results) return needs({ type: 'static_checks', snapshot: current.tree });
  return {
    steps: [],
    reasons: results.flatMap(({ command, outcome, detail, log }): Reason[] =>
      outcome === 'failed'
        ? [
            {
              code: 'regression',
              cause: `"${command}" finds something new`,
              message: `"${command}" finds something new:\n${detail}`,
              log,
            },
          ]
        : [],
    ),
    notes: results.flatMap(({ command, outcome, detail }) => {
      if (outcome === 'old') return `"${command}" fails, as it did before your change. It finds nothing new.`;
      if (outcome !== 'unknown') return [];
      return `"${command}" says nothing about your change. ${detail.replace(`"${command}"`, 'It')}`;
    }),
  };
}
