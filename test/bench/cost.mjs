// What a check costs, as a multiple of one run of the project's own suite after an edit.
// Usage: node test/bench/cost.mjs --suite CMD --source FILE:LINE --statement TEXT --test FILE --new-test TEXT
//                                 [--install CMD] [--at REF] [--repeats 1] [--cli FILE] REPOSITORY
// It works in a clone, and needs bash. An edit of the source puts the statement before that line, which the tests should
// run. An edit of the tests appends the new test. In both texts, NNN stands for a number that differs each time.
import { execFileSync, execSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({
  options: {
    suite: { type: 'string' },
    source: { type: 'string' },
    test: { type: 'string' },
    statement: { type: 'string' },
    'new-test': { type: 'string' },
    install: { type: 'string' },
    at: { type: 'string', default: 'HEAD' },
    repeats: { type: 'string', default: '1' },
    cli: { type: 'string', default: path.join(import.meta.dirname, '../../dist/panda.js') },
  },
  allowPositionals: true,
});
const required = ['suite', 'source', 'statement', 'test', 'new-test'];
if (positionals.length !== 1 || required.some((name) => !values[name]))
  throw new Error(`Name --${required.join(', --')} and one local git repository.`);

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
const numbered = (text) => text.replaceAll('NNN', ++serial);
const [, sourceFile, sourceLine] = /^(.*):(\d+)$/.exec(values.source) ?? [];
if (!sourceFile) throw new Error('--source takes FILE:LINE.');
const [source, tests] = [sourceFile, values.test].map((file) => readFileSync(path.join(cwd, file), 'utf8'));

function editSource() {
  const lines = source.split('\n');
  const indent = /^\s*/.exec(lines[sourceLine - 1])[0];
  lines.splice(sourceLine - 1, 0, indent + numbered(values.statement));
  writeFileSync(path.join(cwd, sourceFile), lines.join('\n'));
}
const editTests = () =>
  writeFileSync(path.join(cwd, values.test), `${tests}${numbered(values['new-test'])}\n`);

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

function check(edits) {
  for (const edit of edits) edit();
  return timed(process.execPath, path.resolve(values.cli), 'check', '--no-review', '--json');
}

function report(name, { wall, processor, stdout }, suite) {
  const ratio = (own, theirs) => `${(own / theirs).toFixed(1)}x (${own.toFixed(1)} s)`;
  console.log(`${name}: processor ${ratio(processor, suite.processor)}, wall ${ratio(wall, suite.wall)}`);
  const { output_dir, tested_lines } = JSON.parse(stdout);
  console.log(`  tested lines: ${tested_lines.why ?? tested_lines.state}`);
  const journal = readFileSync(path.join(output_dir, 'journal.jsonl'), 'utf8');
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
const suite = medianOf(() => {
  editSource();
  return timed('sh', '-c', values.suite);
});
console.log(`The suite: processor ${suite.processor.toFixed(1)} s, wall ${suite.wall.toFixed(1)} s`);
report('First check', check([editSource]), suite);
const measured = medianOf(() => check([editSource]));
report('Only source changed', measured, suite);

report(
  'Tests changed too',
  medianOf(() => check([editSource, editTests])),
  suite,
);

// Settings count once they are committed, and the new base then needs a run of its own.
mkdirSync(path.join(cwd, '.panda'), { recursive: true });
const settings = { schema_version: 1, proof: { measure_lines: false } };
writeFileSync(path.join(cwd, '.panda/config.json'), JSON.stringify(settings));
writeFileSync(path.join(cwd, values.test), tests);
execSync('git add -f .panda && git -c user.name=Bench -c user.email=bench@example.com commit -qnm Settings', {
  cwd,
});
check([editSource]);
const unmeasured = medianOf(() => check([editSource]));
report('Only source changed, without tested lines', unmeasured, suite);
const added = (kind) => `${Math.round((measured[kind] / unmeasured[kind] - 1) * 100)}%`;
console.log(`Measuring adds to a check: processor ${added('processor')}, wall ${added('wall')}`);
