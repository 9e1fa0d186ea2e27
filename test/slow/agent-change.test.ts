// Random git operations by an agent, the person and a colleague. The model knows who wrote each file.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  baseOf,
  firstPin,
  pinAfterRest,
  pinAtCommit,
  pinAtFailure,
} from '../../src/runtime/agent/agent-base';
import { openTrees } from '../support/changes';
import { repository, temporaryFolder, writeFiles } from '../support/repository';

const operations = [
  'write',
  'delete',
  'commit',
  'amend',
  'switch',
  'branch',
  'merge',
  'rebase',
  'push',
  'pull',
  'pull --rebase',
  'stash',
  'colleague',
  'person edits',
  'person commits',
] as const;

async function play(steps: (typeof operations)[number][]) {
  const repo = repository(
    Object.fromEntries([...Array(12).keys()].map((index) => [`old-${index}`, `${index}\n`])),
  );
  const { git } = repo;
  git('branch', '-M', 'trunk');
  git('checkout', '-qb', 'other');
  repo.commit({ 'person-other': 'x\n' }, 'Other');
  git('checkout', '-q', 'trunk');
  repo.commit({ 'person-trunk': 'x\n' }, 'Trunk');
  const remote = temporaryFolder('remote');
  git('clone', '-q', '--bare', '.', remote);
  git('remote', 'add', 'origin', remote);
  git('fetch', '-q');
  const colleague = path.join(temporaryFolder('colleague'), 'clone');
  git('clone', '-q', remote, colleague);
  const theirs = (...args: string[]) => execFileSync('git', args, { cwd: colleague, stdio: 'pipe' });

  const workspace = await openTrees(repo.root);
  const snapshot = async () => (await workspace.snapshot()).tree;
  let pin = await firstPin(workspace, await snapshot());
  const attempt = (...args: string[]) => {
    try {
      git(...args);
    } catch {
      // Git refuses a step that would lose work, and the sequence goes on without it.
      for (const undo of ['rebase', 'merge']) if (git('status').includes(undo)) git(undo, '--abort');
    }
  };

  for (const [index, step] of steps.entries()) {
    if (step === 'write') repo.write({ [`agent-${index}`]: 'x\n' });
    else if (step === 'delete') repo.write({ [`old-${index}`]: null });
    else if (step === 'commit') repo.commit({ [`old-${index}`]: null }, `Agent ${index}`);
    else if (step === 'amend')
      attempt(
        'commit',
        '-qa',
        '--amend',
        '-m',
        `Amended ${index}`,
        ...(git('log', '-1', '--format=%s').startsWith('Agent') ? [] : ['--dry-run']),
      );
    else if (step === 'switch')
      attempt('checkout', '-q', git('branch', '--show-current') === 'trunk' ? 'other' : 'trunk');
    else if (step === 'branch') git('checkout', '-qb', `topic-${index}`);
    else if (step === 'merge') attempt('merge', '-q', '--no-edit', 'other');
    else if (step === 'rebase') attempt('rebase', '-q', 'other');
    else if (step === 'push') attempt('push', '-q', 'origin', 'HEAD:trunk');
    else if (step === 'stash') git('stash', '-qu');
    else if (step === 'colleague') {
      theirs('pull', '-q', '--ff-only');
      writeFiles(colleague, { [`colleague-${index}`]: 'x\n' });
      theirs('add', '-A');
      theirs('commit', '-qm', `Colleague ${index}`);
      theirs('push', '-q');
    } else if (step.startsWith('pull'))
      attempt('pull', '-q', '--no-edit', step === 'pull' ? '--no-rebase' : '--rebase', 'origin', 'trunk');
    else {
      // The agent's turn ends without a pass, and the person works before the next.
      const then = await snapshot();
      pin = pinAtFailure(pin, await baseOf(workspace, pin, then));
      repo.write({ [`person-${index}`]: 'x\n' });
      if (step === 'person commits') {
        git('add', `person-${index}`);
        git('commit', '-qm', `Person ${index}`, `person-${index}`);
      }
      pin = await pinAfterRest(workspace, pin, then, await snapshot());
    }
  }

  const now = await snapshot();
  const files = await workspace.list(now);
  const agents = [
    ...files.filter((file) => file.startsWith('agent-')),
    ...[...Array(12).keys()].map((index) => `old-${index}`).filter((file) => !files.includes(file)),
  ];
  const judged = await workspace.changes((await baseOf(workspace, pin, now)).tree, now);
  expect(judged.map((change) => change.path).sort()).toEqual(agents.sort());
}

it("judges all that the agent did, and nothing of anyone else's", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.constantFrom(...operations), { minLength: 3, maxLength: 12, size: 'max' }),
      play,
    ),
    {
      seed: Number(process.env.PANDA_TEST_SEED ?? 18),
      numRuns: Number(process.env.PANDA_TEST_RUNS ?? 25),
      endOnFailure: true,
      examples: [
        [['colleague', 'pull', 'rebase']],
        [['commit', 'push', 'colleague', 'pull']],
        [['commit', 'switch', 'person commits', 'switch']],
        [['person edits', 'stash', 'delete']],
      ],
    },
  );
});

it('holds a reset or an amendment of an earlier commit against the agent', async () => {
  const repo = repository({ a: '1\n' });
  repo.commit({ b: '1\n', c: '1\n' });
  const workspace = await openTrees(repo.root);
  const pin = await firstPin(workspace, (await workspace.snapshot()).tree);
  const judged = async () => {
    const { tree } = await workspace.snapshot();
    return (await workspace.changes((await baseOf(workspace, pin, tree)).tree, tree)).map(
      (change) => change.path,
    );
  };
  repo.git('rm', '-q', 'b');
  repo.git('commit', '-q', '--amend', '--no-edit');
  expect(await judged()).toEqual(['b']);
  repo.git('reset', '-q', '--hard', 'HEAD~1');
  expect(await judged()).toEqual(['b', 'c']);
});

it('moves past what has passed and been committed, although a stray file lies about', async () => {
  const repo = repository({ a: '1\n' });
  const workspace = await openTrees(repo.root);
  const start = await firstPin(workspace, (await workspace.snapshot()).tree);
  repo.write({ feature: '1\n', stray: '1\n' });
  const { tree } = await workspace.snapshot();
  repo.git('add', 'feature');
  repo.git('commit', '-qm', 'Feature');
  const pin = await pinAtCommit(workspace, start, await baseOf(workspace, start, tree), tree);
  expect(await workspace.list((await baseOf(workspace, pin, tree)).tree)).toEqual(['a', 'feature']);
});
