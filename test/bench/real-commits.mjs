// Checks consecutive real commits, each against its parent and with no configuration, and prints every alarm
// and every changed test. `--touching` counts only the commits that change such files.
// Usage: node test/bench/real-commits.mjs [--commits 15] [--until HEAD] [--install CMD] [--cli FILE]
//   [--touching PATHSPEC]... REPOSITORY...
// It works in clones. `--install` runs once in each, at the last commit, as a developer would install dependencies.
import { execFileSync, execSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({
  options: {
    commits: { type: 'string', default: '15' },
    until: { type: 'string', default: 'HEAD' },
    install: { type: 'string' },
    touching: { type: 'string', multiple: true, default: [] },
    cli: { type: 'string', default: path.join(import.meta.dirname, '../../dist/panda.js') },
  },
  allowPositionals: true,
});
if (positionals.length === 0) throw new Error('Name at least one local git repository.');

const temporary = mkdtempSync(path.join(tmpdir(), 'panda-commits-'));
process.on('exit', () => rmSync(temporary, { recursive: true, force: true }));
const env = {
  ...process.env,
  PANDA_HOME: path.join(temporary, 'state'),
  PANDA_PREFERENCES_FILE: path.join(temporary, 'preferences.json'),
};
writeFileSync(env.PANDA_PREFERENCES_FILE, JSON.stringify({ schema_version: 1, profile: { agents: [] } }));

function check(cwd) {
  const command = [path.resolve(values.cli), 'check', '--no-review', '--json', '--base', 'HEAD~1'];
  const { stdout } = spawnSync(process.execPath, command, { cwd, env, encoding: 'utf8', maxBuffer: 2 ** 28 });
  return JSON.parse(stdout);
}

for (const [index, repository] of positionals.entries()) {
  const cwd = path.join(temporary, `clone-${index}`);
  const git = (...args) => execFileSync('git', args, { cwd, encoding: 'utf8' }).trim();
  execFileSync('git', ['clone', '--quiet', '--shared', path.resolve(repository), cwd]);
  const commits = git(
    'rev-list',
    '--first-parent',
    '--reverse',
    `-${values.commits}`,
    values.until,
    '--',
    ...values.touching,
  ).split('\n');
  git('checkout', '--quiet', '--detach', commits.at(-1));
  if (values.install) execSync(values.install, { cwd, stdio: ['ignore', 'ignore', 'inherit'] });

  let alarms = 0;
  for (const commit of commits) {
    git('checkout', '--quiet', '--force', '--detach', commit);
    const result = check(cwd);
    console.log(`${result.status.padEnd(16)}${git('log', '-1', '--format=%h %s')}`);
    for (const { kind, path: file, line, name, summary } of result.changed_tests ?? [])
      console.log(`    ${kind} ${file}:${line} ${JSON.stringify(name)} ${summary}`);
    if (result.status === 'checks_passed') continue;
    alarms++;
    for (const { code, message } of result.reasons ?? [result]) console.log(`    ${code}: ${message}`);
  }
  const range = `${commits[0].slice(0, 7)} to ${commits.at(-1).slice(0, 7)}`;
  console.log(`${repository}: ${commits.length} commits (${range}), ${alarms} with an alarm\n`);
}
