import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import type { Finding } from '../../core/findings/finding';
import { rangeText } from '../../core/gate/tested-lines';
import { findingAbilities, labelOfSeat, type FindingAbility } from '../../views/finding-text';
import { gapsOf } from '../../views/line-text';
import { notify, withoutLinks } from '../notices';
import { planOf } from '../runs/documents';
import type { Workbench } from '../workbench';
import { launch } from './launch';
import { consultation, taskRun } from './start';

const idsIn = ({ threads }: Workbench, args: unknown[]): string[] =>
  args
    .flat()
    .flatMap((arg) => (arg as { finding?: string } | undefined)?.finding ?? threads.findingOf(arg) ?? []);

/** A menu names its findings by a row, several rows or a thread. The palette names none, so the user picks. */
async function findingsFor(
  workbench: Workbench,
  ability: FindingAbility,
  args: unknown[],
  many = false,
): Promise<Finding[]> {
  const { view } = workbench.runs.require();
  const able = view.findings.filter((finding) => findingAbilities(view, finding).includes(ability));
  const ids = idsIn(workbench, args);
  const named = able.filter(({ id }) => ids.includes(id));
  if (named.length > 0) return named;
  if (ids.length > 0 || able.length === 0) {
    const why =
      view.status === 'running'
        ? 'The run is still working. Wait for it, or stop it first.'
        : `No such finding is ${ability} in this run.`;
    throw new InputError(view.status === 'running' ? 'busy' : 'not_now', why);
  }
  const items = able.map((finding) => ({
    label: finding.title,
    description: `${finding.severity} · ${finding.anchor.path}:${finding.anchor.line_start}`,
    picked: view.contract.review.blocking.includes(finding.severity),
    finding,
  }));
  const options = { placeHolder: many ? 'Which findings?' : 'Which finding?', matchOnDescription: true };
  const chosen = many
    ? await vscode.window.showQuickPick(items, { ...options, canPickMany: true })
    : await vscode.window.showQuickPick(items, options);
  return [chosen ?? []].flat().map(({ finding }) => finding);
}

export async function fix(workbench: Workbench, args: unknown[]): Promise<void> {
  const run = workbench.runs.require();
  const { project, view } = run;
  const findings = await findingsFor(workbench, 'fixable', args, true);
  if (findings.length === 0) return;
  // Code that is only proposed is not in the workspace, so the writer mends it where it is.
  if (view.candidate && view.next.includes('send_back')) {
    const lines = findings.map(
      ({ anchor, title, detail }) => `${anchor.path}:${anchor.line_start}: ${title}. ${detail}`,
    );
    const note = ['Fix these findings.', ...lines].join('\n');
    await workbench.runs.act(run, { type: 'send_back', candidate: view.candidate.tree, note });
  } else {
    await launch(
      workbench,
      project,
      taskRun(project, { type: 'findings', run: view.id, ids: findings.map(({ id }) => id) }),
    );
  }
}

/** A row or the page names the lines by their mark's key. The palette names none, so the user picks. */
export async function writeTests(workbench: Workbench, argument: unknown): Promise<void> {
  const { project, view } = workbench.runs.require();
  const [key] = idsIn(workbench, [argument]);
  const items = gapsOf(view).flatMap((gap) =>
    gap.pin ? [{ label: rangeText(gap), description: gap.text, key: gap.key, pin: gap.pin }] : [],
  );
  if (items.length === 0)
    throw new InputError('not_now', 'This run shows no untested lines. Check the changes first.');
  const chosen =
    items.find((item) => item.key === key) ??
    (await vscode.window.showQuickPick(items, { placeHolder: 'Write tests for which lines?' }));
  if (chosen)
    await launch(workbench, project, taskRun(project, { type: 'tests', run: view.id, ...chosen.pin }));
}

export async function dismiss(workbench: Workbench, args: unknown[]): Promise<void> {
  const run = workbench.runs.require();
  // No reviewer is told why a hint was dismissed, so no reason is asked for.
  const hints = new Set(idsIn(workbench, args).filter((id) => run.view.hints.some((hint) => hint.id === id)));
  for (const finding of hints) await workbench.runs.act(run, { type: 'dismiss', finding, reason: '' });
  if (hints.size > 0) return;
  const findings = await findingsFor(workbench, 'open', args);
  if (findings.length === 0) return;
  const reason = await vscode.window.showInputBox({
    title: 'Panda: Dismiss',
    prompt: withoutLinks(
      `Why not "${findings.map(({ title }) => title).join('", "')}"? It stays dismissed in later runs.`,
    ),
    ignoreFocusOut: true,
    validateInput: (value) => (value.trim() === '' ? 'Give a reason. Reviewers will see it.' : null),
  });
  if (reason)
    for (const { id } of findings) await workbench.runs.act(run, { type: 'dismiss', finding: id, reason });
}

export async function actOn(
  workbench: Workbench,
  type: 'reopen' | 'reproduce',
  args: unknown[],
): Promise<void> {
  const run = workbench.runs.require();
  for (const { id } of await findingsFor(workbench, type === 'reopen' ? 'dismissed' : 'reproducible', args)) {
    await workbench.runs.act(run, { type, finding: id });
  }
}

/** A question to the reviewer who raised the finding, as a consultation of its own that stays out of sight. */
export async function reply(workbench: Workbench, { thread, text }: vscode.CommentReply): Promise<void> {
  const { threads, runs } = workbench;
  const { project, view } = runs.require();
  const finding = view.findings.find(({ id }) => id === threads.findingOf(thread));
  const seat = finding?.seats[0];
  if (!finding || !seat || text.trim() === '') return;
  const { anchor, title, detail, id } = finding;
  const reviewed =
    view.contract.subject.type === 'plan' ? `this plan:\n\n${planOf(view)?.text ?? ''}` : view.title;
  const raised = `${title}\n${detail}\n\n${anchor.path}:${anchor.line_start}\n${anchor.quote}`;
  const history = [{ question: `Review ${reviewed}`, answer: raised }, ...threads.exchanges(id)].map(
    ({ question, answer }) => ({
      question,
      answers: { [seat]: answer ?? '' },
    }),
  );
  const exchange = { question: text, label: labelOfSeat(view, seat), answer: null };
  const request = consultation(
    project,
    { type: 'question', question: text, role: 'research', history },
    { options: { seats: [seat], policy: 'unanimous' } },
  );
  await threads.record(id, exchange);
  let answer = 'No answer: the question was not sent.';
  try {
    const answered = await launch(workbench, project, request, { unseen: true });
    answer = answered?.reviews[0]?.summary ?? answered?.headline ?? answer;
    if (answered?.reviews[0]?.outcome === 'failed')
      notify('warning', answer, ['Open Profile', 'panda.openProfile']);
  } finally {
    await threads.record(id, { ...exchange, answer });
  }
}
