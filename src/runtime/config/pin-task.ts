// The task of Write Tests for This.
import { InputError } from '../../core/errors';
import type { Pin } from '../../core/gate/line-record';
import { checkOf, findRun } from '../../core/gate/runs';
import { faultText, rangeText, testedLines } from '../../core/gate/tested-lines';
import type { RunState } from '../../core/run/state';
import type { TreeId } from '../../core/snapshot';
import type { Trees } from '../../ports/workspace';
import type { TaskSource } from '../request';
import { commandsOfRun, type CarriedOver } from './carry-over';

type Place = Extract<TaskSource, { type: 'tests' }>;

function pinAt(state: RunState, { path, line, survivor }: Place): Pin | undefined {
  const { snapshot = '', place = 'workspace' } = state.rounds.at(-1) ?? {};
  const mutant = state.mutations[snapshot]?.survivors.find(
    (each, index) => each.path === path && each.line === line && index === (survivor ?? index),
  );
  if (mutant) return { path, line_start: line, line_end: line, mutant };
  return testedLines(state, findRun(state, checkOf(snapshot, { place })) ?? null).unrun.find(
    (range) => range.path === path && range.line_start <= line && line <= range.line_end,
  );
}

export async function fromUntestedLines(
  state: RunState,
  place: Place,
  trees: Trees,
  start: TreeId,
): Promise<CarriedOver & { pin: Pin }> {
  const { path, line } = place;
  const pin = pinAt(state, place);
  if (!pin)
    throw new InputError(
      'bad_finding',
      `Run ${state.id} shows nothing untested at ${path}:${line}. "panda inspect ${state.id}" lists what is.`,
    );
  const text = await trees.read(start, path);
  if (text === null || text !== (await trees.read(state.rounds.at(-1)?.snapshot ?? start, path)))
    throw new InputError('outdated', `${path} is not as it was in that check. Check the changes again.`);

  const { line_start, line_end, mutant } = pin;
  const acceptance_criteria = [
    `New tests run ${rangeText(pin)}, and pass on the code as it is.`,
    mutant
      ? `One of them fails if ${faultText(mutant)} there.`
      : 'They assert exact results, so that a small fault in those lines fails one of them.',
  ];
  const quote = text
    .split(/\r?\n/)
    .slice(line_start - 1, line_end)
    .join('\n');
  const anchor = {
    path,
    side: 'new',
    line_start,
    line_end,
    quote,
    verified: true,
    why: 'No test holds this.',
  } as const;
  return {
    pin,
    settings: {
      objective: `Write tests for ${rangeText(pin)}`,
      kind: 'refactor',
      acceptance_criteria,
      constraints: [
        'Only add lines, and only to tests. Change or remove no line, not even an import: add another.',
      ],
      non_goals: ['Any change to the code under test, even where it looks wrong.'],
      ...commandsOfRun(state),
      implement: { enabled: true, max_attempts: 3 },
      proof: { try_candidates: true, measure_lines: true },
      mutation_policy: { max_changed_files: 3, max_changed_lines: 300 },
    },
    brief: { kind: 'refactor', acceptance_criteria, anchors: [anchor], dangling: 0, failure: null },
    notes: [],
  };
}
