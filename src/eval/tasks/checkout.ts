import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { InputError, messageOf } from '../../core/errors';
import { gitAt, runChecks, type Git } from '../../runtime/evaluation';
import type { Context } from '../context';
import { rulesOf, type Task } from './task';

export interface Checkout {
  root: string;
  git: Git;
  commit: string;
}

/** The same files give the same commit on every machine. */
const fixedAuthor = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Panda'],
    [`GIT_${role}_EMAIL`, 'panda@example.invalid'],
    [`GIT_${role}_DATE`, '2000-01-01T00:00:00Z'],
  ]),
);

/** A new repository under `parent` with the task's base as its only commit. */
function checkOutBase(task: Task, parent: string, context: Context): Promise<Checkout> {
  const { source, folder } = task;
  if (source)
    return checkOutCommit(path.resolve(folder, source.repository), source.base_commit, parent, context);
  return newRepository(parent, context, async (git) => {
    await git.at({ env: { GIT_WORK_TREE: path.join(folder, 'base') } }).text(['add', '--all', '--force']);
    return git.text(['write-tree']);
  });
}

/** Only the commit's files travel: no history, no later object, and no remote that leads back to them. */
export async function checkOutCommit(
  repository: string,
  commit: string,
  parent: string,
  context: Context,
): Promise<Checkout> {
  const origin = gitAt(repository, context.host, context.signal);
  const tree = await origin
    .typed()
    .then((git) => git.revparse(['--verify', `${commit}^{tree}`]))
    .catch((error: unknown) => {
      context.signal.throwIfAborted();
      throw new InputError(
        'bad_file',
        `Commit ${commit} cannot be read in ${repository} (${messageOf(error)}). Fetch it there, or correct source.repository in task.json.`,
      );
    });
  const pack = await origin.bytes(['pack-objects', '--revs', '--stdout', '--quiet'], { input: `${tree}\n` });
  const fill = async (git: Git): Promise<string> => {
    await git.text(['index-pack', '--stdin'], { input: pack });
    return tree;
  };
  return newRepository(parent, context, fill, tree.length > 40 ? 'sha256' : 'sha1');
}

async function newRepository(
  parent: string,
  { host, signal }: Context,
  fill: (git: Git) => Promise<string>,
  hash = 'sha1',
): Promise<Checkout> {
  const root = path.join(parent, 'project');
  await mkdir(root);
  const git = gitAt(root, host, signal).at({ env: fixedAuthor, config: ['commit.gpgSign=false'] });
  await git.text(['init', '--quiet', '--template=', '--initial-branch=main', `--object-format=${hash}`]);
  const typed = await git.typed();
  await typed.addConfig('core.autocrlf', 'false');
  const commit = await git.text(['commit-tree', '-m', 'Start', await fill(git)]);
  await typed.reset(['--hard', commit]);
  return { root, git, commit };
}

/** Installs the project's dependencies. Says what went wrong, if anything did. */
export async function setUp(task: Task, root: string, context: Context): Promise<string | null> {
  if (task.setup_commands.length === 0) return null;
  const rules = { ...rulesOf(task), commands: [], build_commands: [] };
  const { results } = await runChecks({ ...context, root }, rules, { setUp: true, confined: false });
  const broken = results.find(({ exit_code }) => exit_code !== 0);
  return broken ? `The set-up command "${broken.command}" failed. ${broken.excerpt}` : null;
}

/** The machine, not the work under test, is why there is no result. */
export class InfrastructureFailure extends Error {
  override readonly name = 'InfrastructureFailure';
}

/** The task's base, ready to run. */
export async function prepareBase(task: Task, parent: string, context: Context): Promise<Checkout> {
  const checkout = await checkOutBase(task, parent, context);
  const problem = await setUp(task, checkout.root, context);
  if (problem) throw new InfrastructureFailure(problem);
  return checkout;
}
