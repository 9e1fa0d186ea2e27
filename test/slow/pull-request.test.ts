import { chmodSync, mkdirSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { openPanda, type RunEvent } from '../../src/api';
import { calculator, finding, fix } from '../support/calculator';
import { repository, temporaryFolder, writeFiles } from '../support/repository';
import { scenario, type Script } from '../support/scenario';

/** A clone with work of its own, and a host on which request 7 is for a release branch that the clone has never seen. */
function hosted(a: Script = {}, kind = 'pull') {
  const run = scenario(
    { ...calculator, '.panda/config.json': '{"proof":{"run_reproductions":true}}' },
    { a },
  );
  const folder = path.join(temporaryFolder('host'), 'shop', 'till');
  mkdirSync(folder, { recursive: true });
  const host = repository({ 'other.js': '' }, folder);
  host.git('fetch', '--quiet', run.root, 'main');
  host.git('switch', '--quiet', '-c', 'release', 'FETCH_HEAD');
  host.commit({ 'released.js': '1\n' });
  host.git('switch', '--quiet', '--detach');
  host.write(fix);
  host.git('add', '.');
  host.git('commit', '-m', 'Add up properly');
  const head = host.git('rev-parse', 'HEAD');
  host.git('switch', '--quiet', 'release');
  const base = host.commit({ 'later.js': '2\n' });
  host.git('update-ref', `refs/${kind}/7/head`, head);
  const merge = () =>
    host.git(
      'update-ref',
      `refs/${kind}/7/merge`,
      host.git('commit-tree', '-p', base, '-p', head, '-m', 'Merge', 'HEAD^{tree}'),
    );
  run.git('remote', 'add', 'origin', folder);
  run.write({ 'mine.js': '3\n' });
  const reviewed = () => run.requests('a').at(-1);
  return { run, head, base, merge, reviewed };
}
const files = Object.keys(fix).map((file) => `file:${file}`);

test.each(['pull', 'merge-requests'])(
  'refs/%s gives the real base, and the clone is left as it was',
  async (kind) => {
    const { run, merge, reviewed } = hosted({}, kind);
    merge();
    const state = () => [
      run.git('status', '--short', '--branch'),
      run.git('for-each-ref'),
      readdirSync(path.join(run.root, '.git'), { recursive: true }).sort(),
    ];
    const before = state();
    expect(await run.panda('review', '--pr', '7')).toMatchObject({ status: 'advised' });
    expect(reviewed()).toMatchObject({ evidence: files, prompt: expect.stringContaining('Add up properly') });
    expect(state()).toEqual(before);
  },
);

test('a base is never guessed', async () => {
  const { run, reviewed } = hosted();
  expect((await run.panda('review', '--pr', '8')).error.message).toContain('no pull request 8');
  expect((await run.panda('review', '--pr', '7')).error.message).toContain('--base');
  run.git('fetch', '--quiet', 'origin');
  await run.panda('review', '--pr', '7', '--base', 'origin/release');
  expect(reviewed().evidence).toEqual(files);
});

test('gh gives the base and the description, here through the API', async () => {
  const { run, head, base, reviewed } = hosted();
  const view = {
    url: 'https://host.invalid/shop/till/pull/7',
    title: 'Mend the sum',
    body: 'Carts were short.',
    baseRefName: 'release',
    baseRefOid: base,
    headRefOid: head,
  };
  const bin = temporaryFolder('bin');
  writeFiles(bin, { gh: `#!/usr/bin/env node\nconsole.log(${JSON.stringify(JSON.stringify(view))});\n` });
  chmodSync(path.join(bin, 'gh'), 0o755);
  const env = { ...process.env, ...run.env, PATH: [bin, process.env.PATH].join(path.delimiter) };
  const panda = await openPanda({ workspace: run.root, env });
  await expect(panda.review({ target: { pr: 7 } })).rejects.toMatchObject({ code: 'no_consent' });

  const events: RunEvent[] = [];
  const result = await panda.review({
    target: { pr: 7 },
    privacyMode: 'full-context',
    onEvent: (event) => events.push(event),
  });
  expect(result).toMatchObject({ exit_code: 0, base: { label: expect.stringContaining('with release') } });
  expect(reviewed()).toMatchObject({ evidence: files, prompt: expect.stringContaining('Carts were short.') });
  expect(events).toMatchObject([
    { type: 'started', seat: 'a' },
    { type: 'finished', seat: 'a' },
  ]);
});

test("no reproduction runs, whatever the project's settings say", async () => {
  const reproduction = { path: 'test/new.test.js', content: 'throw new Error();\n' };
  const { run, merge } = hosted({ review: { verdict: 'revise', findings: [finding({ reproduction })] } });
  merge();
  const { findings } = await run.panda('review', '--pr', '7');
  expect(findings[0].reproduction).toEqual(reproduction);
  expect((await run.panda('review', '--pr', '7', '--run-reproductions')).exit).toBe(2);
});
