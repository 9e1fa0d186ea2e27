import * as vscode from 'vscode';
import { InputError } from '../core/errors';
import type { RunView } from '../views/run-view';

/** For bug reports. It holds ids, step names and codes: never code, prompts, replies, output or keys. */
export class Log implements vscode.Disposable {
  private readonly channel = vscode.window.createOutputChannel('Panda', { log: true });
  private readonly lastLine = new Map<string, string>();

  info(message: string): void {
    this.channel.info(message);
  }

  /** An error's message may quote a file or a server, so only its kind and its stack frames are kept. */
  readonly failure = (error: unknown): void => {
    if (error instanceof InputError) {
      this.channel.warn(`Refused: ${error.code}`);
      return;
    }
    if (!(error instanceof Error)) {
      this.channel.error('Unknown failure');
      return;
    }
    const frames = (error.stack ?? '').split('\n').filter((line) => /^\s+at /.test(line));
    this.channel.error(
      [`${error.name} ${(error as NodeJS.ErrnoException).code ?? ''}`, ...frames].join('\n'),
    );
  };

  progress(view: RunView): void {
    const codes = view.reasons.map((reason) => reason.code).join(', ');
    const line = `Run ${view.id}: ${view.status}, ${view.phase}, cycle ${view.cycle}${codes && ` (${codes})`}`;
    if (this.lastLine.get(view.id) !== line) this.channel.info(line);
    this.lastLine.set(view.id, line);
  }

  show(): void {
    this.channel.show();
  }

  dispose(): void {
    this.channel.dispose();
  }
}
