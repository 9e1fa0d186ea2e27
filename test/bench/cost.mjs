// What a check costs, as a multiple of one run of the project's own suite after an edit.
// Usage: node test/bench/cost.mjs --suite CMD --source FILE --test FILE [--comment //] [--install CMD] [--at REF]
//                                 [--repeats 1] [--cli FILE] REPOSITORY
// It works in a clone, and needs bash. Each edit appends a comment, which makes a new snapshot and a rebuild.
import { execFileSync, execSync, spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({
  options: {
    suite: { type: 'string' },
    source: { type: 'string' },
    test: { type: 'string' },
    comment: { type: 'string', default: '//' },
    install: { type: 'string' },
    at: { type: 'string', default: 'HEAD' },
    repeats: { type: 'string', default: '1' },
    cli: { type: 'string', default: path.join(import.meta.dirname, '../../dist/panda.js') },
  },
  allowPositionals: true,
});
if (positionals.length !== 1 || !values.suite || !values.source || !values.test)
  throw new Error('Name --suite, --source, --test and one local git repository.');

const temporary = mkdtempSync(path.join(tmpdir(), 'panda-cost-'));
process.on('exit', () => rmSync(temporary, { recursive: true, force: true }));
const cwd = path.join(temporary, 'clone');
const env = {
  ...process.env,
  PANDA_HOME: path.join(temporary, 'state'),
  PANDA_PREFERENCES_FILE: path.join(temporary, 'preferences.json'),
};
writeFileSync(env.PANDA_PREFERENCES_FILE, JSON.stringify({ schema_version: 1, profile: { agents: [] } }));
execFileSync('git', ['clone', '--quiet', '--shared', path.resolve(positionals[0]), cwd]);
execFileSync('git', ['checkout', '--quiet', '--detach', values.at], { cwd });
if (values.install) execSync(values.install, { cwd, stdio: ['ignore', 'ignore', 'inherit'] });

let serial = 0;
const edit = (file) => appendFileSync(path.join(cwd, file), `${values.comment} Edit ${++serial}.\n`);

/** Processor time covers every descendant, and says more than wall time on a busy machine. */
function timed(...command) {
  const script = ['-c', 'TIMEFORMAT="%R %U %S"; time "$@"', 'bash', ...command];
  const { status, stdout, stderr } = spawnSync('bash', script, {
    cwd,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (status !== 0)
    throw new Error(`${command.join(' ')} failed:\n${stdout.slice(0, 3000)}${stderr.slice(-3000)}`);
  const [wall, user, system] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { wall, processor: user + system, stdout };
}

function medianOf(measure) {
  const runs = Array.from({ length: Number(values.repeats) }, measure);
  return runs.sort((one, other) => one.processor - other.processor)[Math.floor(runs.length / 2)];
}

function after(files, ...command) {
  files.forEach(edit);
  return timed(...command);
}
const check = (...files) =>
  after(files, process.execPath, path.resolve(values.cli), 'check', '--no-review', '--json');

function report(name, { wall, processor, stdout }, suite) {
  const ratio = (own, theirs) => `${(own / theirs).toFixed(1)}x (${own.toFixed(1)} s)`;
  console.log(`${name}: processor ${ratio(processor, suite.processor)}, wall ${ratio(wall, suite.wall)}`);
  const journal = readFileSync(path.join(JSON.parse(stdout).output_dir, 'journal.jsonl'), 'utf8');
  let label;
  for (const line of journal.trim().split('\n')) {
    const entry = JSON.parse(line);
    const event = entry.event ?? entry;
    if (event.type === 'step_started') ({ label } = event);
    if (event.type === 'time_spent') console.log(`  ${(event.ms / 1000).toFixed(1).padStart(6)} s  ${label}`);
  }
}

// The developer's own caches are warm.
timed('sh', '-c', values.suite);
const suite = medianOf(() => after([values.source], 'sh', '-c', values.suite));
console.log(`The suite: processor ${suite.processor.toFixed(1)} s, wall ${suite.wall.toFixed(1)} s`);
report('First check', check(values.source), suite);
report(
  'Only source changed',
  medianOf(() => check(values.source)),
  suite,
);
report(
  'Tests changed too',
  medianOf(() => check(values.source, values.test)),
  suite,
);
