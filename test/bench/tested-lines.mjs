// Compares the tested lines of real commits with a coverage tool's, and measures what watching costs. Linux only.
// Usage: node test/bench/tested-lines.mjs --test CMD --reference CMD [--commits 10] [--skip 0] CLONE
// `--reference` must write LCOV or a Go profile to $OUT. The clone's files are checked out at each commit.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { fromSource } from './from-source.mjs';

const { values, positionals } = parseArgs({
  options: {
    test: { type: 'string' },
    reference: { type: 'string' },
    commits: { type: 'string', default: '10' },
    skip: { type: 'string', default: '0' },
  },
  allowPositionals: true,
});
if (!values.test || !values.reference || positionals.length !== 1)
  throw new Error('Give --test, --reference and one clone.');

const temporary = mkdtempSync(path.join(tmpdir(), 'panda-lines-'));
process.on('exit', () => rmSync(temporary, { recursive: true, force: true }));
const panda = await fromSource(temporary, 'checks/index', 'workspace/index', 'engine/checking/lines');
const options = { env: process.env, signal: new AbortController().signal };
const checks = panda.createChecks(options);
const root = path.resolve(positionals[0]);
const git = (...args) =>
  execFileSync('git', args, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 28 }).trim();
const trees = await panda.openWorkspace(await panda.locateWorkspace(root, process.env), {
  ...options,
  home: temporary,
});
const lists = [
  'setup_commands',
  'build_commands',
  'carry_files',
  'junit_xml',
  'test_paths',
  'no_check_paths',
];
const rules = {
  ...Object.fromEntries(lists.map((name) => [name, []])),
  commands: [values.test],
  timeout_seconds: 120,
};
const place = { root, folder: '', env: {}, rules, setUp: false, only: null, testsOnly: false, confine: null };
const run = async (watch) => ({
  results: await checks.run({ ...place, deadline: Date.now() + 120_000, watch }),
});

/** The work's result, and the processor seconds of this process and its children. */
async function timed(work) {
  const ticks = () =>
    readFileSync('/proc/self/stat', 'utf8')
      .split(') ')[1]
      .split(' ')
      .slice(11, 15)
      .reduce((sum, each) => sum + Number(each), 0);
  const before = ticks();
  return [await work(), (ticks() - before) / 100];
}

/** Whether the tool says that a line ran, or undefined if it does not list the line. */
function reference() {
  const OUT = path.join(temporary, 'reference');
  rmSync(OUT, { force: true });
  spawnSync(values.reference, {
    cwd: root,
    shell: true,
    env: { ...process.env, CI: '1', OUT },
    stdio: 'ignore',
  });
  const spans = [];
  let current = '';
  for (const row of existsSync(OUT) ? readFileSync(OUT, 'utf8').split('\n') : []) {
    if (row.startsWith('SF:')) current = row.slice(3);
    const [, line, hits] = /^DA:(\d+),(\d+)/.exec(row) ?? [];
    const [, file = current, first = line, last = line, count = hits] =
      /^(.+):(\d+)\.\d+,(\d+)\.\d+ \d+ (\d+)$/.exec(row) ?? [];
    if (count) spans.push({ file: `/${file}`, first: Number(first), last: Number(last), ran: count !== '0' });
  }
  return (file, line) => {
    const around = spans.filter(
      (span) => span.file.endsWith(`/${file}`) && span.first <= line && line <= span.last,
    );
    return around.length === 0 ? undefined : around.some(({ ran }) => ran);
  };
}

const total = { commits: 0, lines: 0, unrun: 0, differ: 0, unknown: 0, plain: 0, watched: 0 };
const head = git('rev-parse', 'HEAD');
let skip = Number(values.skip);
for (const commit of git('rev-list', '--min-parents=1', '--max-parents=1', head).split('\n')) {
  if (total.commits >= Number(values.commits)) break;
  const [base, snapshot] = git('rev-parse', `${commit}~^{tree}`, `${commit}^{tree}`).split('\n');
  const request = { trees, folder: '', base, snapshot, changes: await trees.changes(base, snapshot), rules };
  const split = await checks.split(request);
  const [{ watched: files }, reading] = await timed(() => checks.changedLines(request, split));
  if (files.length === 0 || skip-- > 0) continue;
  git('checkout', '--quiet', '--force', '--detach', commit);
  const name = commit.slice(0, 7);
  // The reference goes first, so that both timed runs find the same caches warm.
  const said = reference();
  const [{ results }, plain] = await timed(() => run());
  if (results[0].exit_code !== 0) {
    console.log(`${name} left out: its tests fail here`);
    continue;
  }
  const [{ lines }, watched] = await timed(() => panda.watching(files, run));
  total.commits++;
  total.plain += plain;
  total.watched += watched + reading;
  for (const [index, { path: file, ran, unrun, why }] of lines.entries()) {
    if (why) console.log(`${name} ${file} unknown: ${why}`);
    for (const { line, changed } of files[index].statements) {
      const isUnrun = unrun.some((range) => range.line_start <= changed[0] && changed[0] <= range.line_end);
      if (!isUnrun && !ran.some((each) => each.line === changed[0])) {
        total.unknown++;
        continue;
      }
      total.lines++;
      total.unrun += Number(isUnrun);
      if (said(file, line) === !isUnrun) continue;
      total.differ++;
      const text = files[index].text.split('\n')[line - 1].trim();
      console.log(`${name} ${file}:${line} Panda ${!isUnrun}, the tool ${said(file, line)}: ${text}`);
    }
  }
  console.log(`${name} so far: ${JSON.stringify(total)}`);
}
git('checkout', '--quiet', '--force', '--detach', head);
