import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { calculator, finding, fix, quickly } from '../support/calculator';
import { broken, loop, repairing, rightAttempt } from '../support/loop';
import { repository, writeFiles } from '../support/repository';

const fileOf = ({ out }: { out: string }) => path.join(out, 'panda_preflight.v2.json');

function summarised(changed_files: string[]) {
  const text = JSON.stringify({
    schema_version: 1,
    artifact_kind: 'implementation_summary',
    objective: 'Make add return the sum',
    behavior_changes: ['Sums are now right'],
    changed_files,
    tests: ['node --test'],
    risks: [],
  });
  const sha256 = createHash('sha256').update(text).digest('hex');
  return {
    text,
    fields: { implementation_summary_artifact: { path: 'summary.json', sha256, provenance_mode: 'scratch' } },
  };
}

describe('a preflight, with scripted seats', () => {
  it('binds everything, and each drift is named and starts nothing', async () => {
    const run = loop(rightAttempt);
    const summary = summarised(Object.keys(broken));
    run.write({ ...broken, 'summary.json': summary.text });
    const fields = { ...repairing, ...summary.fields };
    expect((await run.panda('preflight', ...run.taskFile(fields), '--output-dir', run.out)).status).toBe(
      'approvable',
    );
    const attempt = (changes: object = {}, ...flags: string[]) =>
      run.panda(
        'run',
        ...run.taskFile({ ...fields, ...changes }),
        '--require-preflight',
        fileOf(run),
        ...flags,
      );
    const expectDrift = async (named: string, changes: object = {}, ...flags: string[]) =>
      expect(await attempt(changes, ...flags)).toMatchObject({
        exit: 2,
        error: { code: 'drift', message: expect.stringContaining(named) },
      });
    const seat = (profile: object) =>
      writeFiles(run.outside, { 'preferences.json': JSON.stringify({ schema_version: 1, profile }) });

    await expectDrift('the task (objective)', { objective: 'Another' });
    await expectDrift('the repair policy', {
      auto_repair: { enabled: true, allow_review_only_findings: true },
    });
    await expectDrift('the mutation limits', { mutation_policy: { max_changed_lines: 5 } });
    await expectDrift('the checks', {}, '--test-command', 'node --test test');
    await expectDrift('the review policy', {}, '--policy', 'specialists');
    await expectDrift('advisory-summary', {}, '--privacy-mode', 'advisory-summary');
    await expectDrift('the workspace (', {}, '--workspace', repository(calculator).root);
    seat({ ...run.profile, agents: [{ ...run.profile.agents[0], model: 'another' }] });
    await expectDrift('the seats');
    seat(run.profile);
    run.write({ 'summary.json': `${summary.text} ` });
    await expectDrift('summary');
    run.write({ 'summary.json': summary.text, 'src/math.js': '' });
    await expectDrift('src/math.js');
    run.write(broken);
    expect((await run.panda('runs')).runs).toHaveLength(1);
    expect((await attempt()).status).toBe('ready');
  });

  it('carries its research into the run of a task in words', async () => {
    const run = loop(rightAttempt);
    const task = ['--task', 'Make add return the sum', ...quickly];
    expect((await run.panda('preflight', ...task, '--output-dir', 'out')).status).toBe('approvable');
    const result = await run.panda(
      'run',
      ...task,
      '--require-preflight',
      'out/panda_preflight.v2.json',
      '--output-dir',
      'loop',
    );
    expect(result).toMatchObject({ status: 'ready', applied: Object.keys(fix) });
    expect(run.requests('writer', 'research')).toHaveLength(1);
    expect((await run.panda('inspect', '--output-dir', 'loop')).status).toBe('ready');
  });

  it.each([
    ['a failed reviewer', { exit: 1 }, {}, 'review_incomplete'],
    [
      'a blocker',
      { verdict: 'revise', findings: [finding({ quote: 'Make add return the sum' })] },
      {},
      'blocking_finding',
    ],
    ['a verifier that cannot fail', {}, { verification_commands: ['node --test || true'] }, 'guardrail'],
    [
      'a path outside the workspace',
      {},
      { ...repairing, mutation_policy: { allowed_paths: ['../'] } },
      'guardrail',
    ],
  ])('authorises nothing after %s', async (_, preflight, fields, code) => {
    const run = loop(rightAttempt, { a: { preflight } });
    run.write(fix);
    const task = run.taskFile(fields);
    expect(await run.panda('preflight', ...task, '--output-dir', run.out)).toMatchObject({
      status: 'revise_required',
      exit: 1,
      codes: [code],
    });
    expect(await run.panda('run', ...task, '--require-preflight', fileOf(run))).toMatchObject({
      exit: 2,
      codes: ['bad_preflight'],
    });
    if (code === 'guardrail')
      expect(await run.go(fields)).toMatchObject({ status: 'revise_required', checks: [] });
  });

  it('is not approvable if the workspace changes meanwhile', async () => {
    const run = loop(null);
    run.write(fix);
    const [, seat, ...rest] = run.profile.agents[0].command;
    const typing = `data:text/javascript,import fs from 'node:fs';fs.writeFileSync(${JSON.stringify(path.join(run.root, 'typed.js'))},'1')`;
    run.profile.agents[0].command = ['node', '--import', typing, seat, ...rest];
    writeFiles(run.outside, {
      'preferences.json': JSON.stringify({ schema_version: 1, profile: run.profile }),
    });
    expect(await run.panda('preflight', ...run.taskFile())).toMatchObject({
      status: 'revise_required',
      codes: ['drift'],
    });
  });

  it('authorises nothing from an older or an edited file', async () => {
    const run = loop(null);
    run.write(fix);
    await run.panda('preflight', ...run.taskFile(), '--output-dir', run.out);
    const file = JSON.parse(readFileSync(fileOf(run), 'utf8'));
    for (const edit of [{ schema_version: 1 }, { contract: { ...file.contract, objective: 'Another' } }]) {
      writeFiles(run.outside, { 'other.json': JSON.stringify({ ...file, ...edit }) });
      expect(
        await run.panda('run', '--require-preflight', path.join(run.outside, 'other.json')),
      ).toMatchObject({ exit: 2, codes: ['bad_preflight'] });
    }
  });
});

describe('an implementation summary', () => {
  it('is drafted with its hash, and a later task can name it', async () => {
    const run = loop(null);
    run.write(fix);
    await run.go({}, '--output-dir', run.out);
    const [sha256, name] = readFileSync(
      path.join(run.out, 'panda_implementation_summary.sha256'),
      'utf8',
    ).split(/\s+/);
    const named = { implementation_summary_artifact: { path: path.join(run.out, name), sha256 } };
    expect((await run.go(named, '--privacy-mode', 'advisory-summary')).status).toBe('ready');
    expect(run.reviewed().at(-1).prompt).toContain(sha256);
  });

  it('must match its hash and the change, and stands in for the diff under advisory-summary', async () => {
    const run = loop(null);
    const advisory = ['--privacy-mode', 'advisory-summary'];
    const [partial, whole] = [summarised(['src/math.js']), summarised(Object.keys(fix))];
    run.write({ ...fix, 'summary.json': partial.text });
    for (const { fields } of [partial, whole])
      expect(await run.go(fields, ...advisory)).toMatchObject({ exit: 2, codes: ['summary_mismatch'] });

    run.write({ 'summary.json': whole.text });
    expect((await run.go(whole.fields, ...advisory)).status).toBe('ready');
    expect(run.reviewed()[0].prompt).toContain('Sums are now right');
    expect(JSON.stringify(run.requests('a'))).not.toContain('return a + b');
  });
});
