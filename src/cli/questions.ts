import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../core/errors';
import type { UserAction } from '../runtime/api';
import { testRows, type TestRow } from '../views/changed-tests';
import type { RunView } from '../views/run-view';
import { testDiffText, testRowText } from './render/changed-tests';
import { contractText, diffText } from './render/contract';
import { verdictText } from './render/report';
import { plain } from './render/style';
import type { Session } from './command';
import type { Terminal } from './terminal';

/** True to work on, false to leave the run as it is, or the view in which it has ended. */
type Answered = boolean | RunView;

export async function confirm(question: string, terminal: Terminal): Promise<boolean> {
  return /^y(es)?$/i.test((await terminal.ask(`${question} [y/N]`)) ?? '');
}

/** Shows what the run waits on, and takes the user's word on it. */
export async function askUser(view: RunView, session: Session): Promise<Answered> {
  const { panda, terminal } = session;
  const { approval, candidate, test_changes } = view;
  const style = terminal.sayStyle;
  const run = { directory: view.directory };
  const act = async (action: UserAction): Promise<true> => (await panda.act(run, action), true);

  if (view.waiting_on === 'consent') {
    terminal.say(plain(view.seats.map(({ label, destination }) => `${label}: ${destination}`).join('\n')));
    return (await confirm("Send this workspace's code there?", terminal)) && act({ type: 'consent' });
  }

  if (view.waiting_on === 'approval') {
    terminal.say(`\n${contractText(view, style)}\n`);
    const answer = await choose('Approve this contract? [y]es, [n]o, [l]ater:', 'ynl', view, session);
    if (answer === 'n') return panda.abort(run, 'The contract was rejected.');
    if (answer !== 'y') return typeof answer === 'object' && answer;
    return act({
      type: 'approve',
      hash: approval.hash,
      snapshot: approval.snapshot,
      apply: false,
      by: 'terminal',
    }).catch((error: unknown) => {
      if (!(error instanceof InputError) || error.code !== 'outdated') throw error;
      terminal.say(plain(error.message));
      return act({ type: 'refresh_contract' });
    });
  }

  if (view.waiting_on === 'apply' && candidate) {
    terminal.say(
      `\n${diffText(await panda.trees.diff(candidate.from, candidate.tree), style)}\n\n${verdictText(view, style)}\n`,
    );
    const sendBack = view.next.includes('send_back');
    const answer = await choose(
      `Apply this change? [y]es, [n]o, ${sendBack ? '[s]end back, ' : ''}[l]ater:`,
      sendBack ? 'ynsl' : 'ynl',
      view,
      session,
    );
    if (answer === 'y') return act({ type: 'apply', candidate: candidate.tree });
    if (answer === 'n') return panda.abort(run, 'The change was rejected.');
    const note = answer === 's' && (await terminal.ask('What should change?'));
    return note
      ? act({ type: 'send_back', candidate: candidate.tree, note })
      : typeof answer === 'object' && answer;
  }

  if (!test_changes) return false;
  const rows = testRows(view.changed_tests).filter(({ needs_acceptance }) => needs_acceptance);
  if (rows.length > 0) return askEach(rows, view, session);
  // A run of version 0.1 has no list of tests.
  const files = await panda.trees.diff(view.base.tree, view.snapshot, { paths: test_changes.paths });
  terminal.say(`\n${diffText(files, style)}\n\n${verdictText(view, style)}\n`);
  return (
    (await confirm('Accept these changed tests?', terminal)) &&
    act({ type: 'accept_tests', digest: test_changes.digest })
  );
}

/** Each is asked about once: after a no, the run ends with what is left. */
async function askEach(rows: TestRow[], view: RunView, { panda, terminal }: Session): Promise<Answered> {
  const [run, style] = [{ directory: view.directory }, terminal.sayStyle];
  const keys: string[] = [];
  let isAll = true;
  for (const [index, row] of rows.entries()) {
    terminal.say(`\n${testRowText(row, style)}\n${testDiffText(row, style)}\n`);
    const answer = await terminal.ask(
      `Is this change meant (${index + 1} of ${rows.length})? [y]es, [N]o, [l]ater:`,
    );
    if (/^y(es)?$/i.test(answer ?? '')) keys.push(...row.keys);
    else isAll = false;
    if (answer === null || /^l/i.test(answer)) break;
  }
  if (keys.length === 0) return false;
  await panda.act(run, { type: 'accept_each', tests: keys });
  return isAll || panda.advance(run, { signal: terminal.interrupt() });
}

/** One of the letters. If the user answers in the editor instead, the question closes and the run is followed there. */
async function choose(
  question: string,
  letters: string,
  view: RunView,
  { panda, terminal }: Session,
): Promise<string | RunView> {
  const run = { directory: view.directory };
  const elsewhere = new AbortController();
  const watch = setInterval(() => {
    panda.inspect(run).then(
      (now) => now.status !== 'awaiting_approval' && now.updated_at !== view.updated_at && elsewhere.abort(),
      () => undefined,
    );
  }, 1000);
  try {
    for (;;) {
      const answer = await terminal.ask(question, elsewhere.signal);
      if (answer === null) break;
      const letter = answer.charAt(0).toLowerCase();
      if (letter && letters.includes(letter)) return letter;
    }
  } finally {
    clearInterval(watch);
  }
  if (!elsewhere.signal.aborted) return 'l';

  terminal.say('Answered elsewhere. Following the run.');
  for (;;) {
    const now = await panda.inspect(run);
    if (now.status !== 'running' || terminal.interrupt().aborted) return now;
    terminal.progress([now.headline]);
    await sleep(500);
  }
}
