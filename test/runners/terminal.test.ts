// The CLI on a real pseudo-terminal, which Python's standard library provides.
import { execa } from 'execa';
import { expect, it, vi } from 'vitest';
import { calculator, fix, quickly, research, writes } from '../support/calculator';
import { scenario } from '../support/scenario';

function onTerminal(run: ReturnType<typeof scenario>, ...args: string[]) {
  const relay = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';
  const child = execa('python3', ['-c', relay, process.execPath, process.env.PANDA_TEST_CLI, ...args], {
    cwd: run.root,
    env: { ...run.env, TERM: 'xterm' },
    reject: false,
  });
  let screen = '';
  child.stdout.on('data', (chunk) => (screen += chunk));
  const shows = (text: string) => vi.waitFor(() => expect(screen).toContain(text), { timeout: 120_000 });
  return {
    child,
    shows,
    screen: () => screen,
    answer: (question: string, keys: string) => shows(question).then(() => child.stdin.write(keys)),
  };
}

const task = ['run', '--task', 'Make add return the sum', ...quickly];

it('asks for consent and approval, shows the diff before applying it, and draws live progress', async () => {
  const run = scenario(calculator, { writer: { research, implement: writes(fix) }, a: {} });
  const terminal = onTerminal(run, ...task);
  await terminal.answer('Allow that from now on?', 'y\r');
  await terminal.answer('Approve this contract?', 'y\r');
  await terminal.shows('Apply this change?');
  expect(terminal.screen()).toContain('+  return a + b;');
  expect(run.git('status', '--short')).toBe('');
  terminal.child.stdin.write('y\r');

  expect((await terminal.child).exitCode).toBe(0);
  expect(terminal.screen()).toContain('\r\u001b[K');
  expect(run.read('src/math.js')).toBe(fix['src/math.js']);
});

it('stops on Ctrl-C and says how to resume', async () => {
  const run = scenario(calculator, { writer: { research: { hang: true } }, a: {} });
  const terminal = onTerminal(run, ...task, '--privacy-mode', 'full-context');
  await terminal.answer('Researching', '\u0003');
  expect((await terminal.child).exitCode).toBe(1);
  const { run_id, status } = await run.panda('inspect');
  expect([status, terminal.screen()]).toEqual(['stopped', expect.stringContaining(`panda resume ${run_id}`)]);
});

it('closes its question when the run is answered elsewhere', async () => {
  const run = scenario(calculator, { writer: { research }, a: {} });
  const terminal = onTerminal(run, ...task, '--privacy-mode', 'full-context');
  await terminal.shows('Approve this contract?');
  await run.panda('abort', '--reason', 'Changed my mind.');
  expect((await terminal.child).exitCode).toBe(1);
  expect(terminal.screen()).toContain('Aborted: changed my mind');
});
