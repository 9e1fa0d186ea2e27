import { expect, it } from 'vitest';
import { ownershipOf } from '../../../src/core/decide/ownership';

const of = (...codes) =>
  ownershipOf(
    codes.map((code) => ({ code, message: '' })),
    null,
  );

it.each(['regression', 'ignored_dependency', 'unresolved_conflict', 'test_not_run'])(
  'sends an agent back for %s, unless the checks could not run',
  (code) => {
    expect(of(code, 'weak_evidence')).toEqual({ owner: 'agent', once: null });
    expect(of(code, 'check_timeout').owner).toBe('user');
  },
);

it('leaves a changed test to the user, after one try by the agent', () => {
  expect(of('original_tests_fail')).toEqual({ owner: 'user', once: expect.any(String) });
  expect(of('original_tests_fail', 'flaky_test').once).toBeNull();
});
