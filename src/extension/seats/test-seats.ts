import * as vscode from 'vscode';
import type { Diagnosis } from '../../runtime/doctor';
import { notify } from '../notices';
import { hostName, requireTrust } from '../runs/projects';
import type { Workbench } from '../workbench';
import { lentToSeats } from './lent';

const levels = { ok: 'info', untested: 'info', warning: 'warning', failed: 'error' } as const;

/** The doctor's test of each seat, with the editor's stored keys, models and proxy. */
export async function testSeats({ projects, context, log }: Workbench): Promise<void> {
  requireTrust();
  const host = { name: hostName, env: projects.environment(), ...lentToSeats(context) };
  const { diagnoseSeats } = await import('../../runtime/doctor');
  const stopping = new AbortController();
  const found = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: 'Testing seats', cancellable: true },
    async (_progress, token): Promise<Diagnosis[]> => {
      token.onCancellationRequested(() => stopping.abort());
      try {
        return await diagnoseSeats(host, stopping.signal);
      } catch (error) {
        if (stopping.signal.aborted) return [];
        throw error;
      }
    },
  );
  for (const { subject, state, detail } of found) {
    const message = state === 'failed' && detail.startsWith('Seat ') ? detail : `${subject}: ${detail}`;
    log.info(message);
    notify(levels[state], message, ['Open Profile', 'panda.openProfile']);
  }
}
