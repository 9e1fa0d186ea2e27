import { digest } from '../../core/digest';
import type { CommandResult } from '../../core/gate/check-run';
import { newComplaints } from '../../core/gate/complaints';
import type { StaticResult } from '../../core/gate/line-record';
import { checkOf } from '../../core/gate/runs';
import type { StepOf } from '../../core/run/step';
import type { TreeId } from '../../core/snapshot';
import { clipped } from '../../core/wording';
import type { StepContext } from '../../ports/step-context';
import { isConfined } from '../checking/evidence';
import { executeCheck, type Execution } from '../checking/execute';

type Result = CommandResult & { output: string };

const limitSeconds = 300;
const shownComplaints = 8;
/** Output is cut at about a megabyte, and two cut outputs cannot be compared. */
const longestOutput = 900_000;

/** They run in the copy, since a build writes files. The base is run only for those that fail. */
export async function staticChecks(
  { snapshot }: StepOf<'static_checks'>,
  context: StepContext,
): Promise<void> {
  const { state, workspace, cache, journal } = context;
  const rules = state.contract.checks;
  const commands = rules.static_commands ?? [];
  // Unlike tests, these read only files, so a pass holds for as long as the files and the installed tools do.
  const key = `static-passed:${digest([snapshot, state.folder, rules, await workspace.environment(snapshot, rules)])}`;
  const remembered = state.fresh ? null : await cache.get(key);
  const known: unknown[] = Array.isArray(remembered) ? remembered : [];
  const now = await runOn(
    snapshot,
    commands.filter((command) => !known.includes(command)),
    context,
  );
  const failing = [...now].flatMap(([command, { exit_code, fault }]) =>
    exit_code !== 0 && !fault ? command : [],
  );
  const before = await runOn(state.base.tree, failing, context);

  const results: StaticResult[] = [];
  for (const command of commands) {
    const {
      exit_code = 0,
      duration_ms = 0,
      log = await journal.putBlob(new Uint8Array()),
    } = now.get(command) ?? {};
    const verdict = compared(command, now.get(command), before.get(command));
    results.push({ command, ...verdict, exit_code, duration_ms, log });
  }
  await cache.put(
    key,
    results.flatMap(({ command, outcome }) => (outcome === 'passed' ? command : [])),
  );
  await context.record({ type: 'static_checks_finished', snapshot, results });
}

/** By command. Where a set-up or a build fails first, its outcome stands for each. */
async function runOn(tree: TreeId, commands: string[], context: StepContext): Promise<Map<string, Result>> {
  const { state, journal } = context;
  const found = new Map<string, Result>();
  if (commands.length === 0) return found;
  const request = checkOf(tree);
  const timeout_seconds = state.contract.checks.timeout_seconds ?? limitSeconds;
  let root = '';
  const how: Execution = {
    confined: isConfined(request, state),
    purpose: `Running the project's own checks${tree === state.base.tree ? ' on the original code' : ''}`,
    rules: { commands, junit_xml: [], timeout_seconds },
    afterwards: (copy) => Promise.resolve(void (root = copy.root)),
  };
  // Half of the remaining time stays for the reviewers.
  const { results } = await executeCheck(request, how, {
    ...context,
    deadline: (context.now() + context.deadline) / 2,
  });
  for (const command of commands) {
    const own = results.findLast((each) => each.command === command) ?? results.at(-1);
    const output = own ? new TextDecoder().decode(await journal.getBlob(own.log)) : '';
    if (own) found.set(command, { ...own, output: output.replaceAll(`${root}/`, '') });
  }
  return found;
}

function compared(
  command: string,
  now: Result | undefined,
  before: Result | undefined,
): Pick<StaticResult, 'outcome' | 'detail'> {
  const unknown = (detail: string): Pick<StaticResult, 'outcome' | 'detail'> => ({
    outcome: 'unknown',
    detail,
  });
  if (!now || now.exit_code === 0) return { outcome: 'passed', detail: '' };
  const fault = now.fault ?? before?.fault;
  if (fault) return unknown(fault.message);
  if (now.command !== command || before?.command !== command)
    return unknown('The set-up or the build failed before it.');
  const isWhole = Math.max(now.output.length, before.output.length) < longestOutput;
  const fresh = newComplaints(now.output, before.exit_code === 0 ? '' : before.output);
  if (before.exit_code !== 0 && (!fresh || !isWhole))
    return unknown('It fails without the change too, and the two outputs cannot be compared.');
  if (fresh?.length === 0) return { outcome: 'old', detail: '' };
  const more = fresh && fresh.length > shownComplaints ? [`and ${fresh.length - shownComplaints} more`] : [];
  const lines = fresh
    ? [...fresh.slice(0, shownComplaints), ...more]
    : now.excerpt.trim().split('\n').slice(-shownComplaints);
  return { outcome: 'failed', detail: lines.map((line) => clipped(line, 300)).join('\n') };
}
