// Runs in place of a build tool, as `WRAPPER PROGRAM ARGS…`. Test runs are made to name every test and are
// logged; whoever reads the output still gets the tool's text.
import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { openSync, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { claimReport, isActive, type Report } from './report';

export interface TestCall {
  /** The arguments on each side of the subcommand. */
  before: string[];
  after: string[];
  /** Runs the real tool and returns what it printed. */
  ask: (args: string[]) => string;
}

export interface TestPlan {
  args: string[];
  narrowed: boolean;
  /** What to print for a line of the tool's output. */
  show(line: string): string;
  /** The path of each package or target that the output named. */
  places(): [name: string, path: string][];
}

interface Tool {
  runner: string;
  subcommands: string[];
  /** Flags before the subcommand whose value is the next argument. */
  flagsWithValue: string[];
  plan(call: TestCall): TestPlan;
}

const runsNoTest = /^(-c|-h|-n|--help|--no-run|--?list(=.*)?)$/;

export function wrapTool(tool: Tool): void {
  delete process.env.ELECTRON_RUN_AS_NODE;
  const [program = '', ...args] = process.argv.slice(2);
  const at = args.findIndex(
    (arg, index) => !/^[-+]/.test(arg) && !tool.flagsWithValue.includes(args[index - 1] ?? ''),
  );
  const runsTests = tool.subcommands.includes(args[at] ?? '') && !args.some((arg) => runsNoTest.test(arg));
  const report = runsTests && isActive() ? claimReport(tool.runner) : null;
  const ask = (question: string[]): string =>
    spawnSync(program, question, { encoding: 'utf8', maxBuffer: 2 ** 28 }).stdout || '';
  const child = report
    ? runLogged(program, tool.plan({ before: args.slice(0, at), after: args.slice(at + 1), ask }), report)
    : spawn(program, args, { stdio: 'inherit' });
  child.on('error', () => console.error(`${program}: command not found`));
  child.on('close', (code) => (process.exitCode = code === null ? 1 : code < 0 ? 127 : code));
}

function runLogged(program: string, plan: TestPlan, report: Report): ChildProcess {
  if (plan.narrowed) report.narrowed();
  // One file for both streams keeps their order, which says what binary a test belongs to.
  const log = openSync(report.log, 'a+');
  const buffer = Buffer.alloc(2 ** 20);
  const decoder = new StringDecoder();
  let position = 0;
  let pending = '';
  function relay(): void {
    for (let size; (size = readSync(log, buffer, 0, buffer.length, position)) > 0; position += size) {
      const lines = (pending + decoder.write(buffer.subarray(0, size))).split('\n');
      pending = lines.pop() ?? '';
      process.stdout.write(lines.map((line) => plan.show(line)).join(''));
    }
  }
  const timer = setInterval(relay, 200);
  // The log must be whole even if whoever reads the output has gone.
  process.stdout.on('error', () => undefined);
  return spawn(program, plan.args, { stdio: ['inherit', log, log] }).on('close', (code) => {
    clearInterval(timer);
    relay();
    process.stdout.write(pending);
    report.places(Object.fromEntries(plan.places()));
    if (code !== null) report.end();
  });
}

/** Null for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
