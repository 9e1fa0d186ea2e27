// What the agent's hooks cost. It reports; it does not pass or fail.
// Usage: node test/bench/hooks.mjs [--repeats 21] [--cli FILE] REPOSITORY
//          times the prompt hook and an idle stop against `node -e 0`
//        node test/bench/hooks.mjs --suite CMD [--install CMD] [--commits 20] [--until HEAD] [--cli FILE] REPOSITORY
//          replays real commits as an agent's turns, then takes each fix out again to see whether the stop notices
// It works in a clone, with a clean environment, and needs bash.
import { execFileSync, execSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { globSync } from 'tinyglobby';

const { values, positionals } = parseArgs({
  options: {
    suite: { type: 'string' },
    install: { type: 'string' },
    commits: { type: 'string', default: '20' },
    until: { type: 'string', default: 'HEAD' },
    repeats: { type: 'string', default: '21' },
    cli: { type: 'string', default: path.join(import.meta.dirname, '../../dist/panda.js') },
  },
  allowPositionals: true,
});
if (positionals.length !== 1) throw new Error('Name one local git repository.');

const temporary = mkdtempSync(path.join(tmpdir(), 'panda-hooks-'));
process.on('exit', () => rmSync(temporary, { recursive: true, force: true }));
const cwd = path.join(temporary, 'clone');
const cli = path.resolve(values.cli);
const env = { PATH: process.env.PATH, HOME: temporary, PANDA_HOME: path.join(temporary, 'state') };
const git = (...args) => execFileSync('git', args, { cwd, env, encoding: 'utf8' }).trim();
const node = (args, input) => spawnSync(process.execPath, args, { cwd, env, input, encoding: 'utf8' }).stdout;
const inputOf = (session_id) => JSON.stringify({ session_id, cwd });
const hook = (event, session) => node([cli, 'hook', 'claude', event], inputOf(session));
const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
const isTest = (file) => /(^|[/._-])(tests?|specs?)[/._-]/.test(file);

function timeIdleHooks() {
  const works = {
    'node -e 0': () => node(['-e', '0']),
    'prompt hook': () => hook('prompt', 'idle'),
    'idle stop': () => hook('stop', 'idle'),
    'prompt hook after your own edit': () => hook('prompt', 'edited'),
  };
  const passes = Object.keys(works).map(() => []);
  for (let pass = 0; pass < Number(values.repeats); pass++) {
    appendFileSync(path.join(cwd, 'notes.txt'), 'A line.\n');
    hook('session', 'idle');
    for (const [index, work] of Object.values(works).entries()) {
      const began = performance.now();
      const said = work();
      passes[index].push(performance.now() - began);
      if (said !== '') throw new Error(`A hook had something to say: ${said}`);
    }
    hook('stop', 'edited');
  }
  for (const [index, name] of Object.keys(works).entries()) {
    const ms = median(passes[index]);
    console.log(
      `${name.padEnd(34)}${ms.toFixed(0).padStart(5)} ms = ${(ms / median(passes[0])).toFixed(1)}x`,
    );
  }
}

/** Processor time covers every descendant that is waited for, and says more than wall time on a busy machine. */
function timed(command, input = '') {
  const script = ['-c', 'TIMEFORMAT="%U %S"; time "$@"', 'bash', ...command];
  const child = spawn('bash', script, { cwd, env });
  child.stdin.end(input);
  return Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]).then(
    ([stdout, stderr, [status]]) => {
      const [user, system] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
      return { seconds: user + system, stdout, stderr, status };
    },
  );
}

const stored = (pattern) => globSync(pattern, { cwd: env.PANDA_HOME, absolute: true, onlyFiles: false });
const abort = (run) => node([cli, 'abort', run]);

/** Ends every full check as it starts. A stop that would have waited for one counts as dearer than the suite. */
async function stopAfter(session, change) {
  hook('prompt', session);
  change();
  const runs = () => stored('*/*/runs/*').map((folder) => path.basename(folder));
  const earlier = new Set(runs());
  const stopping = timed([process.execPath, cli, 'hook', 'claude', 'stop'], inputOf(session));
  const started = () => runs().find((run) => !earlier.has(run));
  while (!started() && !(await Promise.race([stopping, sleep(200)])));
  await Promise.race([stopping, sleep(1500)]);
  if (started()) abort(started());
  const { seconds, stdout } = await stopping;
  const { reason = '', systemMessage = '' } = JSON.parse(stdout || '{}');
  if (reason.includes('quick check')) return { outcome: 'sent back', seconds, said: reason.split('\n')[1] };
  if (systemMessage.includes('no verdict yet'))
    return {
      outcome: 'let go',
      seconds,
      said: /\d+ tests?, from the \d+ of \d+|No test/.exec(systemMessage)?.[0],
    };
  if (!started()) throw new Error(`The stop checked nothing: ${stdout}`);
  return { outcome: 'full check', seconds: Infinity, said: '' };
}

async function replayCommits() {
  const commits = git('rev-list', '--first-parent', '--reverse', `-${values.commits}`, 'HEAD').split('\n');
  if (values.install) execSync(values.install, { cwd, stdio: ['ignore', 'ignore', 'inherit'] });
  // The settings are committed on top of each commit, since Panda reads them from the base.
  const checkOut = (commit) => {
    git('checkout', '--quiet', '--force', '--detach', commit);
    git('clean', '-fdq');
    mkdirSync(path.join(cwd, '.panda'), { recursive: true });
    writeFileSync(
      path.join(cwd, '.panda/config.json'),
      JSON.stringify({ verification_commands: [values.suite] }),
    );
    git('add', '.panda');
    git('-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', 'commit', '-qm', 'Settings');
  };
  const apply = (from, to, files) => () =>
    execFileSync('git', ['apply'], {
      cwd,
      input: execFileSync('git', ['diff', '--binary', from, to, '--', ...files], { cwd }),
    });
  const filesOf = (commit) => git('diff', '--name-only', '--no-renames', `${commit}~1`, commit).split('\n');
  const print = (commit, { outcome, seconds, said }) =>
    console.log(
      `${commit.slice(0, 8)} ${outcome.padEnd(11)}${seconds.toFixed(1).padStart(9)} s  ${said?.slice(0, 110)}`,
    );

  checkOut(`${commits[0]}~1`);
  const suite = await timed(['sh', '-c', values.suite]);
  if (suite.status !== 0)
    throw new Error(`The suite fails:\n${suite.stdout.slice(-3000)}${suite.stderr.slice(-3000)}`);
  console.log(`The suite takes ${suite.seconds.toFixed(1)} s of processor time.`);
  // There is no quick check before a first full one.
  apply(`${commits[0]}~1`, commits[0], [])();
  console.log(`The first check ends ${JSON.parse(node([cli, 'check', '--no-review', '--json'])).status}.`);

  const stops = [];
  for (const commit of commits) {
    checkOut(`${commit}~1`);
    stops.push(await stopAfter(commit, apply(`${commit}~1`, commit, [])));
    print(commit, stops.at(-1));
  }
  const middle = median(stops.map(({ seconds }) => seconds));
  console.log(
    `The median stop takes ${middle.toFixed(1)} s, ${(middle / suite.seconds).toFixed(2)} of the suite.\n`,
  );

  const counts = { 'sent back': 0, 'full check': 0, missed: 0, 'no failure': 0 };
  for (const commit of commits) {
    const source = filesOf(commit).filter((file) => !isTest(file));
    if (source.length === 0 || !filesOf(commit).some(isTest)) continue;
    checkOut(commit);
    const stop = await stopAfter(`without ${commit}`, apply(commit, `${commit}~1`, source));
    // Only the whole suite can say whether a stop that found nothing missed something.
    if (stop.outcome === 'let go')
      stop.outcome = (await timed(['sh', '-c', values.suite])).status === 0 ? 'no failure' : 'missed';
    counts[stop.outcome]++;
    print(commit, stop);
  }
  console.log('With the fix taken out:', counts);
}

execFileSync('git', ['clone', '--quiet', '--shared', path.resolve(positionals[0]), cwd]);
git('checkout', '--quiet', '--detach', values.until);
await (values.suite ? replayCommits() : timeIdleHooks());
