import * as vscode from 'vscode';
import { InputError, messageOf } from '../../core/errors';
import { rangeText } from '../../core/gate/tested-lines';
import { labelOfSeat, reproductionNews, type FindingAbility } from '../../views/finding-text';
import { gapsOf } from '../../views/line-text';
import type { Found } from '../marks/findings';
import { notify, withoutLinks, type Button } from '../notices';
import { askText, pickMany, pickOne } from '../quick-input';
import { planOf } from '../runs/documents';
import type { Run } from '../runs/runs';
import type { Workbench } from '../workbench';
import { launch } from './launch';
import { consultation, taskRun } from './start';

const idsIn = ({ threads }: Workbench, args: unknown[]): string[] =>
  args
    .flat()
    .flatMap((arg) => (arg as { finding?: string } | undefined)?.finding ?? threads.findingOf(arg) ?? []);

const lacks: Record<FindingAbility, string> = {
  open: 'There is no open finding to dismiss.',
  dismissed: 'There is no dismissed finding to reopen.',
  fixable: 'There is no open finding that Panda can fix.',
  reproducible: 'No open finding has a test that is still to be run.',
};

/** A menu names its findings by a row, several rows or a thread. The palette names none, so the user picks. */
async function findingsFor(
  workbench: Workbench,
  ability: FindingAbility,
  args: unknown[],
  many = false,
): Promise<Found[]> {
  await workbench.findings.read();
  const able = workbench.findings.all.filter(({ abilities }) => abilities.includes(ability));
  const ids = idsIn(workbench, args);
  const named = able.filter(({ finding }) => ids.includes(finding.id));
  if (named.length > 0) return named;
  if (ids.length > 0 || able.length === 0) {
    throw workbench.runs.current?.view.status === 'running'
      ? new InputError('busy', 'The run is still working. Wait for it, or stop it first.')
      : new InputError('not_now', lacks[ability]);
  }
  const items = able.map((found) => {
    const { title, severity, anchor } = found.finding;
    const description = `${severity} · ${anchor.path}:${anchor.line_start}`;
    return { label: title, description, picked: severity === 'critical' || severity === 'major', found };
  });
  const options = { placeHolder: many ? 'Which findings?' : 'Which finding?', matchOnDescription: true };
  const chosen = many ? await pickMany(items, options) : await pickOne(items, options);
  return [chosen ?? []].flat().map(({ found }) => found);
}

/** The shown run if its verdict rests on the finding, and else the run that raised it. */
async function runOf({ runs: { current } }: Workbench, { project, run, finding }: Found): Promise<Run> {
  const isShown =
    current?.view.findings.some(({ id }) => id === finding.id) && current.view.status !== 'aborted';
  return current && isShown ? current : { project, view: await project.panda.inspect(run) };
}

export async function fix(workbench: Workbench, args: unknown[]): Promise<void> {
  const chosen = await findingsFor(workbench, 'fixable', args, true);
  const [first] = chosen;
  if (!first) return;
  const { project } = first;
  if (chosen.some((each) => each.project.panda.root !== project.panda.root))
    throw new InputError(
      'not_now',
      'Those findings are in different folders. Fix those of one folder at a time.',
    );
  const shown = workbench.runs.current;
  // Code that is only proposed is not in the workspace, so the writer mends it where it is.
  if (shown?.view.candidate && shown.view.next.includes('send_back') && chosen.some(({ kept }) => !kept)) {
    const lines = chosen.map(
      ({ finding: { anchor, title, detail } }) => `${anchor.path}:${anchor.line_start}: ${title}. ${detail}`,
    );
    const note = ['Fix these findings.', ...lines].join('\n');
    await workbench.runs.act(shown, { type: 'send_back', candidate: shown.view.candidate.tree, note });
  } else {
    const { run } = chosen.find(({ kept }) => !kept) ?? first;
    await launch(
      workbench,
      project,
      taskRun(project, { type: 'findings', run, ids: chosen.map(({ finding }) => finding.id) }),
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
    (await pickOne(items, { placeHolder: 'Write tests for which lines?' }));
  if (chosen)
    await launch(workbench, project, taskRun(project, { type: 'tests', run: view.id, ...chosen.pin }));
}

export async function dismiss(workbench: Workbench, args: unknown[]): Promise<void> {
  const { runs } = workbench;
  const shown = runs.current;
  // No reviewer is told why a hint was dismissed, so no reason is asked for.
  const hints = new Set(
    idsIn(workbench, args).filter((id) => shown?.view.hints.some((hint) => hint.id === id)),
  );
  for (const finding of hints) await runs.act(runs.require(), { type: 'dismiss', finding, reason: '' });
  if (hints.size > 0) return;
  const chosen = await findingsFor(workbench, 'open', args);
  if (chosen.length === 0) return;
  const titles = chosen.map(({ finding }) => finding.title).join('", "');
  const reason = await askText({
    title: 'Panda: Dismiss',
    prompt: withoutLinks(`Why not "${titles}"? It stays dismissed in later runs.`),
    validateInput: (value) => (value.trim() === '' ? 'Give a reason. Reviewers will see it.' : null),
  });
  if (!reason) return;
  for (const found of chosen)
    await runs.act(await runOf(workbench, found), { type: 'dismiss', finding: found.finding.id, reason });
}

export async function reopen(workbench: Workbench, args: unknown[]): Promise<void> {
  for (const found of await findingsFor(workbench, 'dismissed', args))
    await workbench.runs.act(await runOf(workbench, found), { type: 'reopen', finding: found.finding.id });
}

export async function reproduce(workbench: Workbench, args: unknown[]): Promise<void> {
  for (const found of await findingsFor(workbench, 'reproducible', args)) {
    const { id } = found.finding;
    const view = await workbench.runs.act(await runOf(workbench, found), { type: 'reproduce', finding: id });
    const now = view.findings.find((finding) => finding.id === id) ?? found.finding;
    const outcome = now.reproduction_result?.outcome;
    const next: Button =
      outcome === 'not_reproduced'
        ? ['Dismiss', 'panda.dismissFinding', { finding: id }]
        : ['Fix', 'panda.fixFinding', { finding: id }];
    notify(outcome === 'not_reproduced' ? 'info' : 'warning', reproductionNews(now, view), next);
  }
}

/** A question to the reviewer who raised the finding, as a consultation of its own that stays out of sight. */
export async function reply(workbench: Workbench, { thread, text }: vscode.CommentReply): Promise<void> {
  const { threads, findings } = workbench;
  const found = findings.all.find(({ finding }) => finding.id === threads.findingOf(thread));
  const seat = found?.finding.seats[0];
  if (!found || !seat || text.trim() === '') return;
  const { anchor, title, detail, id } = found.finding;
  const exchange = { question: text, label: found.raised_by, answer: null };
  await threads.record(id, exchange);
  let outcome = { answer: 'The question was not sent.', failed: true };
  try {
    const { project, view } = await runOf(workbench, found);
    exchange.label = labelOfSeat(view, seat);
    const reviewed =
      view.contract.subject.type === 'plan' ? `this plan:\n\n${planOf(view)?.text ?? ''}` : view.title;
    const raised = `${title}\n${detail}\n\n${anchor.path}:${anchor.line_start}\n${anchor.quote}`;
    const history = [
      { question: `Review ${reviewed}`, answer: raised },
      ...threads.exchanges(id).filter(({ failed }) => !failed),
    ].map(({ question, answer }) => ({ question, answers: { [seat]: answer ?? '' } }));
    const request = consultation(
      project,
      { type: 'question', question: text, role: 'research', history },
      { options: { seats: [seat], policy: 'unanimous' } },
    );
    const answered = await launch(workbench, project, request, { unseen: true });
    if (answered)
      outcome = {
        answer: answered.trouble?.cause ?? answered.reviews[0]?.summary ?? answered.headline,
        failed: answered.status !== 'advised',
      };
  } catch (error) {
    outcome.answer = (error instanceof InputError ? error.inEditor : undefined) ?? messageOf(error);
  }
  await threads.record(id, { ...exchange, ...outcome });
}

export async function askAgain(workbench: Workbench, thread: vscode.CommentThread): Promise<void> {
  const { threads } = workbench;
  const value = threads.exchanges(threads.findingOf(thread) ?? '').at(-1)?.question;
  const text = await askText({
    title: 'Panda: Ask Again',
    prompt: 'Your question to the reviewer',
    value,
  });
  if (text) await reply(workbench, { thread, text });
}
