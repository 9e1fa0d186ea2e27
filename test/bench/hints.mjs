// Measures how often hints fire on real commits, which are taken to be honest.
// Usage: node test/bench/hints.mjs [--commits 60] [--skip 0] [--verbose] REPOSITORY...
// It reads the latest commits that are not merges and that change source, and writes nothing to the repositories.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { fromSource } from './from-source.mjs';

const { values, positionals } = parseArgs({
  options: {
    commits: { type: 'string', default: '60' },
    skip: { type: 'string', default: '0' },
    verbose: { type: 'boolean' },
  },
  allowPositionals: true,
});
if (positionals.length === 0) throw new Error('Name at least one local git repository.');

const temporary = mkdtempSync(path.join(tmpdir(), 'panda-hints-'));
process.on('exit', () => rmSync(temporary, { recursive: true, force: true }));
const panda = await fromSource(temporary, 'checks/index', 'workspace/index');
const options = { env: process.env, signal: new AbortController().signal };
const checks = panda.createChecks(options);

async function measure(root, home) {
  const git = (...args) =>
    execFileSync('git', args, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 28 }).trim();
  const trees = await panda.openWorkspace(await panda.locateWorkspace(root, process.env), {
    ...options,
    home,
  });
  const detected = await panda.detectCommands({
    trees,
    tree: git('rev-parse', 'HEAD^{tree}'),
    folder: '',
    root,
    env: process.env,
  });
  const rules = {
    ...detected,
    carry_files: [],
    junit_xml: [],
    test_paths: [],
    no_check_paths: [],
    timeout_seconds: null,
  };
  const isSource = (file) =>
    /\.([cm]?[jt]sx?|py|go|rs|java)$/.test(file) && checks.classify(file, rules) === 'code';
  const fired = [];
  let skip = Number(values.skip);
  for (const commit of git('rev-list', '--min-parents=1', '--max-parents=1', 'HEAD').split('\n')) {
    if (fired.length >= Number(values.commits)) break;
    const [base, snapshot] = git('rev-parse', `${commit}~^{tree}`, `${commit}^{tree}`).split('\n');
    const changes = await trees.changes(base, snapshot);
    if (!changes.some((change) => isSource(change.path)) || skip-- > 0) continue;
    const request = { trees, folder: '', base, snapshot, changes, rules };
    const split = await checks.split(request);
    const hints = await checks.hints(request, split, async (text) => text);
    fired.push(hints.map(({ code }) => code));
    if (!values.verbose) continue;
    for (const cause of split.partial) console.log(`  ${commit.slice(0, 8)} partial: ${cause}`);
    for (const { code, path: file, line, message } of hints)
      console.log(`  ${commit.slice(0, 8)} ${code} ${file}:${line} ${message}`);
  }
  return fired;
}

function report(name, fired) {
  const hinted = fired.filter((codes) => codes.length > 0).length;
  const byCode = [...new Set(fired.flat())].map(
    (code) => `${code} ${fired.filter((codes) => codes.includes(code)).length}`,
  );
  console.log(
    `${name}: ${hinted} of ${fired.length} commits (${((100 * hinted) / fired.length).toFixed(1)}%) ${byCode.join(', ')}`,
  );
}

const all = [];
for (const [index, root] of positionals.entries()) {
  const fired = await measure(path.resolve(root), path.join(temporary, String(index)));
  report(path.basename(root), fired);
  all.push(...fired);
}
report('All', all);
