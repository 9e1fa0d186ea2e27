import { describe, expect, it } from 'vitest';
import { calculator, finding, fix, quickly, research, source, sumTest, writes } from '../support/calculator';
import { scenario } from '../support/scenario';

describe('the main journey in the terminal', () => {
  it('reviews a plan with verified anchors, and flags a file that does not exist', async () => {
    const dangling = { ...research, anchors: [{ ...research.anchors[0], quote: 'return a * b;' }] };
    const plan = '# Plan\n\nChange the existing `src/numbers.js` so that add returns the sum.\n';
    const run = scenario(
      { ...calculator, 'PLAN.md': plan },
      { a: { research: [dangling, research] }, b: { review: { verdict: 'revise' } } },
    );

    const result = await run.panda('review', '--plan', 'PLAN.md');
    expect(result).toMatchObject({
      status: 'advised',
      exit: 0,
      anchors: [{ path: 'src/math.js', line_start: 2, verified: true }],
    });
    expect(result.findings).toMatchObject([
      { path: 'PLAN.md', line_start: 3, seats: [], title: 'src/numbers.js does not exist' },
    ]);
    expect(result.consensus.differ).toEqual([
      'Would go ahead: a (scripted). Would revise first: b (scripted).',
    ]);
    expect(run.requests('a', 'research')).toHaveLength(2);
    expect(run.git('status', '--short')).toBe('');
  });

  it('waits for approval, catches a wrong draft, repairs it, and says ready of the real workspace', async () => {
    const wrong = writes({ 'src/math.js': source('a * b'), ...sumTest });
    const run = scenario(calculator, { writer: { research, implement: [wrong, writes(fix)] }, a: {} });

    expect(await run.panda('run', '--task', 'Make add return the sum', ...quickly)).toMatchObject({
      status: 'awaiting_approval',
      exit: 3,
    });
    expect(run.requests('writer', 'implement')).toEqual([]);

    const result = await run.panda('resume', '--yes');
    expect(result).toMatchObject({
      status: 'ready',
      exit: 0,
      cycle: 2,
      checks: [{ exit_code: 0, passed: 3, failed: 0 }],
    });
    expect(result.cross_check).toMatchObject({
      state: 'complete',
      red_to_green: ['test/sum.test.js > adds'],
    });
    expect(run.read('src/math.js')).toBe(fix['src/math.js']);
    // The failed draft cost no review, and the applied candidate kept its own.
    expect(run.requests('a', 'review')).toHaveLength(1);
  });

  it('checks a change with no model, and with reviewers whose finding only the user can dismiss', async () => {
    const run = scenario(calculator, {
      a: { review: { verdict: 'revise', findings: [finding({ line_start: 9, line_end: 9 })] } },
    });
    run.write(fix);
    expect(await run.panda('check', '--no-review', ...quickly)).toMatchObject({
      status: 'checks_passed',
      exit: 0,
      reviews: [],
    });

    const blocked = await run.panda('check', ...quickly);
    expect(blocked).toMatchObject({
      status: 'escalate',
      exit: 1,
      codes: ['blocking_finding'],
      findings: [{ line_start: 2, anchored: true }],
    });
    const { id } = blocked.findings[0];
    expect(await run.panda('dismiss', id, '--reason', 'Numbers only')).toMatchObject({
      status: 'ready',
      findings: [{ state: 'dismissed' }],
    });
    expect(await run.panda('check', ...quickly)).toMatchObject({
      status: 'ready',
      findings: [{ id, state: 'dismissed' }],
    });
    expect(await run.panda('reopen', id)).toMatchObject({
      status: 'escalate',
      findings: [{ state: 'open' }],
    });
    // Dismissing and reopening reuse the review; only the second check, told of the dismissal, bought one.
    expect(run.requests('a')).toHaveLength(2);
  });
});
