import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findingsAfter } from '../../../src/core/decide/panel';
import {
  checked,
  claim,
  contract,
  decisionOn,
  greenGate,
  measured,
  names,
  reviewed,
  started,
  stateOf,
  traced,
} from '../../support/evidence';

const seeded = { seed: 20260101, numRuns: 3000 };

/** Mostly the good value, so that many runs get as far as `ready` and the rest fail in one or two ways. */
const mostly = <Value>(good: Value, ...bad: Value[]) =>
  fc.oneof({ weight: 10, arbitrary: fc.constant(good) }, { weight: 1, arbitrary: fc.constantFrom(...bad) });

const statuses = mostly(['passed', 'passed'], ['passed', 'failed'], ['passed', 'skipped'], ['passed'], []);
const tree = mostly('new', 'other', 'base');

const world = fc.record({
  policy: fc.constantFrom('unanimous', 'specialists', 'panel', 'threshold'),
  measuredTree: tree,
  current: fc.record({
    tree,
    place: mostly('workspace', 'scratch'),
    statuses,
    result: mostly<object>(
      {},
      { exit_code: 1 },
      { exit_code: 0 },
      { tests: null },
      { fault: { code: 'check_timeout', message: 'Late.' } },
    ),
    moved: mostly<string[]>([], ['src/x.js']),
  }),
  rerun: statuses,
  baseline: mostly<string[] | null>(['passed', 'passed'], null, ['passed', 'failed']),
  copyFault: mostly<string | null>(null, 'The copy differs.'),
  observed: fc.record({ snapshot: tree, changed: mostly<string[]>([], ['notes.txt']) }),
  reviews: fc.tuple(
    ...names.map(() =>
      fc.record({
        subject: tree,
        outcome: mostly('accept', 'revise', 'abstain', 'failed'),
        claims: mostly<object[]>(
          [],
          [claim()],
          [claim({ title: 'Empty list divides by zero' })],
          [claim({ verified: false })],
          [claim({ severity: 'nit', quote: 'let x;' })],
        ),
        score: fc.option(fc.integer({ min: 0, max: 10 })),
      }),
    ),
  ),
});

function evidenceOf({ measuredTree, current, rerun, baseline, copyFault, observed, reviews }) {
  return [
    measured(measuredTree),
    // The baseline below is the only run of the base in the copy.
    checked(
      { tree: current.tree, place: current.tree === 'base' ? 'workspace' : current.place },
      current.statuses,
      current.result,
      current.moved,
    ),
    checked({ rerun: true }, rerun),
    ...(baseline
      ? [checked({ tree: 'base' }, baseline), checked({ tree: 'base', rerun: true }, baseline)]
      : []),
    { type: 'copy_proved', fault: copyFault },
    traced(),
    { type: 'workspace_observed', ...observed },
    ...reviews.map((review, index) => reviewed(names[index], review)),
  ];
}

describe('decide', () => {
  it('says ready only with passing checks and enough valid reviews on the current snapshot', () => {
    let ready = 0;
    fc.assert(
      fc.property(world, (given) => {
        const terms = contract(given.policy);
        const decision = decisionOn([...started(terms), ...evidenceOf(given)]);
        if (decision.type !== 'finish' || decision.status !== 'ready') return;
        ready += 1;
        const { current, observed, reviews } = given;
        expect(current).toMatchObject({
          tree: 'new',
          place: 'workspace',
          moved: [],
          statuses: ['passed', 'passed'],
        });
        expect([{}, { exit_code: 0 }]).toContainEqual(current.result);
        expect([given.measuredTree, given.copyFault, observed]).toEqual([
          'new',
          null,
          { snapshot: 'new', changed: [] },
        ]);
        expect(given.baseline).not.toBeNull();

        const valid = reviews.filter(
          ({ subject, outcome }) => subject === 'new' && ['accept', 'revise'].includes(outcome),
        );
        expect(valid.length).toBeGreaterThanOrEqual(terms.review.reviews_needed);
        expect(valid.filter(({ outcome }) => outcome === 'accept').length).toBeGreaterThanOrEqual(
          terms.review.accepts_needed,
        );
        if (given.policy !== 'threshold')
          expect(
            valid.flatMap(({ claims }) => claims).filter(({ severity }: any) => severity === 'major'),
          ).toEqual([]);
      }),
      seeded,
    );
    expect(ready).toBeGreaterThan(300);
  });

  it('comes to the same decision and findings in whatever order the evidence arrives', () => {
    const shuffled = world.chain((given) => {
      const events = evidenceOf(given);
      return fc.tuple(fc.constant(given), fc.shuffledSubarray(events, { minLength: events.length }));
    });
    fc.assert(
      fc.property(shuffled, ([given, events]) => {
        const [one, other] = [evidenceOf(given), events].map((evidence) => [
          ...started(contract(given.policy)),
          ...evidence,
        ]);
        expect(decisionOn(other)).toEqual(decisionOn(one));
        const [first, second] = [one, other]
          .map(stateOf)
          .map((state) => findingsAfter(state, state.rounds[0]));
        expect(second).toEqual(first);
      }),
      { ...seeded, numRuns: 1000 },
    );
  });

  it('never reads a score', () => {
    fc.assert(
      fc.property(world, (given) => {
        const unscored = { ...given, reviews: given.reviews.map((review) => ({ ...review, score: null })) };
        const [one, other] = [given, unscored].map((each) =>
          decisionOn([...started(contract(given.policy)), ...evidenceOf(each)]),
        );
        expect(other).toEqual(one);
      }),
      { ...seeded, numRuns: 300 },
    );
  });

  const accept = {};
  const revise = { outcome: 'revise' };
  const failed = { outcome: 'failed' };
  const blocker = { outcome: 'revise', claims: [claim()] };
  it.each([
    ['unanimous', [accept, accept, accept], 'ready', []],
    ['unanimous', [accept, accept, failed], 'escalate', ['review_incomplete']],
    ['unanimous', [accept, accept, { outcome: 'abstain' }], 'escalate', ['review_incomplete']],
    ['unanimous', [accept, accept, revise], 'escalate', ['below_threshold']],
    ['unanimous', [accept, accept, { claims: [claim()] }], 'escalate', ['blocking_finding']],
    ['unanimous', [accept, accept, { claims: [claim({ severity: 'minor' })] }], 'ready', []],
    [
      'unanimous',
      [accept, accept, { claims: [claim({ verified: false })] }],
      'escalate',
      ['unanchored_blocker'],
    ],
    [
      'unanimous',
      [accept, accept, { claims: [claim({ needs_decision: true })] }],
      'escalate',
      ['decision_needed'],
    ],
    ['specialists', [revise, revise, revise], 'ready', []],
    ['specialists', [accept, accept, { claims: [claim()] }], 'escalate', ['blocking_finding']],
    ['specialists', [accept, accept, failed], 'escalate', ['review_incomplete']],
    ['threshold', [accept, accept, blocker], 'ready', []],
    ['threshold', [accept, accept, failed], 'ready', []],
    ['threshold', [accept, revise, failed], 'escalate', ['below_threshold']],
    ['threshold', [accept, failed, failed], 'escalate', ['review_incomplete']],
    ['panel', [revise, accept, failed], 'ready', []],
    ['panel', [accept, failed, failed], 'escalate', ['review_incomplete']],
  ] as const)('under %s, %j is %s %j', (policy, reviews, status, codes) => {
    const events = [
      ...started(contract(policy)),
      ...greenGate(),
      ...reviews.map((review, index) => reviewed(names[index], review)),
    ];
    const decision = decisionOn(events) as any;
    expect([decision.status, decision.reasons.map(({ code }) => code)]).toEqual([status, codes]);
  });

  it.each([
    ['confirmed', 'escalate', ['blocking_finding']],
    ['contradicted', 'ready', []],
    ['not_found', 'ready', []],
    ['unverifiable', 'escalate', ['unconfirmed_blocker']],
    ['failed', 'escalate', ['review_incomplete']],
  ])('under panel, a blocker whose claim check is %s ends %s', (outcome, status, codes) => {
    const events = [
      ...started(contract('panel')),
      ...greenGate(),
      reviewed('a', blocker),
      reviewed('b'),
      reviewed('c'),
    ];
    const [step] = (decisionOn(events) as any).steps;
    const check = { outcome, seat: 'b', explanation: 'Looked.', anchor: null };
    const decision = decisionOn([
      ...events,
      { type: 'claim_checked', snapshot: 'new', finding: step.findings[0].id, check } as any,
    ]) as any;
    expect([decision.status, decision.reasons.map(({ code }) => code)]).toEqual([status, codes]);
  });

  it('does not say ready of checks that passed only in the copy, though the typing that put them there is undone', () => {
    const write = { seat: 'a', first_draft: false, repair_checks: true, repair_findings: false, steps: [] };
    const events = [
      ...started(contract('unanimous', { write })),
      ...greenGate(),
      checked({ place: 'workspace' }, ['passed', 'failed'], {}, ['notes.txt']),
      checked({ place: 'scratch' }, ['passed', 'passed']),
      traced('new', 'scratch'),
      ...names.map((name) => reviewed(name)),
    ];
    expect(decisionOn(events)).toMatchObject({ status: 'stale', reasons: [{ paths: ['notes.txt'] }] });
    expect(decisionOn([...events, { type: 'run_resumed' }])).toMatchObject({
      steps: [{ type: 'check', request: { place: 'workspace' } }],
    });
  });

  it('sends nothing before consent, and runs nothing before approval of this very contract and snapshot', () => {
    const terms = contract('unanimous', { needs_approval: true });
    const [start, consent] = started(terms);
    expect(decisionOn([start])).toMatchObject({ type: 'wait', on: 'consent' });

    const preview = {
      guardrails: [],
      coach: [],
      expected_runs: 1,
      expected_minutes: null,
      sandbox: { on: false, detail: '' },
    };
    const drafted = [start, consent, { type: 'contract_drafted' as const, contract: terms, preview }];
    const approval = {
      type: 'contract_approved' as const,
      contract_hash: stateOf(drafted).contract_hash,
      snapshot: 'new',
      apply: false,
      by: 'test',
    };
    expect(decisionOn([...drafted, approval]).type).toBe('run');
    for (const other of [{ contract_hash: 'another' }, { snapshot: 'another' }]) {
      expect(decisionOn([...drafted, { ...approval, ...other }])).toMatchObject({
        type: 'wait',
        on: 'approval',
      });
    }
  });
});
