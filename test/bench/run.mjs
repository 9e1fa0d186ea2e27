// Times Panda against `git status` in generated repositories. It reports; it does not pass or fail.
// Usage: npm run bench -- [--sizes 1000,10000,100000] [--repeats 5]
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { fromSource } from './from-source.mjs';
import { makeRepository, source } from './speed/repository.mjs';
import { program, startSeats } from './speed/seats.mjs';

const { values } = parseArgs({
  options: {
    sizes: { type: 'string', default: '1000,10000,100000' },
    repeats: { type: 'string', default: '5' },
  },
});
const project = path.join(import.meta.dirname, '../..');
const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'panda-bench-')));
const at = (...names) => path.join(scratch, ...names);
const env = {
  PATH: process.env.PATH,
  HOME: scratch,
  GIT_CONFIG_NOSYSTEM: '1',
  PANDA_HOME: at('state'),
  PANDA_PREFERENCES_FILE: at('preferences.json'),
  PANDA_BENCH_VITALS: at('vitals.json'),
};
const panelDelays = [2000, 4000, 6000, 8000, 10_000];
const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];

async function timed(work) {
  const began = performance.now();
  const result = await work();
  return { ms: performance.now() - began, ...result };
}

/** One pass warms the caches and copies. Each later one is timed beside a `git status` of its own. */
async function measure(repository, work, prepare = () => {}, repeats = Number(values.repeats)) {
  const passes = [];
  for (let pass = 0; pass <= repeats; pass++) {
    prepare();
    const status = await timed(() => void repository.git('status', '--porcelain', '-uall'));
    passes.push({ ...(await timed(work)), status: status.ms });
  }
  const [cold, ...warm] = passes;
  const of = (field) => median(warm.map((pass) => pass[field]));
  return {
    cold: cold.ms,
    ms: of('ms'),
    ratio: of('ms') / of('status'),
    status: of('status'),
    megabytes: of('megabytes'),
    stall: of('stall'),
  };
}

async function panda({ root }, expected, profile, ...args) {
  writeFileSync(env.PANDA_PREFERENCES_FILE, JSON.stringify({ schema_version: 1, profile }));
  const node = [
    '--import',
    pathToFileURL(path.join(import.meta.dirname, 'speed/vitals.mjs')).href,
    at('dist/panda.js'),
  ];
  const flags = ['--json', '--privacy-mode', 'full-context', '--test-command', 'node --test test/*.test.js'];
  const { stdout, stderr } = await execa(process.execPath, [...node, ...args, ...flags], {
    cwd: root,
    env,
    extendEnv: false,
    reject: false,
  });
  const result = JSON.parse(stdout || '{}');
  if (result.status !== expected)
    throw new Error(`panda ${args[0]} ended ${result.status}: ${JSON.stringify(result.reasons)}\n${stderr}`);
  return JSON.parse(readFileSync(env.PANDA_BENCH_VITALS, 'utf8'));
}

function print(name, { cold, ms, ratio, status, megabytes, stall }) {
  const vitals = megabytes ? `, ${megabytes.toFixed(0)} MB, longest stall ${stall.toFixed(0)} ms` : '';
  console.log(
    `  ${name.padEnd(28)}${ms.toFixed(0).padStart(7)} ms = ${ratio.toFixed(2).padStart(6)} x git status (${status.toFixed(0)} ms)${vitals}; first time ${(cold / 1000).toFixed(1)} s`,
  );
}

async function benchmark(size, seats, { locateWorkspace, openWorkspace }) {
  console.log(`\n${size.toLocaleString('en')} files`);
  const repository = makeRepository(at(`repository-${size}`), size, env);
  // Each pass judges a change that no earlier one has seen, so none is answered from the cache.
  const edit = () => repository.write('src/answer.js', source(++seats.value));
  const restore = () => {
    seats.value++;
    repository.write('src/answer.js', source(1));
    rmSync(path.join(repository.root, 'test/more.test.js'), { force: true });
  };
  const names = ['a', 'b', 'c'];
  const agents = names.map((name) => seats.api(name));
  seats.largestPrompt = 0;

  const location = await locateWorkspace(repository.root, env);
  const workspace = await openWorkspace(location, {
    home: at(`snapshots-${size}`),
    env,
    signal: new AbortController().signal,
  });
  print('snapshot', await measure(repository, () => workspace.snapshot(), edit));
  print(
    'check, three API seats',
    await measure(repository, () => panda(repository, 'ready', { agents }, 'check'), edit),
  );
  print(
    'check, three command seats',
    await measure(
      repository,
      () => panda(repository, 'ready', { agents: names.map(program) }, 'check'),
      edit,
    ),
  );
  const task = ['run', '--task', 'Raise the answer', '--yes'];
  print(
    'run --task, API seats',
    await measure(
      repository,
      () => panda(repository, 'ready', { agents, implementer: seats.api('writer') }, ...task),
      restore,
    ),
  );
  console.log(`  largest prompt: ${seats.largestPrompt} characters`);
  return { repository, edit };
}

/** What a check of one trivial test takes beyond that test's own run. */
async function tinyCheck() {
  const repository = makeRepository(at('tiny'), 3, env);
  const node = async (...args) =>
    (await timed(() => execa(process.execPath, args, { cwd: repository.root, env, extendEnv: false }))).ms;
  const passes = [];
  for (let pass = 0; pass <= 2 * Number(values.repeats); pass++) {
    repository.write('src/answer.js', source(pass + 2));
    const check = await node(at('dist/panda.js'), 'check', '--no-review', '--test-command', 'node --test');
    passes.push({ own: check - (await node('--test')), bare: await node('-e', '0') });
  }
  const [own, bare] = ['own', 'bare'].map((field) => median(passes.slice(1).map((pass) => pass[field])));
  console.log(`Panda's share of a tiny check: ${own.toFixed(0)} ms = ${(own / bare).toFixed(1)} x node -e 0`);
}

const seats = await startSeats();
try {
  writeFileSync(at('package.json'), '{"type":"module"}');
  writeFileSync(env.PANDA_PREFERENCES_FILE, JSON.stringify({ schema_version: 1, profile: { agents: [] } }));
  await execa(process.execPath, [path.join(project, 'esbuild.mjs'), '--cli', '--outdir', at('dist')]);
  const adapter = await fromSource(scratch, 'workspace/index');
  console.log(
    `Medians of ${values.repeats} warm passes with scripted seats, on ${cpus().length} x ${cpus()[0].model}, Node ${process.version}`,
  );

  await tinyCheck();
  let smallest;
  for (const size of values.sizes.split(',').map(Number)) {
    const made = await benchmark(size, seats, adapter);
    smallest ??= made;
  }
  const agents = panelDelays.map((delay, index) => seats.api(`seat${index}`, delay));
  const { ms } = await measure(
    smallest.repository,
    () => panda(smallest.repository, 'advised', { agents }, 'review'),
    smallest.edit,
    1,
  );
  console.log(
    `\nA whole review by five seats: ${(ms / Math.max(...panelDelays)).toFixed(2)} x the slowest, which takes 10 s`,
  );
} finally {
  seats.close();
  rmSync(scratch, { recursive: true, force: true });
}
