import { expect, it } from 'vitest';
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
