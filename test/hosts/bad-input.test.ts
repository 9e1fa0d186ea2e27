import { rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { calculator, fix } from '../support/calculator';
import { chatReply, mockServer } from '../support/mock-server';
import { temporaryFolder, writeFiles } from '../support/repository';
import { scenario } from '../support/scenario';

describe('bad input gets one message with the cause and the next step', () => {
  it.each([
    [['check', '--workspace', 'nowhere'], 'no_folder', /nowhere is not a folder/],
    [['review', '--plan', 'empty.md'], 'empty', /plan is empty/],
    [['review', '--plan', 'absent.md'], 'bad_file', /absent.md does not exist/],
    [['check', '--base', 'nothing'], 'ref', /nothing/],
    [['check', '--kinds', 'fix'], 'usage', /Did you mean --kind/],
    [['run'], 'usage', /--task TEXT/],
  ])('%j', async (args, code, message) => {
    const run = scenario({ ...calculator, 'empty.md': ' \n' }, { a: {} });
    const result = await run.panda(...args);
    expect(result).toMatchObject({
      status: 'error',
      exit: 2,
      error: { code: expect.stringContaining(code), message: expect.stringMatching(message) },
    });
    expect(run.requests('a')).toEqual([]);
  });

  it('no seat', async () => {
    const run = scenario(calculator);
    run.write(fix);
    expect(await run.panda('review')).toMatchObject({
      exit: 2,
      error: { code: 'no_seat', message: expect.stringContaining('panda setup') },
    });
  });

  it('no consent: nothing is sent or recorded', async () => {
    const run = scenario(calculator, { a: {} });
    run.write(fix);
    const { exitCode, stdout, stderr } = await run.spawn('review');
    expect([exitCode, stdout, run.requests('a')]).toEqual([2, '', []]);
    expect(stderr).toMatch(/^Nothing was sent\..*--privacy-mode full-context.*$/);
    expect((await run.panda('runs')).runs).toEqual([]);
  });

  it('no git', async () => {
    const run = scenario(calculator);
    const PATH = temporaryFolder();
    symlinkSync(process.execPath, path.join(PATH, 'node'));
    const { exitCode, stderr } = await execa('node', [process.env.PANDA_TEST_CLI, 'check'], {
      cwd: run.root,
      env: { PATH },
      reject: false,
    });
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/^.*[Ii]nstall.*$/)]);
  });

  it('a folder that is no repository can still have a plan reviewed', async () => {
    const run = scenario({ ...calculator, 'PLAN.md': 'Make add return the sum.\n' }, { a: {} });
    rmSync(path.join(run.root, '.git'), { recursive: true });
    expect(await run.panda('review', '--plan', 'PLAN.md')).toMatchObject({ status: 'advised', exit: 0 });
  });

  it.each([
    [
      'a wrong key',
      { status: 401, body: { error: { message: 'Incorrect API key.' } } },
      /key.*MY_KEY|MY_KEY.*key/is,
    ],
    ['a reply that is not JSON', chatReply('It looks fine to me.'), /JSON/],
    ['a server that is down', null, /127\.0\.0\.1/],
  ])('%s leaves the review incomplete', async (_name, answer, cause) => {
    const server = await mockServer(answer ? [answer] : []);
    if (!answer) await server.close();
    const run = scenario(calculator);
    const seat = { name: 'api', backend: 'openai', model: 'm', base_url: server.url, api_key_env: 'MY_KEY' };
    writeFiles(run.outside, {
      'preferences.json': JSON.stringify({ schema_version: 1, profile: { agents: [seat] } }),
    });
    Object.assign(run.env, { MY_KEY: 'made-up-key-for-a-test' });
    run.write(fix);

    const result = await run.panda('review');
    expect(result).toMatchObject({
      status: 'incomplete',
      exit: 1,
      reviews: [{ outcome: 'failed' }],
      reasons: [{ message: expect.stringMatching(cause) }],
    });
    expect(result.next).toContain('resume');
  });
});
