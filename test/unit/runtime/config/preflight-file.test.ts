import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { decide, isApproved } from '../../../../src/core/decide';
import { preflightFile } from '../../../../src/runtime/config/preflight-file';
import { brief, fullProfile, preflight, project, run, seat, taskFile, text } from './support';

async function preflighted(task: any, options = {}) {
  const repo = project();
  const request = preflight(task, { ...options, outputDir: path.join(repo.root, 'out') });
  const prepared = await repo.prepare(request);
  const state = await prepared.drafted(
    ...(prepared.contract.researcher ? [{ type: 'research_finished' as const, brief }] : []),
  );
  const save = (content: object) =>
    repo.write({ 'out/panda_preflight.v2.json': JSON.stringify(content, null, 2) });
  const content = preflightFile(state, true, request);
  save(content);
  const file = path.join(repo.root, 'out/panda_preflight.v2.json');
  const start = (again: any = null, more = {}, profile?: any) =>
    repo.prepare(run(again, more, file), profile);
  return { repo, file, content, save, start, blocked: preflightFile(state, false, request) };
}

const drift = (moved: string) => ({ code: 'drift', message: expect.stringContaining(moved) });

test('an approvable preflight starts an approved run with no new research', async () => {
  const { start, content } = await preflighted(text('Fix add'), {
    policy: 'panel',
    testCommands: ['node --test'],
  });
  const state = (await start(null, { testCommands: [], branch: true, acceptTestChanges: true })).state();
  expect(state.contract).toMatchObject({
    goal: 'verdict',
    review_contract: false,
    kind: 'fix',
    review: { policy: 'panel' },
    mutation_policy: content.contract.mutation_policy,
    accept: { test_changes: ['*'] },
    branch: 'panda/fix-add',
  });
  expect([isApproved(state), state.approval?.apply, state.brief]).toEqual([true, true, brief]);
  expect(decide({ ...state, consented: true })).toMatchObject({ steps: [{ type: 'measure' }] });
});

describe('drift refuses the run and names what moved', async () => {
  const fields = { auto_repair: { enabled: true }, mutation_policy: { allowed_paths: ['src/'] } };
  const task = taskFile(fields);
  const { repo, file, start, content, save, blocked } = await preflighted(task);

  test('but the same task in another file or layout is none', async () => {
    expect(isApproved((await start(taskFile(fields))).state())).toBe(true);
  });

  test.each<[string, any, object?, any?]>([
    ['the task (objective)', taskFile({ ...fields, objective: 'Else' })],
    ['the task', taskFile({ auto_repair: fields.auto_repair })],
    ['the task', taskFile({ ...fields, accept: { weak_evidence: true } })],
    [
      'the mutation limits (allowed_paths)',
      taskFile({ ...fields, mutation_policy: { allowed_paths: ['.'] } }),
    ],
    ['the repair policy (cycles)', task, { maxIterations: 3 }],
    ['the checks (commands)', task, { testCommands: ['make'] }],
    ['the review policy', task, { policy: 'specialists' }],
    ['the seats (a, b)', task, { noReview: true }],
    ['the seats (b)', task, {}, { ...fullProfile, agents: [seat('a'), seat('b', { effort: 'low' })] }],
    ['needs an implementer', task, {}, { agents: fullProfile.agents }],
  ])('%s', async (moved, again, options, profile) => {
    await expect(start(again, options, profile)).rejects.toMatchObject(drift(moved));
  });

  test('the workspace', async () => {
    await expect(project().prepare(run(null, {}, file))).rejects.toMatchObject(
      drift(`the workspace (${repo.root}, now `),
    );
  });

  test.each([
    ['blocked', blocked, 'was blocked'],
    ['unblocked by hand', { ...blocked, status: 'approvable' }, 'has been edited'],
    [
      'widened by hand',
      { ...content, contract: { ...content.contract, needs_approval: true } },
      'has been edited',
    ],
    ['of version 1', { schema_version: 1, status: 'approvable' }, 'older version 1'],
    ['of another kind', { objective: 'x' }, 'is not a preflight file'],
  ])('a file that is %s authorises nothing', async (_, other, message) => {
    save(other);
    await expect(start()).rejects.toMatchObject({
      code: 'bad_preflight',
      message: expect.stringContaining(message),
    });
    save(content);
  });

  test('a file that an editor saved in another encoding still counts', async () => {
    writeFileSync(file, Buffer.from(`\ufeff${JSON.stringify(content)}\r\n`, 'utf16le'));
    expect(isApproved((await start()).state())).toBe(true);
  });

  test('the snapshot, with its files', async () => {
    repo.write({ 'src/other.js': 'changed', 'notes.txt': 'new' });
    await expect(start()).rejects.toMatchObject(drift('the workspace snapshot (notes.txt, src/other.js)'));
  });
});

test('the privacy mode is bound, and holds when the run leaves it out', async () => {
  const { start } = await preflighted(taskFile({}), { privacyMode: 'advisory-summary' });
  expect((await start()).contract.privacy_mode).toBe('advisory-summary');
  await expect(start(null, { privacyMode: 'full-context' })).rejects.toMatchObject(
    drift('the privacy mode (advisory-summary, now full-context)'),
  );
});

test('a base that moved is drift, even when the files are the same', async () => {
  const { repo, start } = await preflighted(taskFile({}));
  repo.git('rm', '-q', '--cached', 'src/other.js');
  repo.git('commit', '-qm', 'Untrack');
  await expect(start()).rejects.toMatchObject(drift('the base (HEAD'));
});
