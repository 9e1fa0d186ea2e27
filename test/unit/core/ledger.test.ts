import { describe, expect, it } from 'vitest';
import { ledger } from '../../../src/core/findings/ledger';
import { claim, contract, reviewed, started, stateOf } from '../../support/evidence';

const findingsOf = (...events) => ledger(stateOf([...started(contract()), ...events]), ['new', 'second']);
const raised = reviewed('a', { outcome: 'revise', claims: [claim()] });
const [{ id, title, detail, anchor }] = findingsOf(raised);
const later = (reviewer: string, fields: object = {}) => reviewed(reviewer, { subject: 'second', ...fields });

const reworded = {
  title: 'Empty input yields NaN',
  detail: 'With an empty list this divides by zero, so the average is NaN.',
};
const anotherBug = {
  title: 'Result is not rounded',
  detail: 'Callers expect whole cents, and this gives a fraction.',
};

describe('the findings ledger', () => {
  it('merges one fault in other words, with its seats and its worst severity', () => {
    const findings = findingsOf(
      raised,
      reviewed('b', { claims: [claim({ ...reworded, severity: 'critical' })] }),
    );
    expect(findings).toMatchObject([{ id, seats: ['a', 'b'], severity: 'critical' }]);
  });

  it('keeps apart two faults on one line, and one fault on two equal lines', () => {
    expect(findingsOf(raised, reviewed('b', { claims: [claim(anotherBug)] }))).toHaveLength(2);
    const twice = findingsOf(reviewed('a', { claims: [claim(), claim({ line: 30 })] }));
    expect(new Set(twice.map((finding) => finding.id)).size).toBe(2);
  });

  it.each([
    ['omits it', [later('a')], 'open'],
    ['says that it is fixed', [later('a', { resolved: [{ id, fixed: true }] })], 'fixed'],
    [
      'is split on it',
      [later('a', { resolved: [{ id, fixed: true }] }), later('b', { resolved: [{ id, fixed: false }] })],
      'open',
    ],
    [
      'says that it is fixed, in a failed review',
      [later('a', { outcome: 'failed', resolved: [{ id, fixed: true }] })],
      'open',
    ],
    [
      'says that it is fixed while another raises it again',
      [later('a', { resolved: [{ id, fixed: true }] }), later('b', { claims: [claim()] })],
      'open',
    ],
    ['covers it and accepts, with its code rewritten', [later('a', { rewritten: [id] })], 'fixed'],
    [
      'covers it and asks for changes, with its code rewritten',
      [later('a', { outcome: 'revise', rewritten: [id] })],
      'open',
    ],
  ])('when a later round %s', (_name, reviews, state) => {
    expect(findingsOf(raised, ...reviews)).toMatchObject([{ id, state }]);
  });

  it('lets only its test close a reproduced finding', () => {
    const ran = (snapshot: string, outcome: string) => ({
      type: 'reproduction_finished',
      snapshot,
      finding: id,
      result: { outcome, fails_at_base: null, output: '' },
    });
    const saidFixed = [raised, ran('new', 'reproduced'), later('a', { resolved: [{ id, fixed: true }] })];
    expect(findingsOf(...saidFixed)[0].state).toBe('open');
    expect(findingsOf(...saidFixed, ran('second', 'inconclusive'))[0].state).toBe('open');
    expect(findingsOf(...saidFixed, ran('second', 'not_reproduced'))[0].state).toBe('fixed');
  });

  it('keeps a dismissal through rewording and moved code, and still shows another bug on that line', () => {
    const dismissed = {
      type: 'finding_dismissed',
      dismissal: { id, title, detail, anchor, reason: 'Never empty' },
    };
    const again = reviewed('a', {
      claims: [claim({ ...reworded, line: 8 }), claim({ ...anotherBug, line: 8 })],
    });
    expect(findingsOf(dismissed, again)).toMatchObject([
      { title: anotherBug.title, state: 'open' },
      { id, state: 'dismissed', dismissal_reason: 'Never empty' },
    ]);
    expect(findingsOf(dismissed, again, { type: 'finding_reopened', id }).map(({ state }) => state)).toEqual([
      'open',
      'open',
    ]);
  });

  it('does not let a dismissed nit swallow the same point raised as a blocker', () => {
    const nit = { id, title, detail, anchor, severity: 'nit', reason: 'Taste' };
    expect(findingsOf({ type: 'finding_dismissed', dismissal: nit }, raised)).toMatchObject([
      { state: 'open' },
    ]);
  });
});
