import * as vscode from 'vscode';
import type { PanelRequest } from '../views/messages';
import { commandTable } from './commands/table';
import { showGutter } from './marks/gutter';
import { showProblems } from './marks/problems';
import { notifyFailure } from './notices';
import { checkAutomatically } from './runs/automatic-check';
import { readDocument } from './runs/documents';
import { callForAttention } from './surfaces/attention';
import { showSidebar, type Trees } from './surfaces/sidebar';
import { showStatusItem } from './surfaces/status-item';
import { openWorkbench } from './workbench';

export { refreshAgentPlugins } from './commands/agent-plugin';
export { environmentOf } from './runs/projects';

export interface Session {
  run(command: string, args: unknown[]): Promise<void>;
  read(uri: vscode.Uri): Promise<string>;
  revive(panel: vscode.WebviewPanel): void;
  close(): Promise<void>;
}

export function startSession(context: vscode.ExtensionContext, trees: Trees, activationMs: number): Session {
  const workbench = openWorkbench(context);
  const { log, runs, history, placement, panel, projects } = workbench;
  const { version } = context.extension.packageJSON as { version: string };
  log.info(`Panda ${version} in ${vscode.env.appName} ${vscode.version} on ${process.platform}`);
  log.info(`Activated in ${activationMs.toFixed(1)} ms`);

  const commands: Partial<Record<string, (...args: never[]) => unknown>> = commandTable(workbench);
  // A run that cannot be read any more is no reason to refuse a command.
  const restored = history.restore().catch(log.failure);
  const run = async (command: string, args: unknown[]): Promise<void> => {
    log.info(`Command ${command}`);
    try {
      await restored;
      await commands[command.replace(/^panda\./, '')]?.(...(args as never[]));
    } catch (error) {
      log.failure(error);
      notifyFailure(error);
    }
  };

  context.subscriptions.push(
    showStatusItem(workbench),
    showSidebar(workbench, trees),
    showGutter(placement),
    showProblems(placement),
    callForAttention(workbench),
    checkAutomatically(workbench),
    panel.onDidReceive((message) => void run(...commandFor(message))),
  );
  return {
    run,
    read: (uri) => readDocument(projects, uri),
    revive: (revived) => panel.adopt(revived),
    close: () => runs.stopAll(),
  };
}

function commandFor(message: PanelRequest): [command: string, args: unknown[]] {
  switch (message.type) {
    case 'command':
      return [message.command, [{ seen: message.seen }]];
    case 'finding':
      return [message.command, [{ finding: message.id }]];
    case 'accept_each':
      return ['acceptTests', [{ seen: message.seen, keys: message.keys }]];
    case 'edit_contract':
      return ['editContract', [message.run, message.edit]];
    case 'show_attempt':
      return ['showAttempt', [message.number]];
    case 'follow_up':
      return ['followUp', [message.question]];
    case 'open_mark':
      return ['openMark', [message.key]];
    case 'open_file':
      return ['openFile', [message.path, message.line]];
    case 'open_diff':
      return ['showFileDiff', [message.path]];
    case 'open_log':
      return ['openOutput', [message.hash]];
  }
}
