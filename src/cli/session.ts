import type { SeatIdentity } from '../core/contract';
import { seatLabel } from '../core/contract';
import { InputError } from '../core/errors';
import type { RunRef } from '../runtime/api';
import type { RunRequest } from '../runtime/request';
import type { RunView } from '../views/run-view';
import type { Session } from './command';
import { finish, prepareOutput } from './output';
import { askUser, confirm } from './questions';
import { indented, plain } from './render/style';
import type { Terminal } from './terminal';

/** Starts a run, sees it through and returns the exit code. */
export async function start(request: RunRequest, session: Session): Promise<number> {
  const { panda, flags, terminal } = session;
  await prepareOutput(flags);
  const view = await panda.create(request, (seats) => askConsent(seats, terminal));
  try {
    return await carryOn(view, session);
  } catch (error) {
    // A run that never got its turn should not linger as one that can be resumed.
    if (error instanceof InputError && error.code === 'busy') await panda.discard(refOf(view));
    throw error;
  }
}

/** Works on a run, answering what the flags or the user can, and prints where it ends. */
export async function carryOn(run: RunView, session: Session): Promise<number> {
  const { panda, terminal } = session;
  const signal = terminal.interrupt();
  for (;;) {
    const view = await panda.advance(refOf(run), { signal, onSteps: (labels) => terminal.progress(labels) });
    const answered =
      !signal.aborted &&
      ((await answerByFlags(view, session)) || (terminal.interactive && (await askUser(view, session))));
    if (answered === true) continue;
    return finish(answered || view, session);
  }
}

export function refOf({ directory }: RunView): RunRef {
  return { directory };
}

async function answerByFlags(view: RunView, { panda, flags }: Session): Promise<boolean> {
  const { waiting_on, approval, candidate } = view;
  const run = refOf(view);
  if (waiting_on === 'consent' && flags.privacyMode === 'full-context')
    await panda.act(run, { type: 'consent' });
  else if (waiting_on === 'approval' && flags.yes) {
    await panda.act(run, {
      type: 'approve',
      hash: approval.hash,
      snapshot: approval.snapshot,
      apply: true,
      by: '--yes',
      unseen: true,
    });
  } else if (
    waiting_on === 'apply' &&
    flags.yes &&
    candidate?.standing === 'passed' &&
    view.reasons.length === 0
  ) {
    await panda.act(run, { type: 'apply', candidate: candidate.tree });
  } else return false;
  return true;
}

async function askConsent(seats: SeatIdentity[], terminal: Terminal): Promise<void> {
  const destinations = seats.map((seat) => `${seatLabel(seat)}: ${seat.destination}`);
  if (terminal.interactive) {
    terminal.say(
      `This workspace's code would go, with secrets redacted, to:\n${indented(plain(destinations.join('\n')))}`,
    );
    if (await confirm('Allow that from now on?', terminal)) return;
  }
  throw new InputError(
    'no_consent',
    `Nothing was sent. This workspace's code would go to ${destinations.join('; ')}. Allow that with --privacy-mode full-context, or send only a summary with --privacy-mode advisory-summary.`,
  );
}
