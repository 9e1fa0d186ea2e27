import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { buildSync } from 'esbuild';
import { onTestFinished } from 'vitest';
import { createRun, openJournal } from '../../../src/journal';
import { temporaryFolder } from '../../support/repository';

export const context = { cycle: 1, phase: null, attempt: 1, input_digest: null, idempotency_key: null };
export const note = (reason: string) => ({ type: 'run_aborted', reason }) as const;
export const notesOf = (entries) => entries.map(({ event }) => event.reason);

export async function record(directory: string, reasons: string[]) {
  const journal = await openJournal(directory);
  await Promise.all(reasons.map((reason) => journal.append(note(reason), context)));
  await journal.close();
  return directory;
}

export const recordedRun = async (home: string, id: string, reasons = [id], outputDir?: string) =>
  record(await createRun(home, id, outputDir), reasons);

let bundle: string | undefined;

/** Runs code in a process of its own, with the journal's exports as `api`. `shell` comes before it. */
export function otherProcess(code: string, shell = '') {
  // Test files share this module, and each removes its temporary folder.
  if (!bundle || !existsSync(bundle)) {
    bundle = path.join(temporaryFolder(), 'journal.cjs');
    const entry = path.resolve(import.meta.dirname, '../../../src/journal/index.ts');
    buildSync({ entryPoints: [entry], bundle: true, platform: 'node', outfile: bundle });
  }
  const script = `const api = require(${JSON.stringify(bundle)}), context = ${JSON.stringify(context)}, note = ${note};
    (async () => { ${code} })()`;
  const [program, ...args] = [
    ...(shell ? ['sh', '-c', `${shell}; exec "$@"`, 'sh'] : []),
    process.execPath,
    '-e',
    script,
  ];
  const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const kill = async () => {
    child.kill('SIGKILL');
    await exited;
  };
  onTestFinished(kill);
  const line = async () => {
    const { done, value } = await lines.next();
    if (done) throw new Error('The other process ended before it had answered.');
    return value;
  };
  return { child, exited, kill, line };
}
