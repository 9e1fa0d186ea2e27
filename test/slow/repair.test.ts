import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { calculator, finding, fix, research, source, sumTest, testFile, writes } from '../support/calculator';
import { attempt, broken, implementing, loop, repairing, rightAttempt } from '../support/loop';
import { chatReply, mockServer } from '../support/mock-server';
import { writeFiles } from '../support/repository';
import { hangingCheck, journalOf } from '../support/watch-run';

const objects = { verdict: 'revise', findings: [finding()] };
const mended = attempt('Number(a) + Number(b)');
const ownTests = calculator['test/math.test.js'];
const scope = { mutation_policy: { allowed_paths: ['src/', 'test/', 'NOTES.md'] } };

describe('what is sent back, with scripted seats', () => {
  it.each([
    ['regression', { 'src/math.js': fix['src/math.js'].replace('n / 2', 'n / 3') }, {}],
    [
      'tests_skipped',
      {
        'test/sum.test.js': sumTest['test/sum.test.js'],
        'src/math.js': `${fix['src/math.js']}globalThis.skip = true;\n`,
      },
      {},
    ],
    ['tests_vanished', { 'src/math.js': `${fix['src/math.js']}globalThis.vanish = true;\n` }, {}],
    ['no_red_proof', { 'test/sum.test.js': testFile(['adds', 'add(5, 0)', 5]) }, { kind: 'fix' }],
    ['missing_file', { 'NOTES.md': '' }, { required_files: ['NOTES.md'] }],
  ])('%s needs repair, and is repaired where the contract allows', async (code, fault, fields) => {
    const optional = `${ownTests}if (!globalThis.vanish) test('more', { skip: globalThis.skip }, () => {});\n`;
    const run = loop(
      attempt('a + b', { 'NOTES.md': 'Sums.\n' }),
      { a: {} },
      { 'test/math.test.js': optional },
    );
    run.write({ ...fix, ...fault });
    expect(await run.go(fields)).toMatchObject({ status: 'repair_required', codes: [code] });
    expect(await run.go({ ...fields, ...repairing, ...scope })).toMatchObject({ status: 'ready', cycle: 2 });
    expect(run.written()).toHaveLength(1);
    expect(run.written()[0].prompt).toContain(code);
    expect(run.reviewed()).toHaveLength(1);
  });

  it('an empty draft goes back and costs no review', async () => {
    const run = loop([{ edits: [] }, rightAttempt]);
    expect(await run.go()).toMatchObject({ status: 'repair_required', codes: ['empty_change'] });
    expect(await run.go(implementing)).toMatchObject({ status: 'ready', cycle: 2 });
    expect(run.reviewed()).toHaveLength(1);
  });

  it('a finding goes back only with allow_review_only_findings', async () => {
    const run = loop(mended, { a: { review: [{ when: 'Number(a)', resolved: 'all' }, objects] } });
    run.write(fix);
    const held = await run.go(repairing);
    expect(held.status).toBe('escalate');
    expect(held.codes).toContain('blocking_finding');
    expect(run.written()).toEqual([]);
    const allowed = { auto_repair: { enabled: true, allow_review_only_findings: true } };
    expect(await run.go(allowed)).toMatchObject({ status: 'ready', findings: [{ state: 'fixed' }] });
  });

  it.each([
    ['no_tests_ran', { verification_commands: ['node --test empty'] }, {}],
    ['check_error', { verification_commands: ['no-such-program-here'] }, {}],
    ['report_missing', { verification_commands: ['node src/math.js'], junit_xml: ['report.xml'] }, {}],
    ['weak_evidence', { verification_commands: ['node src/math.js'] }, {}],
    ['review_incomplete', {}, { review: { exit: 1 } }],
    ['unanchored_blocker', {}, { review: { ...objects, findings: [finding({ quote: 'not there' })] } }],
  ])('%s escalates and is never repaired', async (code, fields, a) => {
    const run = loop(mended, { a }, { 'empty/README': 'No tests.\n' });
    run.write(fix);
    const result = await run.go({
      auto_repair: { enabled: true, allow_review_only_findings: true },
      ...fields,
    });
    expect(result).toMatchObject({ status: 'escalate', exit: 1, codes: expect.arrayContaining([code]) });
    expect(run.written()).toEqual([]);
  });

  it('a test that fails and then passes escalates and is never repaired', async () => {
    const run = loop(mended);
    const marker = JSON.stringify(path.join(run.outside, 'warm'));
    const flaky = `import fs from 'node:fs';\nimport test from 'node:test';\ntest('warms up', () => { const warm = fs.existsSync(${marker}); fs.writeFileSync(${marker}, ''); if (!warm) throw new Error('cold'); });\n`;
    run.write({ ...fix, 'test/cold.test.js': flaky });
    expect(await run.go(repairing)).toMatchObject({ status: 'escalate', codes: ['flaky_test'] });
    expect(run.written()).toEqual([]);
  });

  it('research with no verified anchor escalates, and resume asks again', async () => {
    const run = loop(rightAttempt);
    run.script('writer', { research: { acceptance_criteria: [], anchors: [] } });
    expect(await run.go(implementing)).toMatchObject({ status: 'escalate', codes: ['research_failed'] });
    expect(run.written()).toEqual([]);
    run.script('writer', { research, implement: rightAttempt });
    expect(await run.panda('resume')).toMatchObject({ status: 'ready' });
  });

  describe('a change to what an original test expects', () => {
    const thirds = (note = '') => ({
      'src/math.js': `${source('a + b').replace('n / 2', 'n / 4')}${note}`,
      'test/math.test.js': ownTests.replace('half(4), 2', 'half(4), 1'),
      ...sumTest,
    });

    it.each([
      ['writes it anew', [writes(thirds()), writes(thirds('// On purpose.\n'))]],
      ['stands by it', [writes(thirds())]],
    ])('goes back once, and is then the user’s to accept, when the implementer %s', async (_, replies) => {
      const run = loop(replies);
      const result = await run.go(implementing);
      expect(result).toMatchObject({
        status: 'escalate',
        codes: expect.arrayContaining(['original_tests_fail']),
      });
      expect([run.written().length, run.status()]).toEqual([2, '']);
      expect(await run.panda('resume', '--yes')).toMatchObject({ status: 'escalate' });
      const accepted = await run.panda('resume', '--accept-test-changes');
      expect(accepted).toMatchObject({
        status: 'ready',
        notes: expect.arrayContaining([expect.stringMatching(/accepted/i)]),
      });
      expect(run.written()).toHaveLength(2);
    });

    it('is never sent back when it is the user’s own', async () => {
      const run = loop(rightAttempt);
      run.write(thirds());
      expect(await run.go(repairing)).toMatchObject({ status: 'escalate', codes: ['original_tests_fail'] });
      expect(run.written()).toEqual([]);
    });
  });

  it('a failure at the base that the repair leaves alone can be tolerated afterwards', async () => {
    const run = loop({ edits: [] }, { a: {} }, { 'test/old.test.js': testFile(['was red', 'half(1)', 9]) });
    run.write(fix);
    expect(await run.go(repairing)).toMatchObject({
      status: 'escalate',
      codes: ['tests_failed', 'no_op_repair'],
    });
    expect(await run.panda('resume', '--allow-baseline-failures')).toMatchObject({
      status: 'ready',
      applied: [],
      checks: [{ failed: 1 }],
    });
    run.write({ 'NOTES.md': 'Later.\n' });
    expect(await run.panda('resume')).toMatchObject({ status: 'ready' });
  });
});

describe('bounds and stop rules, with scripted seats', () => {
  const wrong = [1, 2, 3, 4, 5, 6, 7].map((number) => attempt(`b ? ${number}0 : a`));

  it.each([
    ['one repair by default', repairing, 1],
    ['two repairs at most', { ...repairing, stop_when: { max_verification_cycles: 3, max_repairs: 2 } }, 2],
    ['six attempts by default', implementing, 6],
  ])('%s', async (_, fields, writings) => {
    const run = loop(wrong);
    if ('auto_repair' in fields) run.write(broken);
    const before = run.status();
    expect(await run.go(fields)).toMatchObject({
      status: 'escalate',
      codes: ['tests_failed', 'budget_exhausted'],
    });
    expect([run.written().length, run.status()]).toEqual([writings, before]);
  });

  it.each([
    ['no_op_repair', [wrong[0]], 2],
    ['oscillation', [wrong[0], wrong[1], wrong[0]], 3],
  ])('stops early on %s, and resume buys nothing more', async (code, replies, writings) => {
    const run = loop(replies);
    const stopped = {
      status: 'escalate',
      codes: ['tests_failed', code],
      candidate: { standing: 'not_ready' },
    };
    expect(await run.go(implementing)).toMatchObject(stopped);
    expect(await run.panda('resume')).toMatchObject(stopped);
    expect([run.written().length, run.status()]).toEqual([writings, '']);
  });

  it('stops when the open blockers do not fall over two rounds', async () => {
    const run = loop(
      [1, 2, 3, 4].map((round) => attempt('a + b', { 'src/math.js': `${source('a + b')}// ${round}\n` })),
      { a: { review: objects } },
    );
    expect((await run.go(implementing)).codes).toContain('stalled');
    expect(run.written()).toHaveLength(3);
  });

  it.each([
    ['paths', { allowed_paths: ['src/', 'test/'] }, { 'other.js': '1\n' }, 'other.js'],
    [
      'paths over its own configuration',
      { allowed_paths: ['.'] },
      { '.panda/config.json': '{}\n' },
      '.panda',
    ],
    ['files', { allowed_paths: ['.'], max_changed_files: 2 }, { 'src/more.js': '1\n' }, '3 files'],
    ['lines', { allowed_paths: ['.'], max_changed_lines: 9 }, { 'src/more.js': '1\n2\n3\n' }, '10 lines'],
  ])('holds all attempts together to the limit on %s', async (_, mutation_policy, more, named) => {
    const run = loop([wrong[0], writes({ 'src/math.js': fix['src/math.js'], ...more })]);
    const result = await run.go({ ...implementing, mutation_policy });
    expect(result).toMatchObject({ status: 'escalate', codes: ['tests_failed', 'mutation_limit'], cycle: 2 });
    expect(result.reasons[1].message).toContain(named);
    expect(result.next.includes('widen')).toBe(named !== '.panda');
    expect(result.candidate.files).toEqual(Object.keys(fix));
    expect([run.status(), run.reviewed()]).toEqual(['', []]);
  });

  it('ends a hanging check at the wall time, and says why', async () => {
    const run = loop(rightAttempt);
    run.write(fix);
    const { command } = hangingCheck(path.join(run.outside, 'pid'));
    const result = await run.go({
      ...repairing,
      verification_commands: [command],
      stop_when: { max_wall_seconds: 3 },
    });
    expect(result).toMatchObject({ status: 'escalate', codes: expect.arrayContaining(['budget_exhausted']) });
    expect(run.written()).toEqual([]);
  });

  it('does not count the time spent waiting for approval', async () => {
    const run = loop(rightAttempt);
    expect((await run.panda('run', ...run.taskFile(implementing))).exit).toBe(3);
    const tomorrow = 'const { now } = Date; Date.now = () => now() + 86_400_000;';
    Object.assign(run.env, { NODE_OPTIONS: `--import data:text/javascript,${encodeURIComponent(tomorrow)}` });
    expect((await run.panda('resume', '--yes')).status).toBe('ready');
  });

  it('counts tokens by length for a seat that reports none', async () => {
    const run = loop(wrong);
    run.write(broken);
    const result = await run.go({
      ...repairing,
      stop_when: { max_tokens: 100, max_verification_cycles: 3, max_repairs: 2 },
    });
    expect(result).toMatchObject({ status: 'escalate', codes: ['tests_failed', 'budget_exhausted'] });
    expect(run.written()).toHaveLength(1);
  });

  it.each([{ max_tokens: 100 }, { max_cost_usd: 0.1 }])('stops paying at %j', async (stop_when) => {
    const server = await mockServer(
      wrong.map((reply) => chatReply(JSON.stringify({ summary: 'Tried.', ...reply }))),
    );
    const run = loop(null);
    const implementer = {
      name: 'paid',
      backend: 'openai',
      model: 'scripted',
      base_url: server.url,
      prices: { input: 1000, output: 1000 },
    };
    writeFiles(run.outside, {
      'preferences.json': JSON.stringify({ schema_version: 1, profile: { ...run.profile, implementer } }),
    });
    run.write(broken);
    const result = await run.go({
      ...repairing,
      stop_when: { ...stop_when, max_verification_cycles: 3, max_repairs: 2 },
    });
    expect(result).toMatchObject({ status: 'escalate', usage: { calls: 1, input_tokens: 100 } });
    expect(result.reasons.at(-1)).toMatchObject({
      code: 'budget_exhausted',
      message: expect.stringMatching(/tokens|\$/),
    });
  });
});

describe('repair steps', () => {
  const step = (program: string, changed: string[] | null) => ({
    'step.cjs': `const fs = require('fs');\n${program}\n${changed ? `fs.writeFileSync('step.json', '${JSON.stringify({ schema_version: 1, summary: 'Regenerated.', changed_files: changed })}');` : ''}\n`,
  });
  const mend = `fs.writeFileSync('src/math.js', ${JSON.stringify(fix['src/math.js'])});`;
  const steps = { repair_steps: [{ command: 'node step.cjs', report_artifact: 'step.json' }], ...scope };

  it('run alone when there is no implementer, and their report stays out of the workspace', async () => {
    const run = loop(null, { a: {} }, step(mend, ['src/math.js']));
    run.write(broken);
    expect(await run.go({ ...repairing, ...steps })).toMatchObject({
      status: 'ready',
      applied: ['src/math.js'],
    });
    expect(run.status()).not.toContain('step.json');
  });

  it('run after the implementer’s edits', async () => {
    const run = loop(
      rightAttempt,
      { a: {} },
      step("fs.copyFileSync('src/math.js', 'NOTES.md');", ['NOTES.md']),
    );
    run.write(broken);
    expect((await run.go({ ...repairing, ...steps })).status).toBe('ready');
    expect(run.read('NOTES.md')).toBe(fix['src/math.js']);
  });

  it.each([
    ['no report', step(mend, null), 'report_missing'],
    ['a false report', step(mend, ['src/other.js']), 'report_mismatch'],
    ['a failure', step(`${mend} process.exit(1);`, []), 'write_failed'],
    [
      'a binary file',
      step(`${mend} fs.writeFileSync('src/x.bin', Buffer.from([0, 1, 0, 255]));`, [
        'src/math.js',
        'src/x.bin',
      ]),
      'mutation_limit',
    ],
    [
      'a link',
      step(`${mend} fs.symlinkSync('math.js', 'src/x.js');`, ['src/math.js', 'src/x.js']),
      'mutation_limit',
    ],
  ])('escalate on %s, and write nothing', async (_, files, code) => {
    const run = loop(null, { a: {} }, files);
    run.write(broken);
    expect(await run.go(steps)).toMatchObject({
      status: 'escalate',
      candidate: null,
      codes: expect.arrayContaining([code]),
    });
    expect(run.read('src/math.js')).toBe(broken['src/math.js']);
  });

  it('escalate for good when one is interrupted, until the user mends the code', async () => {
    const run = loop(null);
    run.write(broken);
    const check = hangingCheck(path.join(run.outside, 'pid'));
    const task = run.taskFile({ repair_steps: [{ command: check.command }], proof: { sandbox: 'off' } });
    const child = run.spawn(
      'run',
      ...task,
      '--yes',
      '--privacy-mode',
      'full-context',
      '--output-dir',
      run.out,
    );
    await check.pid();
    child.kill('SIGKILL');
    await child;
    for (let resumes = 0; resumes < 2; resumes++)
      expect(await run.panda('resume')).toMatchObject({
        status: 'escalate',
        codes: expect.arrayContaining(['interrupted_repair']),
      });
    expect(journalOf(run.out).filter(({ type }) => type === 'repair_command_started')).toHaveLength(1);
    run.write(fix);
    expect((await run.panda('resume')).status).toBe('ready');
  });
});

describe('the user’s say, with scripted seats', () => {
  it('stops and asks when a repair takes back the user’s change', async () => {
    const run = loop(writes({ 'src/math.js': calculator['src/math.js'] }));
    const own = source('a - b').replace('n / 2', 'n / 4');
    run.write({ 'src/math.js': own, 'NOTES.md': 'Quarters.\n' });
    const asks = { status: 'awaiting_approval', exit: 3, codes: ['reverts_user_change'] };
    expect(await run.go(repairing)).toMatchObject(asks);
    expect(await run.panda('resume', '--yes')).toMatchObject(asks);
    expect(run.read('src/math.js')).toBe(own);
  });

  it('runs no untried candidate, reworks it on a note, and checks it once applied', async () => {
    const run = loop([rightAttempt, mended]);
    const waits = { exit: 3, checks: [], candidate: { standing: 'untried' } };
    expect(
      await run.go(
        { ...implementing, proof: { try_candidates: false } },
        '--max-iterations',
        '1',
        '--output-dir',
        run.out,
      ),
    ).toMatchObject(waits);
    expect(await run.panda('resume', '--send-back', 'Take text too')).toMatchObject(waits);
    expect(run.written()[1].prompt).toContain('Take text too');
    expect(journalOf(run.out).filter(({ type }) => type === 'check_finished')).toEqual([]);
    expect(await run.panda('apply')).toMatchObject({ status: 'ready', checks: [{ passed: 3 }] });
    expect(run.read('src/math.js')).toContain('Number(a)');
  });
});
