// The run that the kill tests break: research, a wrong draft, a repair, two reviews and an apply of two files,
// in a workspace that holds staged, unstaged and untracked work. The seats are scripted.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect } from 'vitest';
import { calculator, fix, quickly, research, source, sumTest, writes } from './calculator';
import { scenario } from './scenario';
import { bytesOf, journalOf, processesIn, until } from './watch-run';

const preload = pathToFileURL(path.join(import.meta.dirname, 'crash-preload.mjs')).href;
const seats = ['writer', 'a', 'b'];

export const fullRun = [
  'run',
  '--task',
  'Make add return the sum',
  '--yes',
  ...quickly,
  '--privacy-mode',
  'full-context',
];

type Crash = { how: 'kill' | 'tear' | 'full' } & ({ types: string[] } | { file: string });

export function crashBench() {
  const implement = [
    { when: 'return a * b;', ...writes({ 'src/math.js': fix['src/math.js'] }) },
    writes({ 'src/math.js': source('a * b'), ...sumTest }),
  ];
  const run = scenario(
    { ...calculator, 'notes.txt': 'one\n' },
    { writer: { research, implement }, a: {}, b: {} },
  );
  run.write({ 'notes.txt': 'staged\n' });
  run.git('add', 'notes.txt');
  run.write({ 'notes.txt': 'unstaged\r\n', 'draft.bin': Buffer.from([0, 255, 233]) });
  const out = path.join(run.outside, 'out');
  const seen = path.join(run.outside, 'seen');
  const before = bytesOf(run.root);
  const after = { ...before, ...fix };
  const paid = new Map<string, number>();
  const timesAsked = (seat: string, hash: string) =>
    run.requests(seat).filter(({ prompt }) => createHash('sha256').update(prompt).digest('hex') === hash)
      .length;

  /** Starts the run, or resumes it, with no flag, once it has a journal. */
  const carryOn = (crash?: Crash) =>
    execa(
      process.execPath,
      [
        ...(crash ? ['--import', preload] : []),
        process.env.PANDA_TEST_CLI,
        ...(journalOf(out).length > 0 ? ['resume'] : fullRun),
        ...['--output-dir', out, '--json'],
      ],
      {
        cwd: run.root,
        env: { ...run.env, CRASH: JSON.stringify({ ...crash, seen }) },
        reject: false,
        stdin: 'ignore',
        detached: process.platform !== 'win32',
      },
    );

  /** What must hold after any crash. */
  async function expectIntact() {
    await until(() => processesIn(run.root, run.outside).length === 0);
    const now = bytesOf(run.root);
    for (const name of Object.keys(after)) expect([before[name], after[name]], name).toContain(now[name]);
    for (const { event } of journalOf(out).filter(({ type }) => type === 'seat_called')) {
      const { seat, prompt } = event.call;
      const asked = timesAsked(seat, prompt);
      if (!paid.has(seat + prompt)) paid.set(seat + prompt, asked);
      expect(asked, `${seat} was asked again`).toBe(paid.get(seat + prompt));
    }
  }

  /** The end of an unbroken run; or, after half an apply, an escalation that undo takes back. */
  async function expectEnd({ stdout, stderr }: { stdout: string; stderr: string }) {
    expect(stdout, stderr).not.toBe('');
    const result = JSON.parse(stdout);
    await expectIntact();
    if (result.reasons[0]?.code === 'interrupted_apply') {
      expect(result.status).toBe('escalate');
      expect(await run.panda('undo')).toMatchObject({ exit: 0, left: [] });
      expect(bytesOf(run.root)).toEqual(before);
      return result;
    }
    expect(result, stdout).toMatchObject({
      status: 'ready',
      reasons: [],
      cycle: 2,
      reviews: [{ outcome: 'accept' }, { outcome: 'accept' }],
      cross_check: { state: 'complete', red_to_green: [expect.stringContaining('adds')] },
      usage: { calls: 5 },
    });
    expect(bytesOf(run.root)).toEqual(after);
    expect(journalOf(out).filter(({ type }) => type === 'apply_finished')).toHaveLength(1);
    return result;
  }

  /** Crashes once at each line of these types, resuming after each, to the end. Returns the number of crashes. */
  async function crashAtEach(how: Crash['how'], types: string[]) {
    for (let crashes = 0; ; crashes++) {
      const ended = await carryOn({ how, types });
      const error = ended.stdout && JSON.parse(ended.stdout).error;
      if (ended.stdout && !error) {
        expect((await expectEnd(ended)).status).toBe('ready');
        return crashes;
      }
      if (how === 'full') expect(error.code, error.message).toBe('disk_full');
      else expect(ended.signal ?? process.platform, ended.stderr).toMatch(/SIGKILL|win32/);
      await expectIntact();
    }
  }

  /** The type of each line that a crash has struck. */
  const struck = () =>
    readFileSync(seen, 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split(' ')[0]);
  const requestCounts = () => seats.map((seat) => run.requests(seat).length);
  return { ...run, out, before, after, carryOn, expectIntact, expectEnd, crashAtEach, requestCounts, struck };
}
