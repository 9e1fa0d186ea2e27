// Tests that pass in the workspace and need something there that a snapshot lacks.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { shellScenario } from '../support/shell-tests';

const better = (serial = 1) => ({ 'src/a.txt': `good ${serial}\n` });
const complete = { codes: [], status: 'checks_passed', cross_check: { state: 'complete' } };
const said = (result) => result.reasons.map(({ message }) => message).join('\n');
const mendsOf = (result) => result.notes.filter((note) => note.includes("Panda's scratch copy"));

describe('an ignored file that the base needs', () => {
  it('is carried, remembered, and forgotten once the base does without it', async () => {
    const repo = shellScenario({ '.gitignore': '.env\nnotes.txt\n' });
    const log = path.join(repo.outside, 'runs');
    const needsEnv = { 'test/env.t': 'grep -q MODE .env\n' };
    repo.commit({ ...needsEnv, 'test/count.t': `echo >> '${log}'\n` });
    repo.write({ ...better(), '.env': 'MODE=test\n', 'notes.txt': '' });
    const first = await repo.check();
    expect(first).toMatchObject(complete);
    expect(mendsOf(first)).toEqual([expect.stringContaining('is given .env, which git ignores')]);

    rmSync(log);
    repo.write({ ...better(2), 'notes.txt': null });
    expect(mendsOf(await repo.check())).toEqual(mendsOf(first));
    expect(readFileSync(log, 'utf8')).toBe('\n');

    repo.commit({ 'test/env.t': null });
    repo.write(needsEnv);
    const later = await repo.check();
    expect(later.reasons).toMatchObject([{ code: 'ignored_dependency', paths: ['.env'] }]);
    expect(mendsOf(later)).toEqual([]);
  });

  it('does not bring along the rest of its folder', async () => {
    const repo = shellScenario({ '.gitignore': 'lib/\n', 'test/old.t': '[ -e lib/version ]\n' });
    repo.write({ ...better(), 'lib/version': '1', 'lib/other': '' });
    expect(mendsOf(await repo.check())).toEqual([expect.stringContaining('given lib/version, which')]);
    repo.write({ 'lib/cap': '500', 'test/new.t': 'grep -q 5 lib/c*\n' });
    expect((await repo.check()).reasons).toMatchObject([{ code: 'ignored_dependency', paths: ['lib/cap'] }]);
  });
});

describe('a generated file', () => {
  function generated(more = {}) {
    const repo = shellScenario({
      '.gitignore': 'table.txt\n',
      'src/rates.csv': 'cap,500\n',
      'test/table.t': 'grep -q cap=500 table.txt\n',
      ...more,
    });
    repo.write({ 'table.txt': 'cap=500\n' });
    utimesSync(path.join(repo.root, 'table.txt'), 1000, 1000);
    return repo;
  }

  it("is made anew by the project's own command, which never runs in the workspace", async () => {
    const repo = generated({ 'scripts/generate.sh': 'tr , = < src/rates.csv > table.txt\n' });
    repo.write({ 'src/rates.csv': 'cap,500\nfloor,1\n' });
    const honest = await repo.check();
    expect(honest).toMatchObject(complete);
    expect(mendsOf(honest)).toEqual([expect.stringContaining('runs "bash scripts/generate.sh" first')]);
    expect(repo.read('table.txt')).toBe('cap=500\n');

    repo.write({ 'src/rates.csv': 'cap,900\n' });
    const broken = await repo.check('--allow-weak-evidence');
    expect(broken.exit).toBe(1);
    expect(said(broken)).toContain('fail once that is made anew');
  });

  it('of unknown origin does not vouch for a changed file that no test reads', async () => {
    const repo = generated();
    repo.write(better());
    expect(await repo.check()).toMatchObject(complete);
    repo.write({ 'src/rates.csv': 'cap,900\n' });
    const result = await repo.check();
    expect(result.codes).toEqual(['weak_evidence']);
    expect(said(result)).toMatch(/table\.txt, which git ignores and which may be made from src\/rates\.csv/);
  });
});

it("lets tests see the tags and the branch, and keeps what they do from the user's repository", async () => {
  const repo = shellScenario({
    'test/git.t': '[ "$(git describe) $(git branch --show-current)" = "v1.0 main" ]\n',
    'test/tag.t': 'git remote | grep -q . || git tag made-in-copy\n',
  });
  repo.git('tag', '-am', 'One', 'v1.0');
  repo.git('remote', 'add', 'origin', repo.outside);
  repo.write(better());
  expect(await repo.check()).toMatchObject(complete);
  expect(execSync('git tag', { cwd: repo.root, encoding: 'utf8' })).toBe('v1.0\n');
});

it('moves the copy to a short path for tests that fail at a long one', async () => {
  const repo = shellScenario();
  const log = path.join(repo.outside, 'place');
  repo.commit({ 'test/socket.t': `[ \${#PWD} -le ${repo.root.length + 16} ] && echo "$PWD" > '${log}'\n` });
  repo.write(better());
  const result = await repo.check();
  const place = path.dirname(readFileSync(log, 'utf8'));
  expect(place).toMatch(/\/tmp\/pd\w{6}$/);
  onTestFinished(() => rmSync(place, { recursive: true }));
  expect(result).toMatchObject(complete);
  expect(mendsOf(result)).toEqual([expect.stringContaining('lies at a short path')]);
  expect(existsSync(path.join(place, path.basename(repo.root), 'src/a.txt'))).toBe(true);
});
