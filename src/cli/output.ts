import { mkdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { version } from '../../package.json';
import { InputError, messageOf } from '../core/errors';
import { writeWhole } from '../system/write-whole';
import { githubCommands } from '../views/github-commands';
import { markdownReport } from '../views/markdown-report';
import { exitCode, jsonResult, traceText } from '../views/result';
import type { RunView } from '../views/run-view';
import { sarifLog } from '../views/sarif-log';
import type { Session } from './command';
import type { Flags } from './flags';
import { reportText } from './render/report';

/** A report that cannot be written should be known before the run, not after it. */
export async function prepareOutput({ report, trace }: Flags): Promise<void> {
  for (const file of [report, trace].filter((name) => name !== undefined)) {
    try {
      await mkdir(path.dirname(path.resolve(file)), { recursive: true });
      if ((await stat(file).catch(() => null))?.isDirectory()) throw new Error('it is a folder');
    } catch (error) {
      throw new InputError('bad_file', `${file} cannot be written (${messageOf(error)}). Name another file.`);
    }
  }
}

/** Prints a run's result and returns the exit code. */
export async function finish(run: RunView, { panda, flags, terminal }: Session): Promise<number> {
  const view = await panda.redacted(run);
  if (flags.report !== undefined) {
    const markdown = /\.(md|markdown)$/i.test(flags.report);
    const json = /\.sarif(\.json)?$/i.test(flags.report) ? sarifLog(view, version) : jsonResult(view);
    await writeWhole(flags.report, markdown ? markdownReport(view) : `${JSON.stringify(json, null, 2)}\n`);
  }
  if (flags.trace !== undefined) await writeWhole(flags.trace, traceText(view));

  if (flags.format === 'github') for (const line of githubCommands(view)) terminal.print(line);
  if (flags.format === 'markdown') terminal.print(markdownReport(view));
  else if (flags.format === 'sarif') terminal.json(sarifLog(view, version));
  else if (!flags.json)
    terminal.print(`${terminal.interactive ? '\n' : ''}${reportText(view, terminal.style)}`);
  else {
    if (view.status === 'stopped') terminal.say(`Stopped. Carry on with "panda resume ${view.id}".`);
    terminal.json(jsonResult(view));
  }
  return exitCode(view, flags.failOn);
}
