import { expect, it } from 'vitest';
import { notesOf } from '../../../src/views/notes';
import { contract, started, stateOf } from '../../support/evidence';

// Each step copies this record, so one that kept its finished steps would take seconds to fold a long run.
it('keeps the calls of unfinished steps only', () => {
  const step = (key: string) => [
    { type: 'step_started', key, phase: 'review', label: key, seat: 'a' },
    { type: 'seat_called', step: key, call: { seat: 'a' } },
  ];
  const events = [...step('done'), ...step('open'), { type: 'step_finished', key: 'done' }];
  expect(stateOf([...started(contract()), ...events]).open_calls).toStrictEqual({ open: [{ seat: 'a' }] });
});

it('discloses what a new check leaves out, though the first left out nothing', () => {
  const uncovered = [{ path: 'vendor/lib', why: 'a submodule with changes of its own' }];
  const state = stateOf([
    ...started(contract()),
    { type: 'recheck_requested', snapshot: 'later', uncovered },
  ]);
  expect(notesOf(state, 'later', undefined, [], null)).toContain(
    'Not covered: vendor/lib (a submodule with changes of its own).',
  );
});
