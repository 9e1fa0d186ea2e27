import { existsSync } from 'node:fs';
import { cp, mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { CheckRules } from '../../core/contract';
import { InputError, messageOf } from '../../core/errors';
import {
  checkRulesAt,
  classify,
  gitAt,
  splitRecords,
  withTemporaryFolder,
  type Git,
} from '../../runtime/evaluation';
import type { Context } from '../context';
import { tryTask } from './audit';
import { checkOutCommit } from './checkout';
import { loadTask, type TaskSpec } from './task';

interface ImportRequest {
  repository: string;
  outputDir: string;
  /** Without any, the history of HEAD is searched for messages that match `grep`. */
  commits: string[];
  grep: string;
  limit: number;
  testCommands: string[] | undefined;
  setupCommands: string[] | undefined;
}

interface Imported {
  commit: string;
  subject: string;
  /** The task's folder, or why there is none. */
  task: string | null;
  skipped: string | null;
}

interface Fix {
  commit: string;
  parent: string;
  message: string;
}

/** A history in which nothing can be run should not take all night to say so. */
const triesPerTask = 5;

/** Turns fix commits into tasks: the parent is the base, the tests are hidden, and the rest is the reference. */
export async function importCommits(request: ImportRequest, context: Context): Promise<Imported[]> {
  const git = gitAt(request.repository, context.host, context.signal);
  const imported: Imported[] = [];
  const wanted = request.commits.length > 0 ? Infinity : request.limit;
  for (const fix of await findFixes(git, request)) {
    if (imported.filter(({ task }) => task !== null).length >= wanted) break;
    const [subject = ''] = fix.message.split('\n');
    const folder = path.join(request.outputDir, `fix-${fix.commit.slice(0, 10)}`);
    context.host.onProgress?.(`Trying ${fix.commit.slice(0, 10)} ${subject}`);
    const skipped = existsSync(folder) ? null : await importFix(fix, folder, git, request, context);
    imported.push({ commit: fix.commit, subject, task: skipped === null ? folder : null, skipped });
  }
  return imported;
}

async function findFixes(git: Git, { commits, grep, limit, repository }: ImportRequest): Promise<Fix[]> {
  const search = ['--no-merges', '-i', '-E', `--grep=${grep}`, `--max-count=${limit * triesPerTask}`];
  const chosen = commits.length > 0 ? ['--no-walk=unsorted', '--end-of-options', ...commits] : search;
  const log = await git
    .bytes(['log', '-z', '--no-show-signature', '--format=%H %P%n%B', ...chosen, '--'])
    .catch((error: unknown) => {
      throw new InputError(
        'bad_option',
        `The history of ${repository} cannot be read. Check --workspace and --commit. ${messageOf(error)}`,
      );
    });
  return splitRecords(log).map((record) => {
    const [ids = '', ...lines] = record.split('\n');
    const [commit = '', parent = ''] = ids.split(' ');
    const message = lines.filter((line) => !/^([\w-]+-by|Change-Id):/i.test(line)).join('\n');
    return { commit, parent, message: message.trim() };
  });
}

/** Says why the commit makes no task, or writes the task. */
async function importFix(
  fix: Fix,
  folder: string,
  git: Git,
  request: ImportRequest,
  context: Context,
): Promise<string | null> {
  const { commit, parent, message } = fix;
  if (parent === '') return 'It has no parent here.';
  if (message === '') return 'It has no message to serve as a prompt.';
  return withTemporaryFolder(async (scratch) => {
    const { root } = await checkOutCommit(request.repository, commit, scratch, context);
    const host = { ...context.host, env: { ...context.host.env, PANDA_HOME: path.join(scratch, 'state') } };
    const rules = await checkRulesAt(root, host, request.testCommands);
    const { code, tests } = await dividedChange(git, fix, rules);
    const hidden = tests.filter((name) => existsSync(path.join(root, name)));
    if (code.length === 0 || hidden.length === 0) return 'It does not change both code and tests.';

    const draft = path.join(scratch, 'task');
    for (const name of hidden)
      await cp(path.join(root, name), path.join(draft, 'hidden', name), {
        recursive: true,
        verbatimSymlinks: true,
      });
    const compare = ['diff-tree', '-p', '--binary', '--no-renames', parent, commit, '--'];
    const patch = await git.bytes([...compare, ...code.map((name) => `:(top,literal)${name}`)]);
    await writeFile(path.join(draft, 'reference.patch'), patch);
    const writeSpec = (repository: string): Promise<void> => {
      const spec: TaskSpec = {
        schema_version: 1,
        prompt: message,
        verification_commands: rules.commands,
        setup_commands: request.setupCommands ?? rules.setup_commands,
        build_commands: rules.build_commands,
        junit_xml: rules.junit_xml,
        test_paths: rules.test_paths,
        removed_tests: tests.filter((name) => !hidden.includes(name)),
        source: { repository, base_commit: parent, fix_commit: commit },
      };
      return writeFile(path.join(draft, 'task.json'), `${JSON.stringify(spec, null, 2)}\n`);
    };

    await writeSpec(request.repository);
    const { problem } = await tryTask(await loadTask(draft), context);
    if (problem !== null) return problem;
    await writeSpec(path.relative(folder, request.repository).split(path.sep).join('/'));
    await mkdir(request.outputDir, { recursive: true });
    await cp(draft, folder, { recursive: true, verbatimSymlinks: true });
    return null;
  });
}

async function dividedChange(
  git: Git,
  { commit, parent }: Fix,
  rules: CheckRules,
): Promise<{ code: string[]; tests: string[] }> {
  const names = splitRecords(
    await git.bytes(['diff-tree', '-r', '-z', '--name-only', '--no-renames', parent, commit]),
  );
  const code = names.filter((name) => ['code', 'mixed'].includes(classify(name, rules)));
  return { code, tests: names.filter((name) => !code.includes(name)) };
}
