import { spawn } from 'node:child_process';
import { Socket } from 'node:net';
import { parse } from 'node:path';
import type { Writable } from 'node:stream';
import type { ProcessTree } from './process-tree';
import program from './watchdog-program.ts?text';

let pipe: Writable | null = null;

function startWatchdog(): Writable {
  const child = spawn(process.execPath, ['--input-type=commonjs', '-e', program], {
    // Inside the editor, execPath is Electron. Windows needs the other two to start Node and find taskkill.
    env: { ELECTRON_RUN_AS_NODE: '1', SystemRoot: process.env.SystemRoot, PATH: process.env.PATH },
    cwd: parse(process.execPath).root,
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  const input = child.stdin;
  const forget = (): void => {
    if (pipe === input) pipe = null;
  };
  child.on('error', forget).on('exit', forget).unref();
  input.on('error', forget);
  if (input instanceof Socket) input.unref();
  return input;
}

function tell(marker: string, tree: ProcessTree | null): void {
  pipe ??= startWatchdog();
  pipe.write(`${JSON.stringify({ marker, tree })}\n`);
}

/** Has the tree killed if this process dies first. Call again when more is known of it. */
export function watchTree(tree: ProcessTree): void {
  tell(tree.marker, tree);
}

export function releaseTree(tree: ProcessTree): void {
  tell(tree.marker, null);
}
