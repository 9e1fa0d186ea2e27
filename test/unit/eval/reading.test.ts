import { expect, test } from 'vitest';
import { arms } from '../../../src/eval/attempts/arms';
import { endingOf, outageOf, usageOf } from '../../../src/eval/attempts/reading';
import { checked, contract, measured, started, stateOf } from '../../support/evidence';

const write = { seat: 'a', first_draft: true, repair_checks: true, repair_findings: true, steps: [] };
const after = (...events) => stateOf([...started(contract('unanimous', { write })), ...events]);
const wrote = (cycle, from, snapshot, status) => [
  { type: 'write_finished', cycle, from, snapshot, summary: '' },
  measured(snapshot),
  checked({ tree: snapshot }, [status]),
];
const finished = (status, ...codes) => ({
  type: 'run_finished',
  status,
  reasons: codes.map((code) => ({ code, message: code })),
});
const called = (fields = {}) => ({
  type: 'seat_called',
  call: {
    seat: 'a',
    role: 'implement',
    input_tokens: 100,
    output_tokens: 10,
    cost_usd: 0.25,
    tool_calls: 2,
    ...fields,
  },
});

test.each([
  ['hands in a change that passes', wrote(1, 'new', 'one', 'passed'), true, true],
  ['hands in a change that fails', wrote(1, 'new', 'one', 'failed'), true, false],
  ['changes nothing', wrote(1, 'new', 'new', 'passed'), false, false],
  [
    'gives up after failing tests',
    [...wrote(1, 'new', 'one', 'failed'), ...wrote(2, 'one', 'one', 'failed')],
    false,
    false,
  ],
  [
    'stands by a change that passes',
    [...wrote(1, 'new', 'one', 'passed'), ...wrote(2, 'one', 'one', 'passed')],
    true,
    true,
  ],
])("an agent's claim when it %s", (_name, events, claimed, green) => {
  expect(endingOf(after(...events), arms.strong_single_agent)).toMatchObject({ claimed, green });
});

test("only the verdict is Panda's claim, and a change that it held back is still graded", () => {
  const ending = (status) =>
    endingOf(after(...wrote(1, 'new', 'one', 'passed'), finished(status)), arms.full_bounded_loop);
  expect([ending('ready'), ending('escalate')]).toMatchObject([
    { claimed: true },
    { claimed: false, snapshot: 'one' },
  ]);
});

test.each([
  ['a seat that was down', [called({ outage: 'Down.' }), finished('escalate', 'write_failed')], 'Down.'],
  ['a base whose tests hang', [finished('escalate', 'check_timeout')], 'check_timeout'],
  ['a malformed reply', [called(), finished('escalate', 'write_failed')], null],
  [
    'a change whose tests hang',
    [...wrote(1, 'new', 'one', 'failed'), finished('escalate', 'check_timeout')],
    null,
  ],
])('whether %s is an outage', (_name, events, outage) => expect(outageOf(after(...events))).toBe(outage));

test('usage adds up over runs, and is unknown if any call left it out', () => {
  expect(usageOf([after(called()), after(called())])).toMatchObject({
    input_tokens: 200,
    cost_usd: 0.5,
    tool_calls: 4,
  });
  const silent = called({ estimated_tokens: 50, cost_usd: null, tool_calls: undefined });
  expect(usageOf([after(called(), silent)])).toMatchObject({
    seat_calls: 2,
    input_tokens: null,
    cost_usd: null,
    tool_calls: null,
  });
});
