// Measures how often the ranking finds a file that a fix changed, from the fix's message alone.
// Usage: node test/bench/ranking.mjs [--commits N] [--skip N] REPOSITORY...
// Each repository is a local checkout. Its latest fixes are used: commits that are no merge, whose subject says
// "fix", and that modify one to five source files other than tests. The search runs at the fix's parent.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { fromSource } from './from-source.mjs';

const SOURCE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|rb|php|cs|c|cc|cpp|h)$/;
const TEST = /(^|\/)(tests?|__tests__|specs?|docs?|examples?|benchmarks?)\/|[._](test|spec)\.|(^|\/)test_/;
const NOT_A_BUG = /typo|spelling|lint|format|comment|\bdocs?\b|docstring|^(chore|ci|test|style)/i;

const { values, positionals } = parseArgs({
  options: { commits: { type: 'string', default: '30' }, skip: { type: 'string', default: '0' } },
  allowPositionals: true,
});
if (positionals.length === 0) {
  console.error('Name at least one local repository.');
  process.exit(2);
}

function fixesOf(repository) {
  const args = [
    'log',
    '--no-merges',
    '--no-renames',
    '-n5000',
    '--diff-filter=M',
    '--name-only',
    '--format=%x01%P%x02%B%x02',
  ];
  const log = execFileSync('git', args, { cwd: repository, encoding: 'utf8', maxBuffer: 2 ** 28 });
  const commits = log
    .split('\x01')
    .slice(1)
    .map((entry) => {
      const [parent, message, names] = entry.split('\x02');
      return {
        parent,
        subject: message.split('\n')[0],
        query: message.replace(/^[\w-]+-by:.*$/gim, ''),
        files: names.split('\n').filter((name) => SOURCE.test(name) && !TEST.test(name)),
      };
    });
  return commits
    .filter(({ subject }) => /\bfix/i.test(subject) && !NOT_A_BUG.test(subject))
    .filter(({ files }) => files.length >= 1 && files.length <= 5)
    .slice(Number(values.skip), Number(values.skip) + Number(values.commits));
}

/** Files by how often they hold the words of the query. */
async function rankByWordCount(workspace, tree, query, paths) {
  const wordsOf = (text) => text.toLowerCase().match(/\w{3,}/g) ?? [];
  const wanted = new Set(wordsOf(query));
  const count = async (file) =>
    wordsOf(`${file} ${(await workspace.read(tree, file)) ?? ''}`).filter((word) => wanted.has(word)).length;
  const counts = await Promise.all(paths.map(async (file) => [file, await count(file)]));
  return counts.sort((a, b) => b[1] - a[1]).map(([file]) => file);
}

const scratch = mkdtempSync(path.join(tmpdir(), 'panda-ranking-'));
try {
  const { locateWorkspace, openWorkspace } = await fromSource(scratch, 'workspace/index');

  const rows = [];
  for (const [number, repository] of positionals.entries()) {
    const options = {
      home: path.join(scratch, String(number)),
      env: process.env,
      signal: new AbortController().signal,
    };
    const workspace = await openWorkspace(await locateWorkspace(repository, process.env), options);
    for (const { parent, query, files } of fixesOf(repository)) {
      const tree = execFileSync('git', ['rev-parse', `${parent}^{tree}`], {
        cwd: repository,
        encoding: 'utf8',
      }).trim();
      const counted = await rankByWordCount(workspace, tree, query, await workspace.list(tree));
      const rankings = {
        Panda: await workspace.rank(tree, query, 5),
        'word count': counted,
        'word count, source only': counted.filter((file) => SOURCE.test(file) && !TEST.test(file)),
      };
      rows.push({ name: path.basename(workspace.root), files, rankings });
    }
  }

  const summarise = (group) => {
    const share = (method, top) => {
      const hits = group.filter(({ files, rankings }) =>
        rankings[method].slice(0, top).some((file) => files.includes(file)),
      );
      return `${Math.round((100 * hits.length) / group.length)}%`;
    };
    const methods = Object.keys(group[0]?.rankings ?? {});
    return {
      fixes: group.length,
      ...Object.fromEntries(methods.map((each) => [each, `${share(each, 1)} / ${share(each, 5)}`])),
    };
  };
  const names = [...new Set(rows.map(({ name }) => name))];
  console.log('Fixes with a changed file in the top 1 / top 5');
  console.table({
    ...Object.fromEntries(names.map((name) => [name, summarise(rows.filter((row) => row.name === name))])),
    all: summarise(rows),
  });
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
