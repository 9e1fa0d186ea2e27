import * as vscode from 'vscode';
import type { Target } from '../../ports/workspace';
import { askText, pickOne } from '../quick-input';
import type { Project } from '../runs/projects';

/** The part of the built-in Git extension's API that the picker uses. */
interface GitExtension {
  getAPI(version: 1): {
    getRepository(uri: vscode.Uri): {
      getRefs(query: { sort: 'committerdate'; count: number }): Promise<{ name?: string }[]>;
      log(options: { maxEntries: number }): Promise<{ hash: string; message: string }[]>;
    } | null;
  };
}

const title = 'Panda: Review Changes';

/** What to review and, if the user says, what it is meant to do. Undefined if they cancel. */
export async function chooseTarget(
  project: Project,
  task?: string,
): Promise<{ target: Target; task?: string } | undefined> {
  const given = (target: Target) => () => Promise.resolve(target);
  const choices: (vscode.QuickPickItem & { target?: () => Promise<Target | undefined> })[] = [
    {
      label: '$(edit) Uncommitted changes',
      description: 'since your last commit',
      target: given({ type: 'uncommitted', base: null }),
    },
    { label: '$(diff-added) Staged changes', target: given({ type: 'staged' }) },
    {
      label: '$(git-pull-request) This branch',
      description: 'since it forked',
      target: given({ type: 'branch' }),
    },
    {
      label: '$(git-branch) Against a branch or tag…',
      target: async () => {
        const base = await chooseRef(project, 'refs');
        return base ? { type: 'uncommitted', base } : undefined;
      },
    },
    {
      label: '$(git-commit) One commit…',
      target: async () => {
        const ref = await chooseRef(project, 'commits');
        return ref ? { type: 'commit', ref } : undefined;
      },
    },
    {
      label: '$(cloud-download) A pull request…',
      description: 'not checked out, not run',
      target: choosePullRequest,
    },
    { label: 'Optional', kind: vscode.QuickPickItemKind.Separator },
    { label: '$(comment) What it is meant to do…', description: task ?? 'by default, its commit messages' },
  ];
  const chosen = await pickOne(choices, {
    title,
    placeHolder: 'What should the reviewers read?',
  });
  if (!chosen) return undefined;
  if (chosen.target) {
    const target = await chosen.target();
    return target && { target, task };
  }
  const prompt = 'What is the change meant to do?';
  const typed = (await askText({ title, prompt, value: task })) ?? task;
  return chooseTarget(project, typed?.trim() === '' ? undefined : typed);
}

async function choosePullRequest(): Promise<Target | undefined> {
  const read = (value: string): string[] | null => /^\s*#?(\d+)(?:\s+(\S+))?\s*$/.exec(value);
  const typed = await askText({
    title,
    prompt: 'The pull request’s number. If Panda cannot learn its base, add that: 42 origin/main',
    validateInput: (value) => (read(value) ? null : 'Type its number.'),
  });
  const [, number, base = null] = read(typed ?? '') ?? [];
  return number === undefined ? undefined : { type: 'pull_request', number: Number(number), base };
}

async function chooseRef(project: Project, kind: 'refs' | 'commits'): Promise<string | undefined> {
  const known = await knownRefs(project, kind).catch(() => []);
  const typed: vscode.QuickPickItem = { label: '$(edit) Type a name or a hash…', alwaysShow: true };
  const chosen =
    known.length > 0 ? await pickOne([...known, typed], { title, matchOnDescription: true }) : typed;
  return chosen === typed ? askText({ title, prompt: 'A branch, tag or commit' }) : chosen?.label;
}

async function knownRefs({ folder }: Project, kind: 'refs' | 'commits'): Promise<vscode.QuickPickItem[]> {
  const git = await vscode.extensions.getExtension<GitExtension>('vscode.git')?.activate();
  const repository = git?.getAPI(1).getRepository(folder.uri);
  if (!repository) return [];
  if (kind === 'refs') {
    return (await repository.getRefs({ sort: 'committerdate', count: 200 })).flatMap(({ name }) =>
      name ? { label: name } : [],
    );
  }
  const commits = await repository.log({ maxEntries: 50 });
  return commits.map(({ hash, message }) => ({
    label: hash.slice(0, 10),
    description: message.split('\n')[0],
  }));
}
