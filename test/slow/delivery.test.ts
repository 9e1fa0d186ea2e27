import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { calculator, fix, quickly, source } from '../support/calculator';
import { attempt, broken, implementing, loop, repairing, rightAttempt } from '../support/loop';
import { bytesOf, hangingCheck } from '../support/watch-run';

/** Starts a task and returns once its first check of the workspace is under way. */
async function held(run: ReturnType<typeof loop>, fields: object, ...flags: string[]) {
  const file = path.join(run.outside, 'pid');
  const check = hangingCheck(file);
  const result = run.go({ ...fields, build_commands: [check.command], proof: { sandbox: 'off' } }, ...flags);
  await check.pid();
  return () => {
    rmSync(file);
    return result;
  };
}

describe('the user typing during a run, with scripted seats', () => {
  it.each([
    ['writes', implementing, {}, []],
    ['repairs', repairing, broken, ['NOTES.md']],
  ])(
    'in another file while Panda %s: the change lands, stale, one step from ready',
    async (_, fields, own, alsoCommitted) => {
      const run = loop(rightAttempt);
      run.write(own);
      const carryOn = await held(run, fields, '--branch', 'sum');
      run.write({ 'NOTES.md': 'Mine.\n' });
      expect(await carryOn()).toMatchObject({ status: 'stale', exit: 1, reasons: [{ paths: ['NOTES.md'] }] });
      expect([run.read('src/math.js'), run.read('NOTES.md')]).toEqual([fix['src/math.js'], 'Mine.\n']);
      expect((await run.panda('resume')).status).toBe('ready');
      expect(run.git('diff', '--name-only', 'main', 'sum').split('\n')).toEqual([
        ...alsoCommitted,
        ...Object.keys(fix),
      ]);
    },
  );

  it('in a file that the change touches: nothing is written until that edit is set aside', async () => {
    const run = loop(rightAttempt);
    const carryOn = await held(run, implementing);
    run.write({ 'src/math.js': `${calculator['src/math.js']}// Mine.\n` });
    const typed = bytesOf(run.root);
    const outOfDate = { status: 'escalate', codes: ['drift'], applied: [] };
    expect(await carryOn()).toMatchObject(outOfDate);
    expect(await run.panda('apply')).toMatchObject(outOfDate);
    expect(bytesOf(run.root)).toEqual(typed);

    run.write(calculator);
    expect((await run.panda('apply')).status).toBe('ready');
    expect([run.written().length, run.reviewed().length]).toEqual([1, 1]);
  });

  it('after ready: the run is stale, and resume judges what is there now', async () => {
    const run = loop(rightAttempt);
    expect((await run.go(implementing)).status).toBe('ready');
    expect(await run.panda('abort')).toMatchObject({ exit: 2, codes: ['already_ended'] });
    expect(await run.panda('apply')).toMatchObject({ exit: 2, codes: ['no_candidate'] });
    expect(await run.panda('resume')).toMatchObject({ status: 'ready', usage: { calls: 3 } });

    run.write({ 'src/math.js': source('b ? 0 : a') });
    expect((await run.panda('inspect')).status).toBe('stale');
    expect(await run.panda('resume')).toMatchObject({ status: 'repair_required', codes: ['tests_failed'] });
    expect(await run.panda('undo')).toMatchObject({
      exit: 1,
      restored: ['test/sum.test.js'],
      left: ['src/math.js'],
    });
    expect([run.written().length, run.read('src/math.js')]).toEqual([1, source('b ? 0 : a')]);
  });
});

describe('edits, from the seat to the disk', () => {
  it('keep line ends, encodings, tabs and dollar signs, and a refused batch writes nothing', async () => {
    const latin = (text: string) => Buffer.from(text, 'latin1');
    const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
    const cases = [
      ['crlf.ini', 'a=1\r\nb=2\r\n', 'a=1\n', 'a=3\nc=4\n', 'a=3\r\nc=4\r\nb=2\r\n'],
      ['latin.c', latin('// caf\xe9\nx=1\n'), 'x=1', 'x=2', latin('// caf\xe9\nx=2\n')],
      ['gbk.c', latin('// \xd6\xd0\nx=1\n'), 'x=1', 'x=2', latin('// \xd6\xd0\nx=2\n')],
      ['run.ps1', utf16('x=1\r\n'), 'x=1', 'x=2', utf16('x=2\r\n')],
      ['rules.mk', 'all:\n\techo a\n', '    echo a\n', '    echo b\n', 'all:\n\techo b\n'],
      ['dollars.txt', 'A;B;C', 'B', 'x=$$+$&', 'A;x=$$+$&;C'],
    ] as const;
    const good = [
      ...rightAttempt.edits,
      ...cases.map(([name, , old_text, new_text]) => ({ path: `lib/${name}`, old_text, new_text })),
    ];
    const files = {
      ...Object.fromEntries(cases.map(([name, before]) => [`lib/${name}`, before])),
      'lib/long.js': 'real();\n'.repeat(200),
      'lib/two.js': 'function a() {\n  return null;\n}\nfunction b() {\n  return null;\n}\n',
    };
    const run = loop(
      [
        { edits: [...good, { path: 'lib/long.js', content: 'real();\n// ... rest unchanged\n' }] },
        { edits: [...good, { path: 'lib/two.js', old_text: 'return null;', new_text: 'return 1;' }] },
        { edits: good },
      ],
      { a: {} },
      files,
    );
    const result = await run.go({
      ...implementing,
      mutation_policy: { allowed_paths: ['src/', 'test/', 'lib/'] },
    });
    expect(result).toMatchObject({ status: 'ready', cycle: 1 });
    expect(
      run
        .written()
        .map(
          ({ prompt }) => /is a placeholder|lines 2, 5/.exec(prompt.split('## Sent back')[1] ?? '') !== null,
        ),
    ).toEqual([false, true, true]);
    for (const [name, , , , after] of cases)
      expect(readFileSync(path.join(run.root, 'lib', name)), name).toEqual(Buffer.from(after));
    expect(run.status()).not.toMatch(/long|two/);
  });

  it.each(['../outside.js', '.git/hooks/pre-commit'])('never reach %s', async (name) => {
    const run = loop(attempt('a + b', { [name]: '1\n' }));
    expect(await run.go(implementing)).toMatchObject({ status: 'escalate', codes: ['mutation_limit'] });
    expect(() => run.read(name)).toThrow('ENOENT');
    expect(run.status()).toBe('');
  });
});

describe('--branch and --offline', () => {
  it('commits nothing for a failed run, nor under --no-git, and refuses a name that is taken', async () => {
    const run = loop(null, { a: {} }, { '.panda/config.json': '{ "branch": true }\n' });
    run.write(broken);
    expect((await run.go()).status).toBe('repair_required');
    run.write(fix);
    expect((await run.go({}, '--no-git')).status).toBe('ready');
    expect((await run.go({}, '--branch', 'main')).exit).toBe(2);
    expect(run.git('branch', '--format=%(refname:short)')).toBe('main');
    expect((await run.go({}, '--branch', 'sum')).status).toBe('ready');
    expect(run.git('diff', '--name-only', 'main', 'sum').split('\n')).toEqual(Object.keys(fix));
  });

  it('tests the wiring with labelled stand-ins and the real checks, and never says ready', async () => {
    const run = loop(rightAttempt);
    run.write(fix);
    const { stdout, exitCode } = await run.spawn('run', ...run.taskFile(repairing), '--yes', '--offline');
    expect([exitCode, stdout]).toEqual([
      0,
      expect.stringMatching(/stand-in-1 \(scripted\)[^]*Checks passed/),
    ]);
    run.write(broken);
    expect(await run.go(repairing, '--offline')).toMatchObject({ exit: 1, checks: [{ failed: 1 }] });
    run.commit(fix);
    const written = await run.panda('run', '--task', 'Make half round', ...quickly, '--yes', '--offline');
    expect(written).toMatchObject({ status: 'checks_passed', exit: 0, applied: [] });
    expect(await run.panda('run', '--offline')).toMatchObject({ status: 'checks_passed', exit: 0 });
    expect([...run.requests('a'), ...run.requests('writer'), run.status()]).toEqual(['']);
  });
});
