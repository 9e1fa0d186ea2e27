import type { Contract } from '../../core/contract';
import { treePath } from '../../core/findings/anchors';
import type { Reason } from '../../core/reasons';
import type { TreeId } from '../../core/snapshot';
import { clipped, listed } from '../../core/wording';
import type { StepContext } from '../../ports/step-context';
import type { CheckCopy } from '../../ports/workspace';
import type { Written } from './implementer';
import { readReport, removeReport } from './repair-report';

type RepairStep = Contract['write']['steps'][number];

/** Runs the contract's repair steps on a tree, in the check copy. */
export function runRepairSteps(context: StepContext, cycle: number, from: TreeId): Promise<Written> {
  const { workspace } = context;
  const { write, checks } = context.state.contract;
  return workspace.exclusively(async () => {
    const copy = await workspace.checkCopy(from, checks);
    let tree = from;
    if (copy.needsSetUp && checks.setup_commands.length > 0) {
      for (const command of checks.setup_commands) {
        const reason = await runInCopy(context, copy, command);
        if (reason) return { reason };
      }
      await copy.markSetUp();
    }
    // What set-up and earlier checks left in the copy is no step's work.
    let before = await copy.snapshot();
    const summaries: string[] = [];
    for (const step of write.steps) {
      await context.record({ type: 'repair_command_started', cycle, command: step.command });
      const done = await runStep(context, copy, step, before);
      if ('reason' in done) return done;
      tree = await workspace.compose(
        tree,
        done.changed.map((path) => ({ path, from: done.after })),
      );
      before = done.after;
      summaries.push(done.summary);
    }
    return { tree, summary: summaries.join('\n') };
  });
}

async function runStep(
  context: StepContext,
  copy: CheckCopy,
  { command, report_artifact }: RepairStep,
  before: TreeId,
): Promise<{ after: TreeId; changed: string[]; summary: string } | { reason: Reason }> {
  const { folder } = context.state;
  // A command names files from the folder that it runs in, and a contract from the root.
  const readings = (given: string): string[] => [
    ...new Set([given, `${folder || '.'}/${given}`].flatMap((path) => treePath(path) ?? [])),
  ];
  const reports = report_artifact === null ? [] : readings(report_artifact);
  for (const report of reports) await removeReport(copy.root, report);

  const reason = await runInCopy(context, copy, command);
  if (reason) return { reason };
  const after = await copy.snapshot();
  const changes = await context.workspace.changes(before, after);
  const changed = changes.map(({ path }) => path).filter((path) => !reports.includes(path));
  if (report_artifact === null) return { after, changed, summary: `Ran ${command}.` };

  const found = await Promise.all(reports.map((report) => readReport(copy.root, report)));
  const report = found.find((reading) => 'value' in reading) ??
    found.at(-1) ?? { problem: 'it is outside the workspace' };
  if ('problem' in report) {
    const message = `The repair step "${command}" left no valid report at ${report_artifact}: ${report.problem}. It must write { schema_version: 1, summary, changed_files }.`;
    return { reason: { code: 'report_missing', message } };
  }
  const claimed = report.value.changed_files.filter(
    (given) => !readings(given).some((path) => reports.includes(path)),
  );
  const named = new Set(claimed.flatMap(readings));
  const unnamed = changed.filter((path) => !named.has(path));
  const unchanged = claimed.filter((given) => !readings(given).some((path) => changed.includes(path)));
  if (unnamed.length + unchanged.length > 0) {
    const differences = [
      ...(unnamed.length > 0 ? [`leaves out ${listed(unnamed)}`] : []),
      ...(unchanged.length > 0 ? [`names ${listed(unchanged)}, which did not change`] : []),
    ];
    const message = `The report of the repair step "${command}" ${differences.join(', and ')}. Make its changed_files match what it does.`;
    return { reason: { code: 'report_mismatch', message, paths: [...unnamed, ...unchanged] } };
  }
  return { after, changed, summary: clipped(await context.redact(report.value.summary), 2000) };
}

async function runInCopy(
  context: StepContext,
  { root, env }: CheckCopy,
  command: string,
): Promise<Reason | null> {
  const { contract, folder, preview } = context.state;
  const confined = preview?.sandbox.on ?? false;
  const timeout = (contract.checks.timeout_seconds ?? Infinity) * 1000;
  const outcome = await context.checks.runCommand(command, {
    root,
    folder,
    env,
    deadline: Math.min(context.deadline, context.now() + timeout),
    confine: confined ? { ports: contract.proof.allow_ports } : null,
  });
  context.signal.throwIfAborted();
  if (outcome.exit_code === 0 && !outcome.fault) return null;
  const cause = outcome.fault?.message ?? `It ended with exit code ${outcome.exit_code ?? 'none'}.`;
  const message = `"${command}" failed during the repair${confined ? ', in the sandbox' : ''}, and nothing was changed. ${cause} ${outcome.excerpt}`;
  return {
    code: 'write_failed',
    message: clipped(await context.redact(message.trim()), 1200),
    log: await context.journal.putBlob(await context.redact(outcome.output)),
  };
}
