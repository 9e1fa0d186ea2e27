// A real repository, a private state folder, scripted seats and the CLI.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { atTerminal } from './mock-terminal';
import { type Files, repository, temporaryFolder, writeFiles } from './repository';

/**
 * A seat's replies by role, played in turn with the last repeated; or, if any has `when`, the first whose `when`
 * is in the prompt. A reply is laid over a neutral one. Also: `{ exit }`, `{ raw }`, `{ hang: true }`,
 * `resolved: 'all'`, `asked_for` for every changed test, and for the falsifier `every: { outcome }`.
 */
export type Script = Partial<
  Record<'research' | 'review' | 'preflight' | 'implement' | 'ask' | 'falsify', object | object[]>
>;

/** Seats named `writer` and `falsifier` take those jobs; all others review. */
export function scenario(files: Files, seats: Record<string, Script> = {}, root?: string) {
  const repo = repository(files, root);
  const outside = temporaryFolder('scenario');
  const env = {
    PANDA_HOME: path.join(outside, 'state'),
    PANDA_PREFERENCES_FILE: path.join(outside, 'preferences.json'),
  };
  const script = (name: string, replies: Script) =>
    writeFiles(outside, { [`${name}.json`]: JSON.stringify(replies) });
  const entry = (name: string) => ({
    name,
    backend: 'command',
    model: `script-${name}`,
    family: name,
    scripted: true,
    command: ['node', path.join(import.meta.dirname, 'scripted-seat.mjs'), outside, name],
  });
  for (const [name, replies] of Object.entries(seats)) script(name, replies);
  const profile = {
    agents: Object.keys(seats)
      .filter((name) => name !== 'writer' && name !== 'falsifier')
      .map(entry),
    ...(seats.writer && { implementer: entry('writer') }),
    ...(seats.falsifier && { falsifier: entry('falsifier') }),
  };
  writeFiles(outside, { 'preferences.json': JSON.stringify({ schema_version: 1, profile }) });

  const spawn = (...args: string[]) =>
    execa(process.execPath, [process.env.PANDA_TEST_CLI, ...args], {
      cwd: repo.root,
      env,
      reject: false,
      stdin: 'ignore',
    });
  return {
    ...repo,
    outside,
    env,
    profile,
    script,
    spawn,
    /** Runs a command in this process, with consent given, and returns its JSON, with `exit` and the reasons' `codes`. */
    async panda(...args: string[]) {
      const consent = args.includes('--privacy-mode') ? [] : ['--privacy-mode', 'full-context'];
      process.chdir(repo.root);
      const { code, json, text } = await atTerminal([...args, '--json', ...consent], {
        ...process.env,
        ...env,
      });
      if (!json) throw new Error(`panda printed no result: ${text}`);
      return { ...json, exit: code, codes: (json.reasons ?? []).map(({ code }) => code) };
    },
    /** Writes a task file outside the workspace and returns its path. */
    task(fields: object) {
      writeFiles(outside, {
        'task.json': JSON.stringify({ schema_version: 2, objective: 'Make add return the sum', ...fields }),
      });
      return path.join(outside, 'task.json');
    },
    requests(name: string, role?: string) {
      const log = path.join(outside, `${name}.jsonl`);
      const all = existsSync(log)
        ? readFileSync(log, 'utf8')
            .trim()
            .split('\n')
            .map((line) => JSON.parse(line))
        : [];
      return all.filter((request) => !role || request.role === role);
    },
  };
}
