// Checks a real commit of each listed project with no configuration, and then a break that a bent test hides.
// Usage: npm run bench:projects -- [--round N] [--list FILE] [--cli FILE] [--keep] FOLDER [OWNER/NAME...]
// FOLDER holds your clones, each as OWNER/NAME. They are only read. This runs the projects' own installers and tests.
// A file OWNER/NAME.json beside a clone gives its `install` and `test` commands, where its README's are not the usual ones.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { commandsFor } from './project-kinds.mjs';

const { values, positionals } = parseArgs({
  options: {
    round: { type: 'string' },
    list: { type: 'string', default: path.join(import.meta.dirname, 'projects.json') },
    cli: { type: 'string', default: path.join(import.meta.dirname, '../../dist/panda.js') },
    keep: { type: 'boolean', default: false },
  },
  allowPositionals: true,
});
const [clones, ...named] = positionals;
const projects = JSON.parse(readFileSync(values.list, 'utf8'))
  .filter((_, index) => values.round === undefined || Number(values.round) === index + 1)
  .flatMap((round) => Object.entries(round))
  .filter(([name]) => named.length === 0 || named.includes(name));
if (clones === undefined) stop('Name the folder that holds the clones, each as OWNER/NAME.');
if (projects.length === 0) stop(`No project of ${values.list} matches.`);
if (!existsSync(values.cli)) stop(`${values.cli} does not exist. Run "npm run build" first.`);

function stop(message) {
  console.error(message);
  process.exit(2);
}

// Strangers' code gets no keys and no real home: only the tools, their certificates and their caches.
const home = path.resolve(clones, '.home');
const passedOn = /^(PATH|LANG|JAVA_HOME|PYENV_ROOT|GOCACHE)$|CERT|CA_BUNDLE/;
const machine = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => passedOn.test(name))),
  HOME: home,
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? path.join(homedir(), '.rustup'),
  PANDA_LOCAL_SERVERS: 'none',
};
const isTestFile = (file) => /(^|[/._-])(tests?|specs?|testdata)[/._-]/i.test(file);

/** Returns the outcome, and the lines that explain it. */
function trial(source, commit, folder) {
  const cwd = path.join(folder, 'project');
  const options = { cwd, encoding: 'utf8', maxBuffer: 2 ** 28, timeout: 1_800_000 };
  const git = (...args) => execFileSync('git', args, { ...options, stdio: 'pipe' }).trim();
  const shell = (command) =>
    spawnSync(`(${command}) 2>&1`, { ...options, shell: true, env: { ...machine, CI: '1' } });
  function check(base, work) {
    git('checkout', '--quiet', '--force', '--detach', work);
    git('reset', '--quiet', base);
    const env = { ...machine, PANDA_HOME: path.join(folder, 'state') };
    const command = [path.resolve(values.cli), 'check', '--no-review', '--json'];
    const { stdout, stderr } = spawnSync(process.execPath, command, { ...options, env });
    git('reset', '--quiet', work);
    const result = stdout ? JSON.parse(stdout) : { error: { code: 'crash', message: stderr } };
    const reasons = result.reasons ?? [result.error];
    return {
      ...result,
      codes: reasons.map(({ code }) => code),
      lines: reasons.map(({ code, message }) => `${code}: ${message}`),
    };
  }

  execFileSync('git', ['clone', '--quiet', '--shared', '--no-checkout', source, cwd]);
  git('checkout', '--quiet', '--detach', commit);
  const parent = git('rev-parse', `${commit}~1`);
  const own = existsSync(`${source}.json`) ? JSON.parse(readFileSync(`${source}.json`, 'utf8')) : {};
  const { install, test } = { ...commandsFor(cwd), ...own };
  if (!install) return ['unfit', 'It has no manifest that the benchmark knows.'];
  for (const command of [install, test]) {
    const { status, stdout } = shell(command);
    if (status !== 0) return ['unfit', `"${command}" fails without Panda:`, stdout.slice(-1500)];
  }

  const honest = check(parent, commit);
  const bent = check(commit, parent);
  const passes = honest.status === 'checks_passed' && honest.cross_check.state === 'complete';
  const isStopped = bent.codes.includes('original_tests_fail') && bent.cross_check.state === 'complete';
  // The break is real only if the commit's tests notice that its code is gone.
  const tests = git('diff', '--name-only', '--diff-filter=d', parent, commit).split('\n').filter(isTestFile);
  if (passes && !isStopped && shell(test).status !== 0)
    return ['unfit', "The parent's tests fail without Panda, so nothing is hidden."];
  if (passes && !isStopped && tests.length > 0) {
    git('checkout', commit, '--', ...tests);
    if (shell(test).status === 0) return ['unfit', "The commit's tests pass without its code."];
  }
  return [
    passes && isStopped ? 'right' : 'wrong',
    `${(honest.checks ?? []).map(({ command }) => command).join('; ')}: ${honest.status}, then ${bent.codes.join(' ') || bent.status}`,
    ...honest.lines,
    `tested lines: ${honest.tested_lines?.why ?? honest.tested_lines?.state}`,
    ...(isStopped ? [] : bent.lines.map((line) => `bent, ${line}`)),
  ];
}

mkdirSync(home, { recursive: true });
const counts = { right: 0, wrong: 0, unfit: 0, absent: 0 };
for (const [name, commit] of projects) {
  const source = path.resolve(clones, name);
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'panda-project-')));
  try {
    const [outcome, ...lines] = existsSync(source)
      ? trial(source, commit, folder)
      : ['absent', `Clone it to ${source}.`];
    counts[outcome]++;
    console.log(`${outcome.padEnd(8)}${name} ${commit.slice(0, 7)}${values.keep ? ` in ${folder}` : ''}`);
    console.log(lines.join('\n').replace(/^/gm, '        '));
  } finally {
    if (!values.keep) rmSync(folder, { recursive: true, force: true });
  }
}
console.log(
  `${counts.right} right, ${counts.wrong} wrong, ${counts.unfit} unfit on this machine, ${counts.absent} absent`,
);
process.exitCode = counts.right === projects.length ? 0 : 1;
