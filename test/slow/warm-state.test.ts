// Random days of edits, commits and changes to ignored files, all checked with one state folder.
import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { temporaryFolder } from '../support/repository';
import { shellScenario } from '../support/shell-tests';

const start = {
  '.gitignore': '*.db\nlocal/\n',
  'test/db.t': '[ ! -e dev.db ] || grep -q v1 dev.db\n',
  'test/rate.t': '[ -e rate.json ] || echo 20 > rate.json\ngrep -q 20 rate.json\n',
};

const edits = {
  improve: (serial: number) => ({ 'src/a.txt': `good ${serial}\n` }),
  break: (serial: number) => ({ 'src/a.txt': `bad ${serial}\n` }),
  bendTest: () => ({ 'test/a.t': 'grep -q bad src/a.txt\n' }),
  restoreTest: () => ({ 'test/a.t': 'grep -q good src/a.txt\n' }),
  goodDatabase: () => ({ 'dev.db': 'v1' }),
  badDatabase: () => ({ 'dev.db': 'v2' }),
  noDatabase: () => ({ 'dev.db': null }),
  editByProduct: () => ({ 'rate.json': '99\n' }),
  dropByProduct: () => ({ 'rate.json': null }),
  needLocalFile: () => ({ 'test/local.t': '[ -e local/cap ]\n', 'local/cap': '' }),
  dropLocalFile: () => ({ local: null }),
  dropLocalTest: () => ({ 'test/local.t': null }),
};

/** Each turn is one or two things that happen between checks. */
const days = fc.array(
  fc.array(fc.constantFrom('commit', ...Object.keys(edits)), { minLength: 1, maxLength: 2 }),
  {
    minLength: 4,
    maxLength: 4,
  },
);
const numRuns = Number(process.env.PANDA_TEST_DAYS ?? 3);

async function live(turns: string[][], afterTurn: (repo: ReturnType<typeof shellScenario>) => Promise<void>) {
  const repo = shellScenario(start);
  let serial = 0;
  repo.write(edits.improve(serial));
  expect((await repo.check()).exit).toBe(0);
  for (const turn of turns) {
    for (const action of turn) {
      if (action === 'commit') repo.commit();
      repo.write((edits[action] ?? edits.improve)(++serial));
    }
    await afterTurn(repo);
  }
}

const timeout = 60_000 * numRuns;

it("never exits with 0 while the project's own tests fail", { timeout }, async () => {
  const property = fc.asyncProperty(days, (turns) =>
    live(turns, async (repo) => {
      const { exit } = await repo.check();
      expect(exit === 0 && !repo.ownTestsPass()).toBe(false);
    }),
  );
  const examples = [[[['goodDatabase'], ['badDatabase'], ['noDatabase', 'editByProduct']]]] as [string[][]][];
  await fc.assert(property, { seed: 13, numRuns, examples, endOnFailure: true });
});

it('gives the verdict that --fresh gives', { timeout }, async () => {
  const verdict = ({ status, codes, cross_check }) => ({ status, codes, state: cross_check?.state });
  const property = fc.asyncProperty(days, (turns) =>
    live(turns, async (repo) =>
      expect(verdict(await repo.check())).toEqual(verdict(await repo.check('--fresh'))),
    ),
  );
  const examples = [[[['needLocalFile'], ['commit'], ['dropLocalFile']]]] as [string[][]][];
  await fc.assert(property, { seed: 31, numRuns, examples, endOnFailure: true });
});

it('resumes a check after a commit, but not on a branch that lacks its base', async () => {
  const repo = shellScenario(start);
  repo.git('branch', 'older');
  repo.commit({ 'test/more.t': 'true\n' });
  repo.write(edits.improve(1));
  await repo.check();
  repo.commit();
  repo.write(edits.improve(2));
  expect((await repo.panda('resume')).status).toBe('checks_passed');
  repo.git('checkout', '-qf', 'older');
  expect(await repo.panda('resume')).toMatchObject({ exit: 2, error: { code: 'other_branch' } });
});

it('does not blame the change for a service that has stopped since the old code last ran', async () => {
  const service = path.join(temporaryFolder(), 'up');
  writeFileSync(service, '');
  const repo = shellScenario({ 'test/service.t': `[ -e ${service} ]\n` });
  repo.write(edits.improve(1));
  expect((await repo.check()).exit).toBe(0);
  rmSync(service);
  repo.write(edits.improve(2));
  expect(await repo.check()).toMatchObject({
    codes: ['check_error'],
    reasons: [{ message: expect.stringContaining('now fails without the change too') }],
  });
  writeFileSync(service, '');
  expect((await repo.panda('resume')).status).toBe('checks_passed');
  repo.write(edits.break(3));
  expect((await repo.check()).codes).toEqual(['regression']);
});
