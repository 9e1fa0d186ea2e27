import { describe, expect, it } from 'vitest';
import { fix, source } from '../support/calculator';
import { attempt, broken, implementing, loop, repairing, rightAttempt } from '../support/loop';

describe('repair, with scripted seats', () => {
  it('asks nobody about failing tests without authority, and repairs them with it', async () => {
    const run = loop(rightAttempt);
    run.write(broken);
    expect(await run.go()).toMatchObject({ status: 'repair_required', exit: 1, codes: ['tests_failed'] });
    expect([run.written(), run.reviewed()]).toEqual([[], []]);

    expect(await run.go(repairing)).toMatchObject({ status: 'ready', exit: 0, cycle: 2 });
    expect(run.written()[0].prompt).toMatch(/<data-\d+[^>]*>\n\{"code":"tests_failed"/);
    expect(run.read('src/math.js')).toBe(fix['src/math.js']);
  });

  it('offers the best attempt, not the last, and writes it only when asked', async () => {
    const run = loop([attempt('b ? 0 : a'), attempt('a * b')]);
    const result = await run.go(implementing, '--max-iterations', '2');
    expect(result).toMatchObject({ status: 'escalate', exit: 1, candidate: { standing: 'not_ready' } });
    expect(result.codes).toContain('budget_exhausted');
    expect([run.status(), run.reviewed()]).toEqual(['', []]);

    expect(await run.panda('apply')).toMatchObject({ status: 'repair_required', codes: ['tests_failed'] });
    expect(run.read('src/math.js')).toBe(source('b ? 0 : a'));
    expect(run.written()).toHaveLength(2);
  });
});
